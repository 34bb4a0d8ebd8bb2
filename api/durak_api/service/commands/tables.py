"""All that happens before the deal: creating a table, and taking and freeing its seats."""

from collections.abc import Callable
from typing import Any, NamedTuple

from durak.engine.referee import decide
from durak.errors import InvalidInput, Refusal
from durak.model.chance import SeedChain
from durak.model.commands import Cancel, Command, CreateGame, FreeSeat, Join
from durak.model.events import Event
from durak.model.state import State
from durak_api.application.events import Secrets
from durak_api.audit.format.signed_moves import checked_public_key
from durak_api.service.access.callers import Authorization, Caller
from durak_api.service.access.tokens import HOST_PREFIX, derived_token, token_hash
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.service.commands.committing import Committed, Committer, Decision
from durak_api.service.commands.idempotency import IdempotencyRecord, IdempotentRequest
from durak_api.service.problems import Problem, rule_violation
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History


class HostSecrets(NamedTuple):
    host_token: str
    invitations: list[str]


class Joined(NamedTuple):
    committed: Committed
    seat: int
    token: str | None  # none for a bot


class Tables:
    def __init__(self, commits: Committer, clock_and_luck: ClockAndLuck) -> None:
        self._commits, self._clock_and_luck = commits, clock_and_luck

    def create(
        self, request: IdempotentRequest | None = None, **setup: Any
    ) -> tuple[Committed, HostSecrets | None]:
        """`setup` is the fields of `CreateGame` that the creator chooses."""
        random_bytes = self._clock_and_luck.random_bytes
        game_id, secret = random_bytes(16).hex(), random_bytes(32)
        command = CreateGame(game_id, commitment=SeedChain(secret).commitment, **setup)
        idempotency = self._commits.idempotency_record(request, "games", "create")
        nonce = self._nonce(idempotency) if command.hosted else b""
        secrets: Secrets = {"secret": secret.hex()}
        if host := _host_secrets(command, secret, nonce):
            secrets["host_hash"] = token_hash(host.host_token)
            secrets["invitation_hashes"] = list(map(token_hash, host.invitations))
        try:
            events = self.decided(None, command, secret)
        except Problem as refusal:
            committed = self._commits.refuse_to_begin(refusal, idempotency)
        else:
            committed = self._commits.begin(game_id, Decision(events, secrets), idempotency)
        return committed, _host_secrets(command, committed.history.metadata.secret, nonce)

    def join(
        self,
        game: CachedGame,
        command: Join,
        invitation: str | None = None,
        authorization: Authorization | None = None,
        request: IdempotentRequest | None = None,
    ) -> Joined:
        caller = None if authorization is None else authorization.caller

        def admit(history: History) -> Join:
            return _admitted(history, command, invitation, caller)

        return self.seat(game, admit, command.bot is None, authorization, request)

    def seat(
        self,
        game: CachedGame,
        admit: Callable[[History], Join],
        is_person: bool,
        authorization: Authorization | None,
        request: IdempotentRequest | None,
        scope: str = "join",
    ) -> Joined:
        """`admit` gives the command, or raises the reason why the joiner may not sit here."""
        idempotency = self._commits.idempotency_record(request, game.id, scope)
        token, secrets = None, None
        if is_person:
            purpose = "token" if scope == "join" else f"{scope} token"
            token = derived_token(game.secret, purpose, self._nonce(idempotency))
            keyring = authorization and authorization.caller.keyring
            secrets = {"token_hash": token_hash(token), **({"keyring": keyring} if keyring else {})}

        def choose(history: History) -> Decision:
            return Decision(self.decided(history.state, admit(history), game.secret), secrets)

        committed = self._commits.run(game, choose, idempotency, authorization)
        joined = committed.history.entry(committed.first).event
        assert joined.type == "player_joined"
        return Joined(committed, joined.seat, token)

    def free_seat(
        self, seat: int, authorization: Authorization, request: IdempotentRequest | None = None
    ) -> tuple[Committed, str | None]:
        """Whoever the host removes must not walk back in, so that seat gets a new invitation."""
        game, caller = authorization.game, authorization.caller
        idempotency = self._commits.idempotency_record(
            request, game.id, f"free {seat} {caller.token_hash}"
        )
        by_host, invitation, secrets = caller.is_host_of(game.history), None, None
        if by_host and game.history.metadata.seating.invitation_hashes:
            invitation = derived_token(
                game.secret, f"new invitation {seat}", self._nonce(idempotency)
            )
            secrets = {"invitation_hash": token_hash(invitation)}

        def choose(history: History) -> Decision:
            if not by_host:  # here, since a repeat by whoever has left must get its outcome
                caller._replace(stated_seat=seat).seat_in(game, history)
            events = self.decided(history.state, FreeSeat(seat, by_host), game.secret)
            return Decision(events, secrets)

        return self._commits.run(game, choose, idempotency, authorization), invitation

    def cancel(
        self, authorization: Authorization, request: IdempotentRequest | None = None
    ) -> Committed:
        game, caller = authorization.game, authorization.caller

        def choose(history: History) -> Decision:
            if not caller.is_host_of(history):
                if not caller.seats_in(game, history):
                    raise Problem("unauthorized", "This is not the token of this game's host.")
                if history.state.setup.hosted:
                    raise Problem("forbidden", "Only the host cancels. A player frees their seat.")
            return Decision(self.decided(history.state, Cancel(), game.secret))

        idempotency = self._commits.idempotency_record(
            request, game.id, f"cancel {caller.token_hash}"
        )
        return self._commits.run(game, choose, idempotency, authorization)

    def decided(self, state: State | None, command: Command, secret: bytes) -> list[Event]:
        try:
            if isinstance(command, Join) and command.public_key is not None:
                checked_public_key(command.public_key)
            return decide(state, command, self._clock_and_luck.chance(secret))
        except Refusal as refusal:
            raise rule_violation(refusal) from None
        except InvalidInput as reason:
            raise Problem("not_applicable", str(reason)) from None

    def _nonce(self, idempotency: IdempotencyRecord | None) -> bytes:
        return (
            self._clock_and_luck.random_bytes(32)
            if idempotency is None
            else idempotency.key.encode()
        )


def _host_secrets(command: CreateGame, secret: bytes, nonce: bytes) -> HostSecrets | None:
    if not command.hosted:
        return None
    invited = range(command.rules.players if command.visibility == "unlisted" else 0)
    invitations = [derived_token(secret, f"invitation {seat}", nonce) for seat in invited]
    return HostSecrets(HOST_PREFIX + derived_token(secret, "host", nonce), invitations)


def _admitted(history: History, join: Join, invitation: str | None, caller: Caller | None) -> Join:
    seating, is_host = history.metadata.seating, caller is not None and caller.is_host_of(history)
    if seating.is_rematch:
        raise Problem("forbidden", "The seats of a rematch are taken through the game before it.")
    if invitation is not None:
        if not seating.invitation_hashes:
            raise Problem("not_applicable", "This table has no invitations: join without one.")
        if token_hash(invitation) not in seating.invitation_hashes:
            raise Problem("forbidden", "That is no invitation to this table, or it was withdrawn.")
        return join._replace(seat=seating.invitation_hashes.index(token_hash(invitation)))
    if history.state.setup.hosted and not is_host:
        if join.bot is not None:
            raise Problem("forbidden", "At a hosted table only the host seats bots.")
        if seating.invitation_hashes:
            raise Problem("forbidden", "This table is by invitation: its id only lets you watch.")
    return join

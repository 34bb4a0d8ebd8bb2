"""All that happens before the deal: creating a table, taking and freeing seats, and starting."""

from collections.abc import Callable
from typing import Any, NamedTuple

from durak.engine.referee import decide
from durak.errors import InvalidInput, Refusal
from durak.model.chance import SeedChain
from durak.model.commands import Cancel, Command, CreateGame, FreeSeat, Join, Start
from durak.model.events import Event
from durak.model.evolve import replay
from durak.model.state import State
from durak_api.application.events import Secrets
from durak_api.audit.format.signed_moves import checked_public_key
from durak_api.service.access.callers import Authorization, Caller, require_visible
from durak_api.service.access.invitations import AT_CREATION, readable_invitation
from durak_api.service.access.keyrings import expected_while_current
from durak_api.service.access.tokens import HOST_PREFIX, derived_token, token_hash
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.service.commands.committing import Committed, Committer, Decision
from durak_api.service.commands.idempotency import IdempotencyRecord, IdempotentRequest
from durak_api.service.problems import Problem, rule_violation
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History
from durak_api.service.state.names import pseudonym
from durak_api.service.state.seating import notice_of_rematch
from durak_api.store.errors import Conflict
from durak_api.store.references import Reference


class HostSecrets(NamedTuple):
    host_token: str
    invitations: list[str]


class Joined(NamedTuple):
    committed: Committed
    seat: int
    token: str | None  # none for a bot


class Tables:
    def __init__(
        self, commits: Committer, clock_and_luck: ClockAndLuck, has_erasable_names: bool
    ) -> None:
        self._commits, self._clock_and_luck = commits, clock_and_luck
        self._has_erasable_names = has_erasable_names

    def create(
        self,
        request: IdempotentRequest | None = None,
        creator: Caller | None = None,
        reference: str | None = None,
        **setup: Any,
    ) -> tuple[Committed, HostSecrets | None]:
        """`creator` is a keyring, and `setup` the fields of `CreateGame` that were chosen."""
        keyring = keyring_to_keep(creator, reference)
        random_bytes = self._clock_and_luck.random_bytes
        game_id, secret = random_bytes(16).hex(), random_bytes(32)
        command = CreateGame(game_id, commitment=SeedChain(secret).commitment, **setup)
        idempotency = self._commits.idempotency_record(request, "games", "create")
        nonce = self._nonce(idempotency) if command.hosted else b""
        secrets: Secrets = {"secret": secret.hex()}
        if host := _host_secrets(command, secret, nonce, keyring):
            secrets["host_hash"] = token_hash(host.host_token)
            secrets["invitation_hashes"] = list(map(token_hash, host.invitations))
        try:
            events = self.decided(None, command, secret)
        except Problem as refusal:
            committed = self._commits.refuse_to_begin(refusal, idempotency)
        else:
            decision = on_keyring(Decision(events, secrets), game_id, 1, keyring, reference)
            expected = [expected_while_current(creator.token_hash)] if creator else []
            try:
                committed = self._commits.begin(game_id, decision, idempotency, expected)
            except Conflict:
                raise Problem("unauthorized", "This keyring's token has been replaced.") from None
        stored = committed.history.metadata  # a repeat gets the first request's game
        return committed, _host_secrets(command, stored.secret, nonce, stored.seating.host_keyring)

    def join(
        self,
        game: CachedGame,
        command: Join,
        invitation: str | None = None,
        authorization: Authorization | None = None,
        request: IdempotentRequest | None = None,
        reference: str | None = None,
    ) -> Joined:
        caller = None if authorization is None else authorization.caller

        def admit(history: History) -> tuple[Join, Secrets]:
            require_visible(game, history, caller)
            return _admitted(history, command, invitation, caller), {}

        return self.seat(game, admit, command.bot is None, authorization, request, reference)

    def seat(
        self,
        game: CachedGame,
        admit: Callable[[History], tuple[Join, Secrets]],
        is_person: bool,
        authorization: Authorization | None,
        request: IdempotentRequest | None,
        reference: str | None,
        scope: str = "join",
        was_erasable: bool = False,
    ) -> Joined:
        """`admit` gives the command and any secrets of its own, or raises why there is no seat."""
        idempotency = self._commits.idempotency_record(request, game.id, scope)
        token, keyring, secrets = None, None, Secrets()
        if is_person:
            purpose = "token" if scope == "join" else f"{scope} token"
            token = derived_token(game.secret, purpose, self._nonce(idempotency))
            keyring = keyring_to_keep(authorization.caller if authorization else None, reference)
            secrets = {"token_hash": token_hash(token)}

        def choose(history: History) -> Decision:
            join, further = admit(history)
            decision = self.joining(history.state, join, game.secret, was_erasable)
            decision = decision._replace(secrets=secrets | further)
            return on_keyring(decision, game.id, history.version + 1, keyring, reference)

        committed = self._commits.run(game, choose, idempotency, authorization)
        joined = committed.history.entry(committed.first).event
        assert joined.type == "player_joined"
        return Joined(committed, joined.seat, token)

    def joining(self, state: State, join: Join, secret: bytes, was_erasable: bool) -> Decision:
        """A name that `was_erasable` in the game before a rematch stays so, on any server."""
        if (self._has_erasable_names or was_erasable) and join.name != join.bot:
            since = state.version + 1
            events = self.decided(state, join._replace(name=pseudonym(secret, since)), secret)
            return Decision(events, names={since: join.name})
        return Decision(self.decided(state, join, secret))

    def free_seat(
        self,
        seat: int,
        authorization: Authorization,
        request: IdempotentRequest | None = None,
        seen_version: int | None = None,
    ) -> tuple[Committed, str | None]:
        """Whoever the host removes must not walk back in, so that seat gets a new invitation."""
        game, caller = authorization.game, authorization.caller
        idempotency = self._commits.idempotency_record(
            request, game.id, f"free {seat} {caller.token_hash}"
        )
        is_by_invitation = bool(game.history.metadata.seating.invitation_hashes)
        invites = is_by_invitation and caller.is_host_of(game.history)
        nonce = self._nonce(idempotency) if invites else b""

        def invitation_at(version: int) -> str:
            if game.history.metadata.seating.host_keyring is not None:
                return readable_invitation(game.secret, seat, version)
            return derived_token(game.secret, f"new invitation {seat}", nonce)

        def choose(history: History) -> Decision:
            # Here, since a repeat by whoever has left must get its outcome.
            by_host = _frees_as_host(game, history, caller, seat)
            _require_same_holder(history, seat, seen_version)
            events = self.decided(history.state, FreeSeat(seat, by_host), game.secret)
            seating = history.metadata.seating
            if by_host and invites:
                invitation = invitation_at(history.version + 1)
                return Decision(events, {"invitation_hash": token_hash(invitation)})
            if seating.rematch_of is not None and list(seating.holders) == [seat]:
                events += self.decided(replay(events, history.state), Cancel(), game.secret)
                return Decision(events, notice_of_rematch(seating, seating.notice.keyrings))
            return Decision(events)

        committed = self._commits.run(game, choose, idempotency, authorization)
        left = committed.history.entry(committed.first).event
        assert left.type == "player_left"
        return committed, invitation_at(committed.first) if left.by_host and invites else None

    def cancel(
        self, authorization: Authorization, request: IdempotentRequest | None = None
    ) -> Committed:
        advice = "Only the host cancels. A player frees their seat."
        return self._as_host(Cancel(), authorization, request, "cancel", advice)

    def start(
        self, authorization: Authorization, request: IdempotentRequest | None = None
    ) -> Committed:
        return self._as_host(Start(), authorization, request, "start", "Only the host starts.")

    def decided(self, state: State | None, command: Command, secret: bytes) -> list[Event]:
        try:
            if isinstance(command, Join) and command.public_key is not None:
                checked_public_key(command.public_key)
            return decide(state, command, self._clock_and_luck.chance(secret))
        except Refusal as refusal:
            raise rule_violation(refusal) from None
        except InvalidInput as reason:
            raise Problem("not_applicable", str(reason)) from None

    def _as_host(
        self,
        command: Cancel | Start,
        authorization: Authorization,
        request: IdempotentRequest | None,
        verb: str,
        told_to_a_guest: str,
    ) -> Committed:
        game, caller = authorization.game, authorization.caller

        def choose(history: History) -> Decision:
            if not caller.is_host_of(history):
                if not caller.seats_in(game, history):
                    raise Problem("unauthorized", "This is not the token of this game's host.")
                if history.state.setup.hosted:
                    raise Problem("forbidden", told_to_a_guest)
            return Decision(self.decided(history.state, command, game.secret))

        scope = f"{verb} {caller.token_hash}"
        idempotency = self._commits.idempotency_record(request, game.id, scope)
        return self._commits.run(game, choose, idempotency, authorization)

    def _nonce(self, idempotency: IdempotencyRecord | None) -> bytes:
        return (
            self._clock_and_luck.random_bytes(32)
            if idempotency is None
            else idempotency.key.encode()
        )


def on_keyring(
    decision: Decision, game_id: str, version: int, keyring: str | None, reference: str | None
) -> Decision:
    """Put the table or the seat that the decision's first event makes on a keyring."""
    if keyring is None:
        return decision
    secrets = {**(decision.secrets or {}), "keyring": keyring}
    if reference is None:
        return decision._replace(secrets=secrets)
    kept = Reference(game_id, version, keyring, reference)
    return decision._replace(secrets={**secrets, "has_reference": True}, reference=kept)


def keyring_to_keep(caller: Caller | None, reference: str | None) -> str | None:
    """The keyring that a new table or seat goes on. Raises if a reference would have none."""
    keyring = None if caller is None else caller.keyring
    if reference is not None and keyring is None:
        detail = "Only a keyring can see a reference, so send a keyring's token as the bearer."
        raise Problem("not_applicable", detail)
    return keyring


def _frees_as_host(game: CachedGame, history: History, caller: Caller, seat: int) -> bool:
    """A seat's holder leaves it, even a host. Raises if the caller may not free it at all."""
    holders = history.metadata.seating.holders
    # An early start may have given the seat a new number while the request was on its way.
    if any(seat in (own, holders[own].joined_as) for own in caller.seats_in(game, history)):
        return False
    if not caller.is_host_of(history):
        caller._replace(stated_seat=seat).seat_in(game, history)
    return True


def _require_same_holder(history: History, seat: int, seen_version: int | None) -> None:
    taken_at = history.metadata.seating.taken_at.get(seat, 0)
    if seen_version is not None and taken_at > seen_version and history.state.status == "waiting":
        detail = f"Seat {seat} was taken at version {taken_at}, after version {seen_version}."
        raise Problem("stale_version", detail, version=history.version)


def _host_secrets(
    command: CreateGame, secret: bytes, nonce: bytes, keyring: str | None
) -> HostSecrets | None:
    if not command.hosted:
        return None
    invited = range(command.rules.players if command.visibility == "unlisted" else 0)
    if keyring is None:
        invitations = [derived_token(secret, f"invitation {seat}", nonce) for seat in invited]
    else:
        invitations = [readable_invitation(secret, seat, AT_CREATION) for seat in invited]
    return HostSecrets(HOST_PREFIX + derived_token(secret, "host", nonce), invitations)


def _admitted(history: History, join: Join, invitation: str | None, caller: Caller | None) -> Join:
    seating, is_host = history.metadata.seating, caller is not None and caller.is_host_of(history)
    if seating.rematch_of is not None:
        raise Problem("forbidden", "The seats of a rematch are taken through the game before it.")
    if invitation is not None:
        if not seating.invitation_hashes:
            raise Problem("not_applicable", "This table has no invitations: join without one.")
        if (seat := seating.seat_invited_by(token_hash(invitation))) is None:
            raise Problem("forbidden", "That is no invitation to this table, or it was withdrawn.")
        return join._replace(seat=seat)
    if history.state.setup.hosted and not is_host:
        if join.bot is not None:
            raise Problem("forbidden", "At a hosted table only the host seats bots.")
        if seating.invitation_hashes:
            raise Problem("forbidden", "This table is by invitation: its id only lets you watch.")
    return join

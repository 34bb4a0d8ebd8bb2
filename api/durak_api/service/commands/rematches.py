"""The next table of a finished game's players.

Its id and secret follow from the old game's secret. So all who ask get the same table, on any
server, and its commitment can be seen before anyone gives entropy. A rematch that everyone has
left, or that was closed before its deal, is cancelled. The next attempt follows from that one's
secret in the same way.
"""

import hmac
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from durak.model.chance import SeedChain
from durak.model.commands import CreateGame, Join
from durak.model.evolve import replay
from durak.model.options import revision_of
from durak_api.application.events import Secrets
from durak_api.service.access.callers import Authorization
from durak_api.service.commands.committing import Committer, Decision
from durak_api.service.commands.idempotency import IdempotencyRecord, IdempotentRequest
from durak_api.service.commands.tables import Joined, Tables, keyring_to_keep, on_keyring
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.service.state.names import with_names
from durak_api.service.state.seating import notice_of_rematch
from durak_api.store.errors import Conflict, Diverged
from durak_api.store.recorder import Store
from durak_api.store.references import OF_THE_TABLE, references_in

_MOST_ATTEMPTS = 20


class RematchPlan(NamedTuple):
    id: str
    secret: bytes

    @property
    def commitment(self) -> str:
        return SeedChain(self.secret).commitment


class _Cancelled(Exception):
    """The last person left this attempt while another was joining it."""


class Rematches:
    def __init__(self, store: Store, cache: GameCache, commits: Committer, tables: Tables) -> None:
        self._store, self._cache, self._commits, self._tables = store, cache, commits, tables

    def current(self, old: History) -> tuple[RematchPlan, CachedGame | None]:
        """The first attempt that has not been cancelled, and its table if it has one yet."""
        for plan in _plans_after(old):
            game = self._find(plan)
            if game is None or not _is_cancelled(game.history):
                return plan, game
        raise _too_many_attempts()

    def join(
        self,
        authorization: Authorization,
        request: IdempotentRequest | None,
        may_be_public: bool,
        before_creating: Callable[[], None],
        reference: str | None = None,
        **chosen: Any,
    ) -> Joined:
        """`authorization` is that of a seat in the old game, and `chosen` any fields of `Join`.

        `before_creating` may raise, to refuse a new table.
        """
        authorization.confirm()
        old, seat = authorization.game.history, authorization.seat
        assert seat is not None
        name, was_erasable = _name_in(old, seat)
        command = Join(**{"name": name, **chosen}, seat=seat)
        holder, scope = old.metadata.seating.holders[seat], f"join {seat}"
        keyring = keyring_to_keep(authorization.caller, reference)
        if reference is None and holder.has_reference and keyring:
            reference = references_in(self._store, old.id, keyring).get(holder.since)
        for plan in _plans_after(old):
            earlier = self._commits.idempotency_record(request, plan.id, scope)
            if (game := self._find(plan)) is None:
                setting = self._setting(old, plan, may_be_public)
                self._require_admission(setting, command, plan, earlier)
                game = self._create(setting, plan, authorization, before_creating)
            is_repeat = earlier is not None and earlier.stored() is not None
            admit = partial(_admitted, old, command, is_repeat)
            try:
                with suppress(_Cancelled):
                    return self._tables.seat(
                        game, admit, True, authorization, request, reference, scope, was_erasable
                    )
            except Problem as refusal:
                if refusal.code != "game_closed" or not _is_cancelled(game.history):
                    raise
            except Diverged:
                self._cache.drop(game)
                raise
        raise _too_many_attempts()

    def _find(self, plan: RematchPlan) -> CachedGame | None:
        try:
            return self._cache.get(plan.id, fresh=True)
        except Problem as problem:
            if problem.code != "game_not_found":
                raise
            return None

    def _require_admission(
        self,
        setting: Decision,
        join: Join,
        plan: RematchPlan,
        idempotency: IdempotencyRecord | None,
    ) -> None:
        """Before the table is stored, so that a refused join leaves no empty one behind."""
        if idempotency and (outcome := idempotency.stored()):
            idempotency.recall(outcome)  # raises for a key that was refused before
        try:
            self._tables.decided(replay(setting.events), join, plan.secret)
        except Problem as refusal:
            self._commits.refuse_to_begin(refusal, idempotency)

    def _create(
        self,
        setting: Decision,
        plan: RematchPlan,
        authorization: Authorization,
        before_creating: Callable[[], None],
    ) -> CachedGame:
        while True:
            before_creating()
            try:
                self._commits.begin(plan.id, setting, None, authorization.expected_versions())
            except Conflict:  # another player asked at the same moment, or a token was replaced
                authorization.confirm()
            if game := self._find(plan):
                return game

    def _setting(self, old: History, plan: RematchPlan, may_be_public: bool) -> Decision:
        """The same table with the same bots. Arranged decks are known by now, so they go."""
        setup = old.state.setup
        rules = setup.rules._replace(hosted=True, early_start=False)
        # A public rematch would put a hidden game's names back in the lobby.
        stays_listed = may_be_public and not old.moderation.is_hidden
        create = CreateGame(
            plan.id,
            rules,
            plan.commitment,
            setup.visibility if stays_listed else "unlisted",
            setup.seconds_per_move,
            rules_revision=max(setup.rules_revision, revision_of(rules)),
            packs=setup.packs,
            position=setup.position,
            hosted=True,
            signatures=setup.signatures,
            on_timeout=setup.on_timeout,
        )
        events, names = self._tables.decided(None, create, plan.secret), dict[int, str]()
        for player in old.state.players:
            if player.bot is not None:
                name, was_erasable = _name_in(old, player.seat)
                join = Join(name, bot=player.bot, seat=player.seat)
                seated = self._tables.joining(replay(events), join, plan.secret, was_erasable)
                events += seated.events
                names |= seated.names
        secrets = {"secret": plan.secret.hex(), "rematch_of": old.id}
        decision = Decision(events, secrets, names=names)
        creator = old.metadata.seating.creator
        if creator is None or not creator.has_reference:
            return decision
        reference = references_in(self._store, old.id, creator.keyring).get(OF_THE_TABLE)
        return on_keyring(decision, plan.id, OF_THE_TABLE, creator.keyring, reference)


def _plans_after(old: History) -> Iterator[RematchPlan]:
    if old.state.status != "finished" or old.state.round is None:
        raise Problem("not_applicable", "Only a game that was dealt and has ended has a rematch.")
    secret = old.metadata.secret
    for _ in range(_MOST_ATTEMPTS):
        game_id = hmac.digest(secret, b"durak/1/rematch id", "sha256")
        secret = hmac.digest(secret, b"durak/1/rematch secret", "sha256")
        yield RematchPlan(game_id[:16].hex(), secret)


def _name_in(old: History, seat: int) -> tuple[str, bool]:
    """As it is shown now, and whether it was kept out of the log."""
    name = with_names(old.state, old.names).players[seat].name
    return name, old.has_pseudonym(old.metadata.seating.joined_at(seat))


def _admitted(old: History, join: Join, is_repeat: bool, rematch: History) -> tuple[Join, Secrets]:
    """The first person to sit down tells the keyrings of the others."""
    if _is_cancelled(rematch) and not is_repeat:  # a repeat gets its first outcome
        raise _Cancelled
    if rematch.metadata.seating.holders:
        return join, {}
    others = {
        holder.keyring
        for seat, holder in old.metadata.seating.holders.items()
        if holder.keyring is not None and seat != join.seat
    }
    return join, notice_of_rematch(rematch.metadata.seating, others)


def _is_cancelled(rematch: History) -> bool:
    return rematch.is_over and rematch.state.round is None


def _too_many_attempts() -> Problem:
    detail = f"This game's rematch has been cancelled {_MOST_ATTEMPTS} times. Create a new game."
    return Problem("not_applicable", detail)

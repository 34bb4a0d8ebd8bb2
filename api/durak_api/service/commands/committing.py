"""Running a command: decide on the cached state, append, and let the store settle any race.

A command raises `Diverged`, and does nothing, if the store has lost the cached state. Its caller
then drops the game and starts again, since even the seat may be gone.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from durak.model.events import Event
from durak.model.state import State
from durak_api.audit.format.chain import chained
from durak_api.service.access.callers import Authority
from durak_api.service.commands.idempotency import Memo, Retry
from durak_api.service.lists.projections import Projections
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.service.state.log import Sealed, row_of
from durak_api.service.state.replaying import extended
from durak_api.store.base import Store
from durak_api.store.errors import Conflict
from durak_api.store.rows import End, Head, Row
from durak_api.util.times import format_time

_MAX_ATTEMPTS = 20
_NO_RIGHT = (401, 403)


class Done(NamedTuple):
    """A command that is in the log: its events run from `first` to the version of `state`."""

    history: History
    first: int
    state: State


class Decision(NamedTuple):
    events: list[Event]
    sealed: Sealed | None = None  # with the first of them
    earliest_ms: int = 0  # that they may be dated


Listener = Callable[[History | None, History], None]  # told of a game before and after an append


class Committer:
    def __init__(self, store: Store, cache: GameCache, now_ms: Callable[[], int]) -> None:
        self._store, self._cache, self._now_ms = store, cache, now_ms
        self._projections = Projections(store)
        self.listeners: list[Listener] = []

    def memo(self, retry: Retry | None, owner: str, scope: str) -> Memo | None:
        return None if retry is None else Memo(self._store, retry, owner, scope)

    def begin(
        self, game_id: str, decision: Decision, memo: Memo | None, ends: Sequence[End] = ()
    ) -> Done:
        """Store a game's first events. Raises `Conflict` if it has some, or an end has moved."""
        try:
            return self._append(self._cache.slot(game_id), None, decision, memo, ends)
        except Conflict:
            if memo and (outcome := memo.stored()):
                return self._repeat(memo, outcome)
            raise

    def refuse_to_begin(self, refusal: Problem, memo: Memo | None) -> Done:
        """Raise the refusal of a new game, unless its idempotency key has an outcome already."""
        while memo is None or (outcome := memo.stored()) is None:
            with suppress(Conflict):
                self._refuse(refusal, memo)
        return self._repeat(memo, outcome)

    def run(
        self,
        game: CachedGame,
        choose: Callable[[History], Decision],
        memo: Memo | None,
        authority: Authority | None = None,
    ) -> Done:
        """A stale state can neither write, since its version is taken, nor refuse unchecked."""
        for _ in range(_MAX_ATTEMPTS):
            history, tokens, refusal = game.history, game.replaced.end, None
            ends = list({tokens, *(authority.ends() if authority else ())})
            try:
                return self._append(game, history, choose(history), memo, ends)
            except Conflict:
                pass
            except Problem as problem:
                refusal = problem
            # The token is checked after the outcome is read, so it is never shown a later one.
            outcome = memo.stored() if memo else None
            self._catch_up(game, authority)
            if memo and outcome:
                return self._repeat(memo, outcome)
            if refusal and (game.version, game.replaced.end) == (history.version, tokens):
                with suppress(Conflict):
                    self._refuse(refusal, memo, history.stored_head, ends)
        detail = "Other commands kept winning the race for the next version."
        raise Problem("stale_version", detail, version=game.version)

    def _catch_up(self, game: CachedGame, authority: Authority | None) -> None:
        if authority is None or authority.game is not game:  # a rematch rests on the game before
            self._cache.refresh(game)
        if authority is not None:
            authority.confirm()

    def _refuse(
        self,
        refusal: Problem,
        memo: Memo | None,
        head: Head | None = None,
        ends: Sequence[End] = (),
    ) -> NoReturn:
        """A refusal is an outcome too: a late repeat must not act on a later position."""
        if memo is not None and refusal.status not in _NO_RIGHT:  # a stranger stores nothing
            memo.retry.before_storing_refusal()
            self._store.append([memo.refused(refusal)], continues=head, ends=ends)
        raise refusal

    def _append(
        self,
        game: CachedGame,
        before: History | None,
        decision: Decision,
        memo: Memo | None,
        ends: Sequence[End],
    ) -> Done:
        now = self._now_ms()
        at = format_time(max(now, decision.earliest_ms))
        if before is not None:
            at = max(at, before.head.at)  # another server's clock may be ahead, or ours set back
        own, *consequences = entries = chained(decision.events, at, before.head if before else None)
        rows = [row_of(game.id, own, decision.sealed), *(row_of(game.id, e) for e in consequences)]
        after = extended(game.stored, before, entries, rows)
        if memo is not None:
            rows.append(memo.accepted(game.id, own.version, after.version))
        changes = self._projections.changes(before, after, now)
        self._store.append(rows, changes, before.stored_head if before else None, ends)
        self._cache.advance(game, own.version - 1, after)
        for listener in self.listeners:
            listener(before, after)
        return Done(after, own.version, after.state)

    def _repeat(self, memo: Memo, outcome: Row) -> Done:
        game_id, first, last = memo.recall(outcome)
        history = self._cache.get(game_id, fresh=True).history
        return Done(history, first, history.state_at(last))

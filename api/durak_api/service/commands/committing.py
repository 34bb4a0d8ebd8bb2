"""Running a command: decide on the cached state, append, and let the store settle any race.

A command raises `Diverged`, and does nothing, if the store has lost the cached state. Its caller
then drops the game and starts again, since even the seat may be gone.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from durak.model.events import Event
from durak.model.state import State
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent, Secrets, game_event
from durak_api.audit.format.chain import chained
from durak_api.service.access.callers import Authorization
from durak_api.service.commands.idempotency import IdempotencyRecord, IdempotentRequest
from durak_api.service.lists.changes import ReadModelChanges
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.service.state.loading import extended, with_new_names
from durak_api.service.state.names import name_changes
from durak_api.store import references
from durak_api.store.batch import ExpectedVersion, Head
from durak_api.store.errors import Conflict
from durak_api.store.references import Reference
from durak_api.util.times import format_time

_MAX_ATTEMPTS = 20
# A stranger stores nothing, and a closed game gives every repeat the same answer anyway.
_NOT_STORED = ("unauthorized", "forbidden", "game_hidden", "game_closed")


class Committed(NamedTuple):
    """A command that is in the log: its events run from `first` to the version of `state`."""

    history: History
    first: int
    state: State


class Decision(NamedTuple):
    events: list[Event]
    secrets: Secrets | None = None  # with the first of them
    earliest_ms: int = 0  # that they may be dated
    reference: Reference | None = None  # kept beside the first of them
    names: Mapping[int, str] = {}  # kept beside the joins with these versions


Listener = Callable[[History | None, History], None]  # told of a game before and after an append


class Committer:
    def __init__(self, app: DurakApplication, cache: GameCache, now_ms: Callable[[], int]) -> None:
        self._app, self._cache, self._now_ms = app, cache, now_ms
        self._read_models = ReadModelChanges(app.recorder)
        self.listeners: list[Listener] = []

    def idempotency_record(
        self, request: IdempotentRequest | None, owner: str, scope: str
    ) -> IdempotencyRecord | None:
        return None if request is None else IdempotencyRecord(self._app, request, owner, scope)

    def begin(
        self,
        game_id: str,
        decision: Decision,
        idempotency: IdempotencyRecord | None,
        expected: Sequence[ExpectedVersion] = (),
    ) -> Committed:
        """Store a game's first events. Raises `Conflict` if it has some, or a version has moved."""
        try:
            return self._append(self._cache.slot(game_id), None, decision, idempotency, expected)
        except Conflict:
            if idempotency and (outcome := idempotency.stored()):
                return self._repeat(idempotency, outcome)
            raise

    def refuse_to_begin(self, refusal: Problem, idempotency: IdempotencyRecord | None) -> Committed:
        """Raise the refusal of a new game, unless its idempotency key has an outcome already."""
        while idempotency is None or (outcome := idempotency.stored()) is None:
            with suppress(Conflict):
                self._refuse(refusal, idempotency)
        return self._repeat(idempotency, outcome)

    def run(
        self,
        game: CachedGame,
        choose: Callable[[History], Decision],
        idempotency: IdempotencyRecord | None,
        authorization: Authorization | None = None,
    ) -> Committed:
        """Decide with `choose` on the cached game, and save the events.

        The cache may be behind the store. Then the save fails, since its version is taken, and
        the command is decided again. A refusal saves nothing, so it looks at the store first.
        """
        for _ in range(_MAX_ATTEMPTS):
            history, tokens, refusal = game.history, game.replaced.expected, None
            of_the_token = authorization.expected_versions() if authorization else ()
            expected = list({tokens, history.moderation.expected, *of_the_token})
            try:
                history.moderation.require_open()
                return self._append(game, history, choose(history), idempotency, expected)
            except Conflict:
                pass
            except Problem as problem:
                refusal = problem
            # The token is checked after the outcome is read, so it is never shown a later one.
            outcome = idempotency.stored() if idempotency else None
            self._catch_up(game, authorization)
            if idempotency and outcome:
                return self._repeat(idempotency, outcome)
            if refusal and (game.versions, game.replaced.expected) == (history.versions, tokens):
                with suppress(Conflict):
                    self._refuse(refusal, idempotency, history.stored_head, expected)
        detail = "Other commands kept winning the race for the next version."
        raise Problem("stale_version", detail, version=game.version)

    def _catch_up(self, game: CachedGame, authorization: Authorization | None) -> None:
        # A rematch is authorized by a seat in the game before it.
        if authorization is None or authorization.game is not game:
            self._cache.refresh(game)
        if authorization is not None:
            authorization.confirm()

    def _refuse(
        self,
        refusal: Problem,
        idempotency: IdempotencyRecord | None,
        head: Head | None = None,
        expected: Sequence[ExpectedVersion] = (),
    ) -> NoReturn:
        """A refusal is an outcome too: a late repeat must not act on a later position."""
        if idempotency is not None and refusal.code not in _NOT_STORED:
            idempotency.request.before_storing_refusal()
            self._app.save(idempotency.refused(refusal), continues=head, expected=expected)
        raise refusal

    def _append(
        self,
        game: CachedGame,
        before: History | None,
        decision: Decision,
        idempotency: IdempotencyRecord | None,
        expected: Sequence[ExpectedVersion],
    ) -> Committed:
        now = self._now_ms()
        at = format_time(max(now, decision.earliest_ms))
        if before is not None:
            at = max(at, before.head.at)  # another server's clock may be ahead, or ours set back
        own, *consequences = entries = chained(decision.events, at, before.head if before else None)
        events = [game_event(game.id, own, decision.secrets)]
        events += (game_event(game.id, entry) for entry in consequences)
        after = extended(game.stream, before, zip(entries, events, strict=True))
        if idempotency is not None:
            events.append(idempotency.accepted(game.id, own.version, after.version))
        head = before.stored_head if before else None
        changes = []
        if before is None or before.metadata.seating is not after.metadata.seating:
            after = with_new_names(after, decision.names)
            changes += name_changes(game.id, before.names if before else (), after.names)
        if decision.reference is not None:
            changes.append(references.keep(decision.reference))  # before the lists copy it
        changes += self._read_models.changes(before, after, now)
        self._app.save(*events, continues=head, expected=expected, statements=changes)
        self._cache.advance(game, before, after)
        for listener in self.listeners:
            listener(before, after)
        return Committed(after, own.version, after.state)

    def _repeat(self, idempotency: IdempotencyRecord, outcome: DurakEvent) -> Committed:
        game_id, first, last = idempotency.recall(outcome)
        history = self._cache.get(game_id, fresh=True).history
        return Committed(history, first, history.state_at(last))

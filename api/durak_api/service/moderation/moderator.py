"""Making a decision about a game. Servers and `durak moderate` both go through this.

A decision expects the game's version, and each of the game's appends expects the version of its
decisions. So the store puts the two in one order, and no move can write an erased name back into
a list, or land in a closed game.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from durak.errors import InvalidInput
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.service.access.callers import Authorization
from durak_api.service.commands.idempotency import IdempotencyRecord, IdempotentRequest
from durak_api.service.lists.changes import ReadModelChanges
from durak_api.service.moderation.erasure import erasable_texts, erasure_of, join_meant_by
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.service.state.moderation import Decider, DecisionType
from durak_api.service.state.names import name_changes, pseudonym
from durak_api.store.batch import ExpectedVersion, Statement
from durak_api.store.errors import Conflict
from durak_api.store.read_models.lobby import folded_name

_LONGEST_REASON = 500


class _Ruling(NamedTuple):
    type: DecisionType
    details: Mapping[str, Any] = {}
    deletions: Sequence[Statement] = ()


class Moderator:
    """A method that returns a truth value says whether there was anything to change."""

    def __init__(self, app: DurakApplication, cache: GameCache, now: Callable[[], str]) -> None:
        self._app, self._cache, self._now = app, cache, now
        self._read_models = ReadModelChanges(app.recorder)

    def hide(self, game: CachedGame, reason: str) -> bool:
        def choose(history: History) -> _Ruling | None:
            return None if history.moderation.is_hidden else _Ruling("game_hidden")

        return self._decide(game, choose, "operator", reason)

    def show(self, game: CachedGame, reason: str) -> bool:
        def choose(history: History) -> _Ruling | None:
            after = history.moderation.hidden_after
            return None if after is None else _Ruling("game_shown", {"hidden_after": after})

        return self._decide(game, choose, "operator", reason)

    def close(self, game: CachedGame, reason: str) -> bool:
        return self._decide(game, _closing, "operator", reason)

    def close_as_idle(self, game: CachedGame, version: int, reason: str) -> bool:
        """Unless it has had an event since `version`."""

        def choose(history: History) -> _Ruling | None:
            return _closing(history) if history.version == version else None

        return self._decide(game, choose, "server", reason)

    def erase(self, game: CachedGame, since: int, reason: str) -> bool:
        """The name and reference that came with the join at a version, as far as they can be."""
        return self._decide(game, lambda history: self._erasing(history, since), "operator", reason)

    def erase_own(self, authorization: Authorization, request: IdempotentRequest | None) -> int:
        """The same for the caller's stated seat. Returns the version of that seat's join."""
        game, caller = authorization.game, authorization.caller
        scope = f"erase {caller.stated_seat} {caller.token_hash}"
        repeats = None if request is None else IdempotencyRecord(self._app, request, game.id, scope)
        while True:
            authorization.confirm()
            if repeats and (outcome := repeats.stored()):  # the seat may be another's by now
                return repeats.recall(outcome)[1]
            expected, history = authorization.expected_versions(), game.history
            since = join_meant_by(self._app.recorder, caller, game, history)
            noted = [repeats.accepted(game.id, since, since)] if repeats else []
            with suppress(Conflict):
                if ruling := self._erasing(history, since):
                    self._save(game, history, ruling, "player", "", expected, noted)
                elif noted:
                    self._app.save(*noted)
                return since

    def _erasing(self, history: History, since: int) -> _Ruling | None:
        if (erasure := erasure_of(self._app.recorder, history, since)) is None:
            return None
        details: dict[str, Any] = {"seat": history.seat_of(since), "joins": erasure.joins}
        if history.has_pseudonym(since):  # unlike a seat's number, it never changes
            details["pseudonym"] = pseudonym(history.metadata.secret, since)
        kind: DecisionType = "name_erased" if erasure.has_name else "reference_erased"
        return _Ruling(kind, details, erasure.deletions)

    def _decide(
        self,
        game: CachedGame,
        choose: Callable[[History], _Ruling | None],
        by: Decider,
        reason: str,
    ) -> bool:
        while True:
            self._cache.refresh(game)
            history = game.history
            if (ruling := choose(history)) is None:
                return False
            if by == "operator":
                _check_reason(reason, erasable_texts(self._app.recorder, history))
            with suppress(Conflict):
                self._save(game, history, ruling, by, reason)
                return True

    def _save(
        self,
        game: CachedGame,
        before: History,
        ruling: _Ruling,
        by: Decider,
        reason: str,
        expected: Sequence[ExpectedVersion] = (),
        other_events: Sequence[DurakEvent] = (),
    ) -> None:
        body = {"at": self._now(), "by": by, "reason": reason, "game_version": before.version}
        event = before.moderation.next_event(ruling.type, {**body, **ruling.details})
        moderation = before.moderation.after(event)
        names = tuple(name for name in before.names if name.since not in moderation.erased)
        after = replace(before, moderation=moderation, names=names)
        self._app.save(
            event,
            *other_events,
            continues=before.stored_head,
            expected=[ExpectedVersion(before.id, before.version), *expected],
            statements=[
                *name_changes(before.id, before.names, names),
                *ruling.deletions,
                *self._read_models.moderated(before, after),
            ],
        )
        self._cache.refresh(game)


def _closing(history: History) -> _Ruling | None:
    return None if history.is_over else _Ruling("game_closed")


def _check_reason(reason: str, erasable: Sequence[str]) -> None:
    """A reason is in the log for good, so it must not quote what may have to be erased."""
    if len(reason) > _LONGEST_REASON or not reason.isprintable():
        raise InvalidInput(f"A reason is one line of at most {_LONGEST_REASON} characters.")
    for text in erasable:
        word = re.escape(folded_name(text).strip())
        if word and re.search(rf"(?<!\w){word}(?!\w)", folded_name(reason)):
            raise InvalidInput(
                f"The reason quotes {text!r}, and a reason can never be erased. Leave that out."
            )

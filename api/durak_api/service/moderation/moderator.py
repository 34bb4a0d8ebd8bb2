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
from durak_api.service.access.callers import Authorization
from durak_api.service.lists.changes import ReadModelChanges
from durak_api.service.moderation.erasure import erasable_texts, erasure_of
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.service.state.moderation import Decider, DecisionType
from durak_api.service.state.names import name_changes
from durak_api.store.batch import ExpectedVersion, Statement
from durak_api.store.errors import Conflict
from durak_api.store.read_models.lobby import folded_name

_LONGEST_REASON = 500


class _Ruling(NamedTuple):
    type: DecisionType
    details: Mapping[str, Any] = {}
    deletions: Sequence[Statement] = ()


class Moderator:
    """Each method says whether it changed anything. A repeat changes and stores nothing."""

    def __init__(self, app: DurakApplication, cache: GameCache, now: Callable[[], str]) -> None:
        self._app, self._cache, self._now = app, cache, now
        self._read_models = ReadModelChanges(app.recorder)

    def hide(self, game: CachedGame, reason: str) -> bool:
        def rule(history: History) -> _Ruling | None:
            return None if history.moderation.is_hidden else _Ruling("game_hidden")

        return self._decide(game, rule, "operator", reason)

    def show(self, game: CachedGame, reason: str) -> bool:
        def rule(history: History) -> _Ruling | None:
            after = history.moderation.hidden_after
            return None if after is None else _Ruling("game_shown", {"hidden_after": after})

        return self._decide(game, rule, "operator", reason)

    def close(self, game: CachedGame, reason: str) -> bool:
        return self._decide(game, _closing, "operator", reason)

    def close_as_idle(self, game: CachedGame, version: int, reason: str) -> bool:
        """Unless it has had an event since `version`."""

        def rule(history: History) -> _Ruling | None:
            return _closing(history) if history.version == version else None

        return self._decide(game, rule, "server", reason)

    def erase(self, game: CachedGame, since: int, reason: str) -> bool:
        """The name and reference that came with the join at a version, as far as they can be."""
        return self._decide(game, lambda history: self._erasing(history, since), "operator", reason)

    def erase_own(self, authorization: Authorization, since: int) -> bool:
        def rule(history: History) -> _Ruling | None:
            return self._erasing(history, since)

        return self._decide(authorization.game, rule, "player", "", authorization)

    def _erasing(self, history: History, since: int) -> _Ruling | None:
        if (erasure := erasure_of(self._app.recorder, history, since)) is None:
            return None
        kind: DecisionType = "name_erased" if erasure.has_name else "reference_erased"
        return _Ruling(kind, {"seat": erasure.seat, "joins": erasure.joins}, erasure.deletions)

    def _decide(
        self,
        game: CachedGame,
        rule: Callable[[History], _Ruling | None],
        by: Decider,
        reason: str,
        authorization: Authorization | None = None,
    ) -> bool:
        while True:
            if authorization is None:
                self._cache.refresh(game)
            else:
                authorization.confirm()
            before = game.history
            if (ruling := rule(before)) is None:
                return False
            if by == "operator":
                _check_reason(reason, erasable_texts(self._app.recorder, before))
            expected = authorization.expected_versions() if authorization else []
            with suppress(Conflict):
                self._save(before, ruling, {"by": by, "reason": reason}, expected)
                self._cache.refresh(game)
                return True

    def _save(
        self,
        before: History,
        ruling: _Ruling,
        grounds: Mapping[str, str],
        expected: Sequence[ExpectedVersion],
    ) -> None:
        body = {"at": self._now(), **grounds, "game_version": before.version, **ruling.details}
        event = before.moderation.next_event(ruling.type, body)
        moderation = before.moderation.after(event)
        names = tuple(name for name in before.names if name.since not in moderation.erased)
        after = replace(before, moderation=moderation, names=names)
        self._app.save(
            event,
            continues=before.stored_head,
            expected=[ExpectedVersion(before.id, before.version), *expected],
            statements=[
                *name_changes(before.id, before.names, names),
                *ruling.deletions,
                *self._read_models.moderated(before, after),
            ],
        )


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

"""Acts on one deadline of a game whose `on_timeout` is `lose` or `autoplay`."""

import logging

from durak.errors import PackError
from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.service.commands.games import Games
from durak_api.service.pacing import give_way
from durak_api.service.problems import Problem
from durak_api.service.state.cache import GameCache
from durak_api.store.batch import Statement
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable
from durak_api.store.read_models import deadlines
from durak_api.store.read_models.deadlines import RunningClock

logger = logging.getLogger("durak.timekeeper")
_RETRY_MS = 60_000  # for a game that is damaged, or whose rule pack has failed
_SOON_MS = 500
# Something came first: a move, an outage that put the deadline off, or a moderator.
_OVERTAKEN = ("stale_version", "rule_violation", "game_closed")


class DeadlineEnforcer:
    def __init__(self, cache: GameCache, games: Games, clock: TurnClock) -> None:
        self._cache, self._games, self._clock = cache, games, clock

    def look_at(self, clock: RunningClock, now: int) -> Statement | None:
        """Enforce the deadline, or else return the statement that says when to look again."""
        give_way()
        deadline = self._clock.deadline_ms(
            clock.game, clock.last_at, clock.last_hash, clock.seconds
        )
        if deadline >= now:  # an outage has put it off
            return deadlines.postpone(clock, deadline)
        if self._games.has_action_under_way(clock.game, arrived_by_ms=deadline):
            return deadlines.postpone(clock, now + _SOON_MS)
        try:
            self._enforce(clock)
        except (StoreUnavailable, Diverged):
            raise
        except Exception as error:
            if isinstance(error, Problem) and error.code in _OVERTAKEN:
                return deadlines.postpone(clock, now + _SOON_MS)
            expected = isinstance(error, Problem | PackError | Damaged)
            message = "cannot keep the deadline of game %.8s: %s"
            logger.error(message, clock.game, error, exc_info=not expected)
            return deadlines.postpone(clock, now + _RETRY_MS)
        return None

    def _enforce(self, clock: RunningClock) -> None:
        game = self._cache.get(clock.game, fresh=True)
        try:
            self._games.enforce_deadline(game, clock.version)
        except Diverged:
            self._cache.drop(game)
            raise

"""Closes the tables at which nothing has happened for `DURAK_IDLE_HOURS`."""

import logging
import threading
from collections.abc import Callable

from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.service.moderation.moderator import Moderator
from durak_api.service.pacing import give_way
from durak_api.service.periodic import repeat
from durak_api.service.problems import Problem
from durak_api.service.state.cache import GameCache
from durak_api.service.state.history import History
from durak_api.service.state.turns import clock_seconds
from durak_api.store.errors import Damaged
from durak_api.store.read_models import game_statuses
from durak_api.store.recorder import Store
from durak_api.util.times import parse_time

logger = logging.getLogger("durak.moderation")
_SWEEP_SECONDS = 1.0
_PAGE = 100  # tables in one sweep


class IdleTables:
    def __init__(
        self,
        store: Store,
        cache: GameCache,
        moderator: Moderator,
        clock: TurnClock,
        now_ms: Callable[[], int],
        hours: float,
    ) -> None:
        self._store, self._cache, self._moderator = store, cache, moderator
        self._clock, self._now_ms, self._hours = clock, now_ms, hours
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_sweeping, name="idle", daemon=True)
        self._thread.start()

    def sweep(self) -> None:
        """Raises `StoreUnavailable`."""
        cutoff_ms = self._now_ms() - round(self._hours * 3_600_000)
        for (game_id,) in self._store.query(game_statuses.maybe_idle_since(cutoff_ms, _PAGE)):
            if self._stopping.is_set():
                return
            give_way()
            try:
                self._look_at(game_id, cutoff_ms)
            except (Damaged, Problem) as error:
                logger.error("cannot tell whether game %.8s is idle: %s", game_id, error)
                self._store.execute([game_statuses.note_active(game_id, self._now_ms())])

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _keep_sweeping(self) -> None:
        repeat(self.sweep, _SWEEP_SECONDS, self._stopping, logger, "cannot close idle tables")

    def _look_at(self, game_id: str, cutoff_ms: int) -> None:
        game = self._cache.get(game_id, fresh=True)
        history = game.history
        active_ms = self._active_until_ms(history)
        if active_ms > cutoff_ms:
            self._store.execute([game_statuses.note_active(game_id, active_ms)])
        elif self._moderator.close_as_idle(game, history.version, f"Idle for {self._hours:g} h."):
            logger.info("game %.8s was idle, and is closed", game_id)

    def _active_until_ms(self, history: History) -> int:
        """A clock runs until its deadline, whether or not anyone then claims the game."""
        last = history.head
        if seconds := clock_seconds(history.state):
            return self._clock.deadline_ms(history.id, last.at, last.hash, seconds)
        return parse_time(last.at)

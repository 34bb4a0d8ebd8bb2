"""Acts on the deadlines of the games whose `on_timeout` is `lose` or `autoplay`.

Every process looks at one read model, which is written with each move. So there is no timer to
lose in a crash, and a clock that has not run out costs nothing.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from durak.errors import PackError
from durak_api.service.clocks.turn_clock import ORDINARY_SKEW_MS, TurnClock
from durak_api.service.commands.games import Games
from durak_api.service.pacing import give_way
from durak_api.service.problems import Problem
from durak_api.service.state.cache import GameCache
from durak_api.store.batch import Statement
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable
from durak_api.store.read_models import deadlines
from durak_api.store.read_models.deadlines import RunningClock
from durak_api.store.recorder import Store

logger = logging.getLogger("durak.timekeeper")
_TICK_SECONDS = 0.2
_GRACE_SECONDS = 0.2  # for a move that reached another process in time, and is not yet stored
_RETRY_MS = 60_000  # for a game that is damaged, or whose rule pack has failed
_SOON_MS = 500
_PAGE = 50
_THREADS = 8  # so that deadlines which fall together share their transactions


class Timekeeper:
    def __init__(
        self,
        store: Store,
        cache: GameCache,
        games: Games,
        clock: TurnClock,
        now_ms: Callable[[], int],
    ) -> None:
        self._store, self._cache, self._games = store, cache, games
        self._clock, self._now_ms = clock, now_ms
        self._last_tick_ms: int | None = None
        self._stopping = threading.Event()
        self._workers = ThreadPoolExecutor(_THREADS, "deadline")
        self._thread = threading.Thread(target=self._keep_time, name="timekeeper", daemon=True)
        self._thread.start()

    def tick(self) -> None:
        """Act on every deadline that has passed. Raises `StoreUnavailable`."""
        now = self._now_ms()
        if self._last_tick_ms is None or now < self._last_tick_ms:
            self._allow_for_a_clock_set_back(now)
        self._last_tick_ms = now
        if not self._due_before(now):
            return
        self._let_moves_land()
        while (clocks := self._due_before(now)) and not self._stopping.is_set():
            self._clock.outages.beat()
            later = self._workers.map(lambda clock: self._look_at(clock, now), clocks)
            if postponements := [statement for statement in later if statement]:
                self._store.execute(postponements)

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._workers.shutdown()

    def _keep_time(self) -> None:
        while not self._stopping.wait(_TICK_SECONDS):
            try:
                self.tick()
            except (StoreUnavailable, Diverged):
                pass  # the follower and the requests report it
            except Exception:  # no game would end without this loop, so it must outlive anything
                logger.exception("cannot keep the time")

    def _due_before(self, now: int) -> list[RunningClock]:
        return [RunningClock(*row) for row in self._store.query(deadlines.due_before(now, _PAGE))]

    def _let_moves_land(self) -> None:
        self._store.execute([])  # it waits behind every append that has begun, however slow
        self._stopping.wait(_GRACE_SECONDS)

    def _allow_for_a_clock_set_back(self, now: int) -> None:
        """Turns that began in what is now the future must not wait for it to come round again."""
        if self._store.query(deadlines.any_started_after(now + ORDINARY_SKEW_MS)):
            self._store.execute([deadlines.look_at_those_started_after(now + ORDINARY_SKEW_MS)])

    def _look_at(self, clock: RunningClock, now: int) -> Statement | None:
        """Enforce the deadline, or else return the statement that says when to look again."""
        give_way()
        deadline = self._deadline_of(clock)
        if deadline >= now:  # an outage has put it off
            return deadlines.postpone(clock, deadline)
        if self._games.has_action_under_way(clock.game, arrived_by_ms=deadline):
            return deadlines.postpone(clock, now + _SOON_MS)
        try:
            self._enforce(clock)
        except (StoreUnavailable, Diverged):
            raise
        except Exception as error:
            if isinstance(error, Problem) and error.code in ("stale_version", "rule_violation"):
                return deadlines.postpone(clock, now + _SOON_MS)  # a move or an outage came first
            expected = isinstance(error, Problem | PackError | Damaged)
            message = "cannot keep the deadline of game %.8s: %s"
            logger.error(message, clock.game, error, exc_info=not expected)
            return deadlines.postpone(clock, now + _RETRY_MS)
        return None

    def _deadline_of(self, clock: RunningClock) -> int:
        began_ms = self._clock.began_ms(clock.game, clock.last_at, clock.last_hash, clock.seconds)
        return began_ms + clock.seconds * 1000

    def _enforce(self, clock: RunningClock) -> None:
        game = self._cache.get(clock.game, fresh=True)
        try:
            self._games.enforce_deadline(game, clock.version)
        except Diverged:
            self._cache.drop(game)
            raise

"""Finds the deadlines that have passed, in the games whose time the server keeps.

Every process looks at one read model, which is written with each move. So there is no timer to
lose in a crash, and a clock that has not run out costs nothing.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from durak_api.service.clocks.outages import Outages
from durak_api.service.clocks.turn_clock import ORDINARY_SKEW_MS
from durak_api.service.deadlines import DeadlineEnforcer
from durak_api.service.periodic import repeat
from durak_api.store.read_models import deadlines
from durak_api.store.read_models.deadlines import RunningClock
from durak_api.store.recorder import Store

logger = logging.getLogger("durak.timekeeper")
_TICK_SECONDS = 0.2
_GRACE_SECONDS = 0.2  # for a move that reached another process in time, and is not yet stored
_PAGE = 50
_THREADS = 8  # so that deadlines which fall together share their transactions


class Timekeeper:
    def __init__(
        self, store: Store, enforcer: DeadlineEnforcer, outages: Outages, now_ms: Callable[[], int]
    ) -> None:
        self._store, self._enforcer = store, enforcer
        self._outages, self._now_ms = outages, now_ms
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
            self._outages.beat()
            later = self._workers.map(lambda clock: self._enforcer.look_at(clock, now), clocks)
            if postponements := [statement for statement in later if statement]:
                self._store.execute(postponements)

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._workers.shutdown()

    def _keep_time(self) -> None:
        repeat(self.tick, _TICK_SECONDS, self._stopping, logger, "cannot keep the time")

    def _due_before(self, now: int) -> list[RunningClock]:
        return [RunningClock(*row) for row in self._store.query(deadlines.due_before(now, _PAGE))]

    def _let_moves_land(self) -> None:
        self._store.execute([])  # it waits behind every append that has begun, however slow
        self._stopping.wait(_GRACE_SECONDS)

    def _allow_for_a_clock_set_back(self, now: int) -> None:
        """Turns that began in what is now the future must not wait for it to come round again."""
        if self._store.query(deadlines.any_started_after(now + ORDINARY_SKEW_MS)):
            self._store.execute([deadlines.look_at_those_started_after(now + ORDINARY_SKEW_MS)])

"""A clock that stands still until it is moved."""

import time
from collections.abc import Callable

from durak_api.util.times import parse_time

DEFAULT_START_MS = parse_time("2026-01-01T00:00:00Z")
LATEST_MS = parse_time("2100-01-01T00:00:00Z")


class ManualClock:
    def __init__(self, start_ms: int) -> None:
        self._start_ms = self._now_ms = start_ms
        self._alarms: dict[object, tuple[float, Callable[[], None]]] = {}

    def now_ms(self) -> int:
        return self._now_ms

    def seconds_waited(self) -> float:
        """For timing a client, which may wait in real time or by moving this clock."""
        return time.monotonic() + (self._now_ms - self._start_ms) / 1000

    def move_to(self, now_ms: int) -> None:
        self._now_ms = max(self._now_ms, now_ms)

    def set_alarm(self, seconds: float, ring: Callable[[], None]) -> Callable[[], object]:
        """Call the result to cancel it."""
        ticket = object()
        self._alarms[ticket] = self._now_ms + seconds * 1000, ring
        return lambda: self._alarms.pop(ticket, None)

    def ring_alarms(self, *, even_early: bool = False) -> None:
        for due_ms, ring in list(self._alarms.values()):
            if even_early or due_ms <= self._now_ms:
                ring()

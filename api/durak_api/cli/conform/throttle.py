"""Staying within a server's default rate limits."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from limits import parse

from durak_api.settings import Settings


class Throttle:
    """At most so many requests in any stretch of time, wherever the server's windows begin."""

    def __init__(
        self, limit: str, wait: Callable[[float], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        rate = parse(limit)
        self._seconds, self._wait, self._clock = rate.get_expiry(), wait, clock
        self._answered: deque[float] = deque(maxlen=rate.amount)

    @contextmanager
    def turn(self) -> Iterator[None]:
        if len(self._answered) == self._answered.maxlen:
            early_by = self._answered[0] + self._seconds - self._clock()
            if early_by > 0:
                self._wait(early_by)
        try:
            yield
        finally:
            self._answered.append(self._clock())  # the server has counted it by now


def default_throttles(wait: Callable[[float], None]) -> dict[str, Throttle]:
    """By the last part of a POST's path. A run comes nowhere near the other limits."""
    return {
        "games": Throttle(Settings.create_limit, wait),
        "players": Throttle(Settings.join_limit, wait),
    }

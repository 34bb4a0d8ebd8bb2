"""Staying within a server's default rate limits."""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from queue import SimpleQueue

import httpx
from limits import parse

from durak_api.settings import Settings

# The requests that count against each limit. A run comes nowhere near the other limits.
_CREATES = re.compile(r"POST .*/v1/(games|keyrings|keyring/token)")
_JOINS = re.compile(r"POST .*/v1/games/\w+/(players|start|token)|DELETE .*/players/\w+")


class Throttle:
    """At most so many requests in any stretch of time, wherever the server's windows begin.

    There is a permit for each request that the limit allows. A permit can be used again one
    window after its last request was answered, so threads may share a throttle.
    """

    def __init__(
        self, limit: str, wait: Callable[[float], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        rate = parse(limit)
        self._seconds, self._wait, self._clock = rate.get_expiry(), wait, clock
        self._permits: SimpleQueue[float] = SimpleQueue()  # each is the time from which it is good
        for _ in range(rate.amount):
            self._permits.put(-math.inf)

    @contextmanager
    def turn(self) -> Iterator[None]:
        early_by = self._permits.get() - self._clock()
        try:
            if early_by > 0:
                self._wait(early_by)
            yield
        finally:
            self._permits.put(self._clock() + self._seconds)  # the server has counted it by now


class DefaultLimits:
    def __init__(self, wait: Callable[[float], None]) -> None:
        self._throttles = {
            _CREATES: Throttle(Settings.create_limit, wait),
            _JOINS: Throttle(Settings.join_limit, wait),
        }

    def turn(self, request: httpx.Request) -> AbstractContextManager[None]:
        for counted, throttle in self._throttles.items():
            if counted.fullmatch(f"{request.method} {request.url.path}"):
                return throttle.turn()
        return nullcontext()

"""Rate limits and the cap on open streams. Each worker counts for itself.

A client is an address, or `None` for a trusted backend, which has no limit of its own.
"""

import ipaddress
import math
import re
import threading
import time
from collections import Counter
from collections.abc import Callable

from limits import RateLimitItem, parse_many
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from durak_api.service.problems import Problem
from durak_api.settings import Settings, SetupError, variable

_LIMITED = ("create", "join", "analysis", "refusal")
_WITH_PORT = re.compile(r"\[(?P<ipv6>.+)\](?::[0-9]+)?|(?P<ipv4>[0-9.]+):[0-9]+")


def client_of(address: str | None) -> str:
    """One IPv6 customer has a whole /64 to choose addresses from. Some proxies add the port."""
    if address and (found := _WITH_PORT.fullmatch(address)):
        address = found["ipv6"] or found["ipv4"]
    try:
        ip = ipaddress.IPv6Address(address or "")
    except ValueError:
        return address or ""
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._rates = {}
        for name in _LIMITED:
            text = getattr(settings, f"{name}_limit")
            try:
                self._rates[name] = set(parse_many(text))
            except ValueError:
                setting = variable(f"{name}_limit")
                raise SetupError(f"{setting} must look like 60/minute, not {text!a:.40}.") from None
        self._lock = threading.Lock()
        self._streams: Counter[str | None] = Counter()
        self.open_streams = 0

    def count(self, name: str, *payers: str | None) -> None:
        """Count a request against each payer and each rate or, if it is refused, against none."""
        limited = [payer for payer in payers if payer is not None]
        if not self._settings.rate_limit or not limited:
            return
        windows = [(rate, name, payer) for rate in self._rates[name] for payer in limited]
        with self._lock:
            wait, rate = max((self._seconds_to_wait(*window), window[0]) for window in windows)
            if wait:
                detail = f"The {name} limit of {rate} is used up."
                raise Problem("rate_limited", detail, retry_after=wait)
            for window in windows:
                self._limiter.hit(*window)

    def _seconds_to_wait(self, rate: RateLimitItem, name: str, payer: str) -> int:
        ends, remaining = self._limiter.get_window_stats(rate, name, payer)
        left = ends - time.time()
        if left > rate.get_expiry():  # the clock has been set back since the window opened
            self._limiter.clear(rate, name, payer)
            return 0
        return 0 if remaining else max(1, math.ceil(left))

    def open_stream(self, client: str | None) -> Callable[[], None]:
        """Take a place for a stream or long poll. Call the result, once, to give it back."""
        settings = self._settings
        is_limited = settings.rate_limit and client is not None
        with self._lock:
            if self.open_streams >= settings.max_streams:
                detail = "The server has as many open streams as it allows."
                raise Problem("too_many_streams", detail, retry_after=5)
            if is_limited and self._streams[client] >= settings.max_streams_per_client:
                detail = f"Your address has {self._streams[client]} streams open already."
                raise Problem("too_many_streams", detail, retry_after=5)
            self._streams[client] += 1
            self.open_streams += 1

        def close() -> None:
            with self._lock:
                self.open_streams -= 1
                self._streams[client] -= 1
                if not self._streams[client]:
                    del self._streams[client]

        return close

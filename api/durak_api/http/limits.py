"""Rate limits and the cap on open streams. Each worker counts for itself."""

import ipaddress
import math
import threading
import time
from collections import Counter
from collections.abc import Callable

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from durak_api.service.problems import Problem
from durak_api.settings import Settings, SetupError, variable

_LIMITED = ("create", "join", "analysis", "refusal")


def client_of(address: str | None) -> str:
    """One IPv6 customer has a whole /64 to choose addresses from."""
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
                self._rates[name] = parse(text)
            except ValueError:
                setting = variable(f"{name}_limit")
                raise SetupError(f"{setting} must look like 60/minute, not {text!a:.40}.") from None
        self._lock = threading.Lock()
        self._streams: Counter[str] = Counter()
        self.open_streams = 0

    def count(self, name: str, who: str) -> None:
        rate = self._rates[name]
        if self._settings.rate_limit and not self._limiter.hit(rate, name, who):
            wait = self._limiter.get_window_stats(rate, name, who).reset_time - time.time()
            detail = f"The {name} limit of {rate} is used up."
            raise Problem("rate_limited", detail, retry_after=max(1, math.ceil(wait)))

    def open_stream(self, client: str) -> Callable[[], None]:
        """Take a place for a stream or long poll. Call the result, once, to give it back."""
        settings = self._settings
        with self._lock:
            if self.open_streams >= settings.max_streams:
                detail = "The server has as many open streams as it allows."
                raise Problem("too_many_streams", detail, retry_after=5)
            if settings.rate_limit and self._streams[client] >= settings.max_streams_per_client:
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

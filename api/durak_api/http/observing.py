"""Request ids, the access log and metrics. None of them sees a token, a body or a query."""

import contextlib
import os
import re
import time
from functools import cache

from flask import Request
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from durak_api.util.json_logs import log_request, request_id

_SAFE_ID = re.compile("[A-Za-z0-9._-]{1,64}")
_METHODS = ("GET", "POST", "DELETE", "HEAD", "OPTIONS")
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        requests = Histogram(
            "durak_request_seconds",
            "Time to the start of a response.",
            ["method", "route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self.requests = cache(requests.labels)
        self.events = Counter("durak_events", "Events appended to games.", registry=registry)
        self.streams = Gauge(
            "durak_open_streams",
            "Open streams and long polls.",
            registry=registry,
            multiprocess_mode="livesum",
        )

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        all_workers = CollectorRegistry()
        MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(all_workers)


def begin(environ: dict[str, object]) -> None:
    offered = environ.get("HTTP_X_REQUEST_ID")
    usable = isinstance(offered, str) and _SAFE_ID.fullmatch(offered)
    request_id.set(str(offered) if usable else os.urandom(8).hex())
    environ["durak.began"] = time.perf_counter()


def finish(request: Request, status: int, metrics: Metrics) -> None:
    seconds = time.perf_counter() - request.environ["durak.began"]
    method = request.method if request.method in _METHODS else "other"
    route = request.url_rule.rule if request.url_rule else "unknown"
    with contextlib.suppress(OSError):  # several workers keep metrics in files, and disks fill
        metrics.requests(method, route, status).observe(seconds)
    facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 2)}
    if request.view_args and "game_id" in request.view_args:
        facts["game"] = ascii(request.view_args["game_id"][:8])[1:-1]  # a whole id gives access
    log_request(facts)

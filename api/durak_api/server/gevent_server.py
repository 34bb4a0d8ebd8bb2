"""gevent's own server, with the time limits and the errors that the gunicorn worker has."""

import signal
import socket
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

import gevent
from gevent.pool import Pool
from gevent.pywsgi import WSGIHandler, WSGIServer

from durak_api.server import hang_ups, timeouts
from durak_api.server.bare_reply import bare_reply
from durak_api.service.problems import Problem


def serve_until_stopped(
    app: WSGIApplication,
    listener: socket.socket,
    release_waiters: Callable[[], None],
    grace_seconds: float,
) -> None:
    """Until SIGTERM or SIGINT. gevent must have patched the standard library."""
    cooperative = socket.socket(fileno=listener.detach())
    cooperative.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = WSGIServer(cooperative, app, spawn=Pool(), log=None, handler_class=Handler)

    def stop() -> None:
        release_waiters()
        server.stop(timeout=grace_seconds)

    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        gevent.signal_handler(stop_signal, stop)
    server.serve_forever(stop_timeout=grace_seconds)


class Handler(WSGIHandler):  # type: ignore[misc]
    def get_environ(self) -> dict[str, Any]:
        return {**super().get_environ(), hang_ups.SOCKET: self.socket}

    def read_requestline(self) -> str:
        self.socket.settimeout(timeouts.IDLE_SECONDS)
        self.rfile.peek(1)
        self.socket.settimeout(timeouts.STALLED_SECONDS)
        return str(super().read_requestline())

    def read_request(self, raw_requestline: str) -> bool:
        try:
            return bool(super().read_request(raw_requestline))
        except Exception:  # gevent would log the request, which may hold a token
            return False

    def handle_one_request(self) -> tuple[str, bytes] | bool | None:
        """gevent gives a status and a reply for a request that it refuses."""
        outcome: tuple[str, bytes] | bool | None = super().handle_one_request()
        if isinstance(outcome, tuple):
            return "400", bare_reply(Problem("bad_request", "The request is not acceptable HTTP."))
        return outcome

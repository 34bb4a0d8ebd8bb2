"""gunicorn's gevent worker, made fair to all clients and quick to stop."""

import contextlib
import ctypes
import gc
import json
import signal
import socket
import sys
from typing import Any

import gevent
from gunicorn.workers.ggevent import GeventWorker

from durak_api.service.problems import Problem

_STALLED_SECONDS = 30  # for a client that neither sends its body nor reads our reply
_REQUESTS_PER_TURN = 4
_PR_SET_PDEATHSIG = 1


def _linger(sock: socket.socket) -> None:
    """Closing with input unread resets the connection, and the client then loses our reply."""
    with gevent.Timeout(1, False), contextlib.suppress(OSError):
        sock.shutdown(socket.SHUT_WR)
        while sock.recv(65536):
            gevent.sleep(0)


class _Coalescing:
    """A socket that sends a reply's head and body in one system call, and so in one packet."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock, self._head, self._begun = sock, b"", False

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self._sock, name)

    def sendall(self, data: bytes) -> None:
        if self._begun:
            head, self._head = self._head, b""
            self._sock.sendall(head + data)
        else:
            self._head, self._begun = data, True

    def flush(self) -> None:
        if self._head:
            self.sendall(b"")


class Worker(GeventWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self._idle: set[socket.socket] = set()
        if sys.platform == "linux":  # a killed server frees its port at once
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # gunicorn looks its settings up dozens of times a request, by way of `__getattr__`.
        self.cfg.__dict__.update({name: each.get() for name, each in self.cfg.settings.items()})
        super().init_process()

    def run(self) -> None:
        # The collector would otherwise walk every module and cached game, and stall all tables.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        try:
            super().run()
        finally:
            with gevent.Timeout(5, False):
                self.app.service.close()

    def handle(self, listener: Any, client: socket.socket, addr: Any) -> None:
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: socket.socket, addr: Any) -> None:
        self._idle.discard(sock)
        sock.settimeout(_STALLED_SECONDS)
        try:
            coalescing = _Coalescing(sock)
            try:
                super().handle_request(listener_name, req, coalescing, addr)
            finally:
                coalescing.flush()
        except TimeoutError:
            raise StopIteration from None
        except StopIteration:
            if req.method == "POST":
                _linger(sock)
            raise
        if not self.alive:
            raise StopIteration
        sock.settimeout(None)
        self._idle.add(sock)
        if req.req_number % _REQUESTS_PER_TURN == 0:
            gevent.sleep(0)  # or one busy keep-alive client would starve the others

    def handle_exit(self, sig: int, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._let_clients_go)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Even a request that never reaches Flask gets problem details, and is not logged whole."""
        cause = type(exc).__name__
        if type(exc).__module__.startswith("gunicorn."):
            problem = Problem("bad_request", f"The request is not acceptable HTTP ({cause}).")
        elif isinstance(exc, Exception):
            self.log.error("a connection failed", exc_info=exc)
            problem = Problem("internal_error", "The server failed.")
        else:
            return
        body = json.dumps(problem.to_json())
        reply = (
            f"HTTP/1.1 {problem.status} {problem.to_json()['title']}\r\nConnection: close\r\n"
            f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        with contextlib.suppress(OSError):
            client.sendall(reply.encode())
        _linger(client)

    def _let_clients_go(self) -> None:
        if hasattr(self.app, "service"):
            self.app.service.follower.release_waiters()
        for sock in list(self._idle):
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RD)

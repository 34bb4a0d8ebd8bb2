"""gunicorn's gevent worker, made fair to all clients and quick to stop."""

import contextlib
import ctypes
import json
import signal
import socket
import sys
from typing import Any

import gevent
from gunicorn.workers.ggevent import GeventWorker

from durak_api.service.problems import Problem

_STALLED_SECONDS = 30  # for a client that neither sends its body nor reads our reply
_PR_SET_PDEATHSIG = 1


def _linger(sock: socket.socket) -> None:
    """Closing with input unread resets the connection, and the client then loses our reply."""
    with gevent.Timeout(1, False), contextlib.suppress(OSError):
        sock.shutdown(socket.SHUT_WR)
        while sock.recv(65536):
            gevent.sleep(0)


class Worker(GeventWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self._idle: set[socket.socket] = set()
        if sys.platform == "linux":  # a killed server frees its port at once
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        super().init_process()

    def run(self) -> None:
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
            super().handle_request(listener_name, req, sock, addr)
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

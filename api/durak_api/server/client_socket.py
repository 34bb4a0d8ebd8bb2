"""A client's connection, as gunicorn is given it."""

import contextlib
import socket
from typing import Any

import gevent

from durak_api.server import timeouts
from durak_api.service.pacing import give_way

_BYTES_PER_SLICE = 4096  # a few milliseconds of parsing, even as chunks of one byte


class ClientSocket:
    """Tells an idle client from a stalled one, and sends a reply's head and body in one packet."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._holding, self._head = False, b""
        self._ended = False
        self._received = 0  # bytes since the last reply
        self.idle = True  # no byte of the next request has come

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self._sock, name)

    @property
    def raw(self) -> socket.socket:
        return self._sock

    def recv(self, size: int) -> bytes:
        """A client that has timed out, or been told to go, reads as one that has hung up."""
        if self._ended:
            return b""
        self._sock.settimeout(timeouts.IDLE_SECONDS if self.idle else timeouts.STALLED_SECONDS)
        try:
            data = self._sock.recv(min(size, _BYTES_PER_SLICE))
        except OSError:
            data = b""
        self._received = len(data) + (0 if self.idle else self._received)
        self.idle, self._ended = False, not data
        if self._received >= _BYTES_PER_SLICE:  # gevent never switches while there is more to read
            give_way()
        return data

    def begin_reply(self) -> None:
        if self.idle:  # the request was read with the one before, so nothing was waited for
            give_way()
        self.idle, self._holding = False, True
        self._sock.settimeout(timeouts.STALLED_SECONDS)

    def sendall(self, data: bytes) -> None:
        if self._holding:
            self._holding, self._head = False, data
        else:
            head, self._head = self._head, b""
            self._sock.sendall(head + data)

    def flush(self) -> None:
        if self._head:
            self.sendall(b"")

    def stop_reading(self) -> None:
        with contextlib.suppress(OSError):
            self._sock.shutdown(socket.SHUT_RD)

    def linger(self) -> None:
        """Closing with input unread resets the connection, and the client then loses our reply."""
        with gevent.Timeout(1, False), contextlib.suppress(OSError):
            self.flush()
            self._sock.shutdown(socket.SHUT_WR)
            while self._sock.recv(65536):
                give_way()

"""Requests to the server under test. Unlike the client's, they hide no fault by retrying."""

import copy
import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from typing import Any

import httpx

from durak_api.cli.conform.replies import Breach, NoAnswer, Reply
from durak_api.cli.conform.throttle import DefaultLimits
from durak_api.client.http_client import http_client

_LARGEST_REPLY = 5_000_000
_TRIES_WHEN_LIMITED = 4
_LONGEST_RETRY_AFTER = 120


class Dismissed(Exception):
    """The run has ended while a worker was still playing."""


class Crew:
    """What the probes of workers that run side by side have in common."""

    def __init__(self) -> None:
        self.dismissed = threading.Event()
        self.waiting_out_a_limit = threading.Lock()


class Probe:
    def __init__(
        self, url: httpx.URL, timeout: float, wait: Callable[[float], None], paced: bool
    ) -> None:
        self._url, self._http, self._wait = url, http_client(url), wait
        self._limits = DefaultLimits(wait) if paced else None
        self._crew: Crew | None = None
        self._urls: dict[str, httpx.URL] = {}  # httpx is slow to join a path to its base URL
        self.timeout = timeout
        self.last_request = self.request("GET", "/")
        self.setups: dict[object, object] = {}  # see `check.shared`

    def for_worker(self, crew: Crew) -> "Probe":
        """A probe with its own connection, which counts against the same rate limits."""
        probe = copy.copy(self)
        probe._http, probe._crew, probe.setups = http_client(self._url), crew, {}
        return probe

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, headers: Mapping[str, str] | None = None, **query: Any) -> Reply:
        return self.send(self.request("GET", path, headers, params=query or None))

    def post(self, path: str, body: object, headers: Mapping[str, str] | None = None) -> Reply:
        typed = {"Content-Type": "application/json", **(headers or {})}
        return self.send(self.request("POST", path, typed, content=json.dumps(body)))

    def delete(self, path: str, headers: Mapping[str, str] | None = None, **query: Any) -> Reply:
        return self.send(self.request("DELETE", path, headers, params=query or None))

    def request(
        self, method: str, path: str, headers: Mapping[str, str] | None = None, **parts: Any
    ) -> httpx.Request:
        if path not in self._urls:
            self._urls[path] = self._http.build_request(method, path).url
        return self._http.build_request(
            method, self._urls[path], headers=headers, timeout=self.timeout, **parts
        )

    def send(self, request: httpx.Request) -> Reply:
        """A 429 is waited out: others at this address may have used the limit up."""
        if self._crew is None:
            return self._wait_out_a_limit(self._send_once(request))
        # While one worker waits, all do. Otherwise the others could keep using the limit up.
        lock = self._crew.waiting_out_a_limit
        while True:
            with lock:
                pass
            reply = self._send_once(request)
            if reply.status != httpx.codes.TOO_MANY_REQUESTS:
                return reply
            if lock.acquire(blocking=False):
                try:
                    return self._wait_out_a_limit(reply)
                finally:
                    lock.release()

    def _wait_out_a_limit(self, reply: Reply) -> Reply:
        for _ in range(_TRIES_WHEN_LIMITED - 1):
            if reply.status != httpx.codes.TOO_MANY_REQUESTS:
                break
            seconds = reply.headers.get("Retry-After", "")
            reply.require(seconds.isdecimal(), "A 429 must give seconds in Retry-After.")
            if float(seconds) > _LONGEST_RETRY_AFTER:
                break
            self._wait(float(seconds))
            reply = self._send_once(reply.request)
        return reply

    def _send_once(self, request: httpx.Request) -> Reply:
        with (
            self._limits.turn(request) if self._limits else nullcontext(),
            self.opened(request) as (reply, pieces),
        ):
            reply.text = b"".join(pieces).decode(errors="replace")
        return reply

    @contextmanager
    def opened(self, request: httpx.Request) -> Iterator[tuple[Reply, Iterator[bytes]]]:
        """A reply's head, and its body as it arrives, within bounds of size and time."""
        if self._crew and self._crew.dismissed.is_set():
            raise Dismissed
        self.last_request = request
        try:
            with closing(self._http.send(request, stream=True)) as response:
                reply = Reply(request, response.status_code, response.headers)
                yield reply, self._pieces(request, response)
        except httpx.TimeoutException:
            raise self._too_slow(request) from None
        except httpx.RequestError as error:
            raise NoAnswer(f"No answer: {error}", request) from None

    def _pieces(self, request: httpx.Request, response: httpx.Response) -> Iterator[bytes]:
        size, asked_at = 0, time.monotonic()
        for piece in response.iter_bytes():
            size += len(piece)
            if size > _LARGEST_REPLY:
                raise Breach(f"The reply is longer than {_LARGEST_REPLY:,} bytes.", request)
            yield piece
            if time.monotonic() - asked_at > 3 * self.timeout:  # a trickle never times out
                raise self._too_slow(request)

    def _too_slow(self, request: httpx.Request) -> NoAnswer:
        return NoAnswer(f"No answer within {self.timeout:g} s.", request)

"""Requests that survive a bad network."""

import copy
import logging
import random
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import httpx

from durak.engine.views import View
from durak.errors import DurakError, InvalidInput
from durak.model.wire import EventJson
from durak_api.client.cursor import Cursor, Fetch
from durak_api.client.http_client import checked_url, http_client, is_retryable, who_answered
from durak_api.client.timeouts import LONG_POLL_SECONDS, Timeouts
from durak_api.util.urls import shown_url

logger = logging.getLogger("durak.client")
_WORTH_RETRYING = (429, 502, 503, 504)
_QUIET_SECONDS = 2.0


class ApiError(DurakError):
    """The server said no. `problem` is its whole answer."""

    def __init__(self, status: int, problem: Mapping[str, Any]) -> None:
        super().__init__(status, problem)
        self.status, self.problem = status, problem
        self.code: str = problem.get("code", "not_a_durak_server")
        self.rule: str | None = problem.get("rule")

    def __str__(self) -> str:
        words = (self.problem.get("detail"), self.problem.get("sentence"))
        return f"{' '.join(filter(None, words))} [{self.rule or self.code}]"


class Unreachable(DurakError):
    """The server gave no answer for as long as the client would wait."""


class InconsistentReply(DurakError):
    """The server showed a signing seat what its log does not bear out."""


class Connection:
    def __init__(
        self, url: str, timeout: float, patience: float, transport: httpx.BaseTransport | None
    ) -> None:
        self._http = http_client(checked_url(url), transport)
        self._timeout, self._patience = timeout, patience
        self.timeouts = Timeouts()

    def with_own_timeouts(self) -> Self:
        """A copy that can follow one seat's clock."""
        own = copy.copy(self)
        own.timeouts = Timeouts()
        return own

    def prefer_language(self, language: str) -> None:
        if not re.fullmatch("[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", language):
            raise InvalidInput(f"{language!a:.40} is not a language such as ru or ms-MY.")
        self._http.headers["Accept-Language"] = language

    def use_client_key(self, key: str) -> None:
        self._http.headers["Durak-Client-Key"] = _sendable("client key", key)

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, token: str | None = None, **query: Any) -> Any:
        params = _given(query)
        return self._send("GET", path, token, {}, params.get("wait", 0), params=params)

    def post(
        self,
        path: str,
        body: object,
        token: str | None = None,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> Any:
        """Every try carries the same idempotency key, so the request takes effect once."""
        headers = _idempotency_header(idempotency_key)
        return self._send("POST", path, token, headers, 0, json=body, params=_given(query))

    def delete(self, path: str, token: str, **query: Any) -> Any:
        headers = _idempotency_header(None)
        return self._send("DELETE", path, token, headers, 0, params=_given(query))

    def pages(self, path: str, token: str | None, **query: Any) -> Iterator[dict[str, Any]]:
        """The games of a listing, through every page."""
        while True:
            page = self.get(path, token, limit=100, **query)
            yield from page["games"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def events(
        self, game_id: str, token: str | None, after: int, wait: float, seat: int | None = None
    ) -> tuple[list[EventJson], int]:
        """All events after a version, waiting up to `wait` seconds, and the game's version."""
        path, events = f"/v1/games/{game_id}/events", list[EventJson]()
        while True:
            page = self.get(path, token, after=after, wait=wait, seat=seat)
            events += page["events"]
            after += len(page["events"])
            if after >= page["version"]:
                return events, page["version"]

    def read_feed(
        self, path: str, token: str | None, cursor: str | None, wait: float
    ) -> tuple[list[dict[str, Any]], str]:
        """A page of the events of many games, and the cursor for the next."""
        page = self.get(path, token, cursor=cursor, wait=wait)
        return page["events"], page["cursor"]

    def follow_feed(
        self, path: str, token: str | None, cursor: str | None
    ) -> Iterator[dict[str, Any]]:
        if cursor == "now":  # a long poll that had to be repeated would otherwise start later
            _, cursor = self.read_feed(path, token, cursor, wait=0)
        while True:
            events, cursor = self.read_feed(path, token, cursor, LONG_POLL_SECONDS)
            yield from events

    def _send(
        self,
        method: str,
        path: str,
        token: str | None,
        headers: dict[str, str],
        wait: float,
        **content: Any,
    ) -> Any:
        if token is not None:
            headers["Authorization"] = f"Bearer {_sendable('token', token)}"
        failing_since, pause, warned, timed_out = None, 0.02, False, 0
        while True:
            asked_to_wait, allowed = 0.0, self.timeouts.seconds_per_try(timed_out)
            timeout = min(self._timeout, allowed or self._timeout)
            try:
                reply = self._http.request(
                    method, path, headers=headers, timeout=timeout + wait, **content
                )
            except (httpx.InvalidURL, UnicodeError):
                raise InvalidInput("An id or text holds a character that cannot be sent.") from None
            except httpx.RequestError as error:
                timed_out += isinstance(error, httpx.TimeoutException)
                server = shown_url(self._http.base_url)
                failure: DurakError = Unreachable(f"No answer from {server}: {error}")
                if not is_retryable(error):
                    raise failure from None
            else:
                body = _json_object(reply)
                if reply.is_success and body is not None:
                    return body
                who = who_answered(reply, reply.url)
                strange = {"detail": f"{who} answered {reply.status_code}, not as Durak does."}
                failure = ApiError(reply.status_code, body or strange)
                if reply.status_code not in _WORTH_RETRYING:
                    raise failure
                retry_after = reply.headers.get("Retry-After", "")
                asked_to_wait = float(retry_after) if retry_after.isdecimal() else 0.0
                if allowed is not None and reply.status_code != 429:  # the clock starts with it
                    asked_to_wait = min(asked_to_wait, allowed / 2)

            failing_since = failing_since or time.monotonic()
            failing_for = time.monotonic() - failing_since
            if failing_for + asked_to_wait >= self._patience:
                raise failure
            if failing_for + asked_to_wait > _QUIET_SECONDS and not warned:
                logger.warning("Still trying: %a", str(failure))
                warned = True
            time.sleep(
                asked_to_wait + random.uniform(0, min(pause, allowed / 4) if allowed else pause)
            )
            pause = min(pause * 2, 2.0)


def follow(fetch: Fetch, fetch_view: Callable[[], View], after: int) -> Iterator[EventJson]:
    """Each event of a game after a version, until the game ends."""
    cursor = Cursor(fetch, after)
    while True:
        events = cursor.read(LONG_POLL_SECONDS)
        yield from events
        if events and events[-1]["type"] == "game_ended":
            return
        if not events:
            view = fetch_view()
            is_all_read = cursor.is_at(view) or view["version"] < cursor.version == after
            if view["status"] == "finished" and is_all_read:
                return


def _given(query: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in query.items() if value is not None}


def _idempotency_header(key: str | None) -> dict[str, str]:
    return {"Idempotency-Key": _sendable("key", key) if key else str(uuid.uuid4())}


def _sendable(name: str, secret: str) -> str:
    """One read from a file ends in a line break. The HTTP library would quote a bad one."""
    if not re.fullmatch("[ -~]+", secret.strip()):
        raise InvalidInput(f"The {name} is empty, or holds a character that no {name} can.")
    return secret.strip()


def _json_object(reply: httpx.Response) -> dict[str, Any] | None:
    try:
        body = reply.json()
    except ValueError:
        return None
    return body if isinstance(body, dict) else None

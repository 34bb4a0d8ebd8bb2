"""What a server answered, and the broken promise when it is not what was due."""

import json
import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

_PROBLEM_JSON = "application/problem+json"
_OUR_HEADERS = ("Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID")
_LONGEST_QUOTE = 300


class Breach(Exception):
    """The server has not kept a promise, in answer to this request."""

    def __init__(self, what: str, request: httpx.Request) -> None:
        super().__init__(what)
        self.curl = _as_curl(request)


class NoAnswer(Breach):
    pass


def _as_curl(request: httpx.Request) -> str:
    """It has the token, whose games are only a test, but never a gateway's password."""
    words = ["curl", "-iN", str(request.url)]
    for name in _OUR_HEADERS:
        if name in request.headers and not request.headers[name].startswith("Basic "):
            words += ["-H", f"{name}: {request.headers[name]}"]
    if request.method == "POST":
        words += ["-d", request.content.decode()]
    elif request.method != "GET":
        words += ["-X", request.method]
    return shlex.join(words)


def quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def difference(found: Any, due: Any, place: str = "") -> str:
    """The first place where two JSON values differ."""
    if isinstance(found, dict) and isinstance(due, dict):
        for key in {**due, **found}:
            if found.get(key) != due.get(key):
                return difference(found.get(key), due.get(key), f"{place}.{key}".lstrip("."))
    return f"expected {quoted(due)}, got {quoted(found)}{f' in `{place}`' if place else ''}"


@dataclass
class Reply:
    request: httpx.Request
    status: int
    headers: httpx.Headers
    text: str = ""

    @property
    def media_type(self) -> str:
        return str(self.headers.get("Content-Type", "")).partition(";")[0].strip().lower()

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError):
            raise self.breach(f"The reply is not JSON: {quoted(self.text)}") from None

    def __getitem__(self, field: str) -> Any:
        if not isinstance(self.json, dict) or field not in self.json:
            raise self.breach(f"The reply has no `{field}`: {quoted(self.json)}")
        return self.json[field]

    def breach(self, what: str) -> Breach:
        return Breach(what, self.request)

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            raise self.breach(otherwise)

    def same(self, what: str, found: object, due: object) -> None:
        if found != due:
            raise self.breach(f"{what}: {difference(found, due)}.")

    def has_status(self, due: int, what: str = "The request") -> "Reply":
        if self.status != due:
            said = quoted(self._gist())
            raise self.breach(f"{what} should get {due}, but got {self.status}: {said}")
        return self

    def _gist(self) -> object:
        if 300 <= self.status < 400 and "Location" in self.headers:
            return f"It leads to {self.headers['Location']}"
        try:
            return self.json
        except Breach:
            return self.text

    def is_problem(self, status: int, code: str, what: str) -> "Reply":
        self.has_status(status, what)
        self.same("The media type of an error", self.media_type, _PROBLEM_JSON)
        self.same(f"{what} has the wrong error", [self["status"], self["code"]], [status, code])
        for field in ("type", "title", "detail"):
            self.require(self[field], f"The error's `{field}` is empty.")
        return self

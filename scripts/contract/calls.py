"""Calling the real application, on a fixed clock and seed, and keeping what it answers."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask

from durak_api.http.app import DurakFlask, create_app
from durak_api.service.assembly import Service
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.settings import Settings
from durak_api.util.times import parse_time

_SEED = 5
_NOW = parse_time("2026-01-05T18:04:11.250Z")


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: Any


@dataclass
class OperationExamples:
    """The first reply of each kind that an operation gave."""

    request: Any = None  # a body that was accepted
    success: Reply | None = None
    errors: dict[str, Reply] = field(default_factory=dict)  # by code


Examples = defaultdict[str, OperationExamples]  # by operation id


@contextmanager
def running_app(
    db: Path, clock_and_luck: ClockAndLuck | None = None, **options: Any
) -> Iterator[DurakFlask]:
    """`options` are fields of `Settings`."""
    fixed = ClockAndLuck(lambda: _NOW, random.Random(_SEED).randbytes)
    settings = Settings(db=str(db), signing_key="01" * 32, stream_seconds=1e-9, **options)
    with closing(Service(settings, clock_and_luck or fixed)) as service:
        yield create_app(service)


def send(
    app: Flask,
    path: str,
    body: Any = None,
    token: str = "",
    method: str = "",
    headers: Mapping[str, str] | None = None,
) -> Reply:
    """A string is sent as plain text, and any other body as JSON."""
    sent: dict[str, Any] = {"json": body}
    all_headers = {"Authorization": f"Bearer {token}"} if token else {}
    if isinstance(body, str):
        sent, all_headers["Content-Type"] = {"data": body}, "text/plain"
    all_headers.update(headers or {})
    method = method or _usual_method(body)
    with app.test_client().open(path, method=method, headers=all_headers, **sent) as reply:
        shown = reply.json if reply.is_json else reply.get_data(as_text=True)
        return Reply(reply.status_code, dict(reply.headers), shown)


class Calls:
    """Sends requests, and files each reply in `examples` under its operation."""

    def __init__(self, app: Flask, examples: Examples) -> None:
        self._app, self._routes, self._examples = app, app.url_map.bind(""), examples

    def __call__(
        self, path: str, body: Any = None, token: str = "", keep: bool = True, method: str = ""
    ) -> Any:
        method = method or _usual_method(body)
        reply = send(self._app, path, body, token, method)
        if keep:
            kept = self._examples[self._routes.match(path.partition("?")[0], method)[0]]
            if reply.status >= 400:
                kept.errors.setdefault(reply.body["code"], reply)
            else:
                kept.success = kept.success or reply
                kept.request = body if kept.request is None else kept.request
        return reply.body

    def refused(
        self, code: str, path: str, body: Any = None, token: str = "", method: str = ""
    ) -> None:
        """Keep an error, and make sure that it is the one that was meant."""
        answer = self(path, body, token, method=method)
        if answer.get("code") != code:
            raise RuntimeError(f"{path} should have answered {code}, not {answer}")


def _usual_method(body: Any) -> str:
    return "GET" if body is None else "POST"

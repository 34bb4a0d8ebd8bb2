"""A request and what came of it, as the report needs to know them."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from werkzeug import Request, Response

from durak.text import decode_text
from durak_api.http.inputs import bearer_token
from durak_api.http.operation import Operation
from durak_api.util.quoted_string import unquoted
from durak_api.util.strict_json import BadJson, parse_json

_EVENT_ID = re.compile(rb"^id: ([0-9]+)\ndata: ", re.MULTILINE)


@dataclass(eq=False)
class Exchange:
    """Its times are `ManualClock.seconds_waited`."""

    id: str
    operation: Operation | None
    method: str
    path: str
    query: Mapping[str, str]
    game: str | None
    authorization: str | None
    has_token: bool
    idempotency_key: str | None
    last_event_id: str | None
    body: Mapping[str, Any]
    began: float
    fault: str | None = None
    # The rest stays as it is if no whole reply reaches the client.
    status: int | None = None
    answered: float = 0.0
    problem: Mapping[str, Any] = field(default_factory=dict)
    wait_asked: float = 0.0
    digest: bytes = b""
    versions: set[int] = field(default_factory=set)  # of the events that were delivered
    viewed_version: int = 0

    @property
    def operation_id(self) -> str | None:
        return None if self.operation is None else self.operation.handler.__name__

    def note_reply(self, reply: Response, now: float) -> None:
        self.status, self.answered = reply.status_code, now
        self.wait_asked = reply.headers.get("Retry-After", 0, int)
        if reply.is_json:
            body = json_object(reply.get_data())
            self.digest = hashlib.sha256(reply.get_data()).digest()
            self.problem = body if reply.status_code >= 400 else {}
            if self.operation_id in ("list_events", "act"):
                self.versions = {event["version"] for event in body.get("events", ())}
            elif self.operation_id == "get_game" and reply.status_code == 200:
                self.viewed_version = body["version"]

    def note_messages(self, messages: bytes) -> None:
        self.versions.update(map(int, _EVENT_ID.findall(messages)))

    def to_json(self) -> dict[str, Any]:
        shown = ("id", "method", "path", "query", "idempotency_key", "last_event_id")
        return {name: getattr(self, name) for name in (*shown, "fault", "status")}


def exchange_of(
    request: Request, id: str, operation: Operation | None, game: str | None, now: float
) -> Exchange:
    key = request.headers.get("Idempotency-Key")
    return Exchange(
        id=id,
        operation=operation,
        method=request.method,
        path=request.path,
        query=request.args.to_dict(),
        game=game,
        authorization=request.headers.get("Authorization"),
        has_token=bool(bearer_token(request, strict=False)),
        idempotency_key=None if key is None else unquoted(key),
        last_event_id=request.headers.get("Last-Event-ID"),
        body=json_object(request.environ["wsgi.input"].getvalue()),
        began=now,
    )


def json_object(raw: bytes) -> dict[str, Any]:
    """It is empty for any other body."""
    try:
        value = parse_json(decode_text(raw))
    except (BadJson, UnicodeError):
        return {}
    return value if isinstance(value, dict) else {}

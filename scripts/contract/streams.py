"""How the contract describes server-sent events."""

from typing import Any

from marshmallow import fields

from durak_api.http.app import OPERATIONS
from durak_api.http.operation import Operation
from durak_api.http.schemas.events import EVENT
from durak_api.http.schemas.feeds import FeedPage
from scripts.contract.components import Components

EVENT_STREAM = "text/event-stream"
NOT_IN_THE_EXPLORER = (
    "**The explorer cannot show a stream**: it waits for the end. Use `curl -N`, or a long poll."
)
_TEXT = {"type": "string"}


def stream_schema(op: Operation, components: Components) -> dict[str, Any]:
    """OpenAPI 3.1 cannot type a stream's items. Some tools read the whole, others each message."""
    item = components.of(_item_of(op))
    if "views" in op.query().fields:
        item = {"anyOf": [item, components.of(FeedPage)]}
    data = {**_TEXT, "contentMediaType": "application/json", "contentSchema": item}
    is_numbered = isinstance(op.headers().fields.get("last_event_id"), fields.Integer)
    message = {
        "title": "StreamMessage",
        "type": "object",
        "properties": {
            "id": {**_TEXT, "pattern": "^[0-9]+$"} if is_numbered else _TEXT,
            "data": data,
        },
        "required": ["id", "data"],
    }
    return {"oneOf": [_TEXT, message]}


def _item_of(stream: Operation) -> fields.Field[Any]:
    """`X/stream` sends, one at a time, what `X/events` lists."""
    beside = f"{stream.path.rpartition('/')[0]}/events"
    for op in OPERATIONS:
        if (op.method, op.path) == ("GET", beside) and isinstance(op.returns, type):
            events = op.returns().fields.get("events")
            if isinstance(events, fields.List):
                return events.inner
    return EVENT

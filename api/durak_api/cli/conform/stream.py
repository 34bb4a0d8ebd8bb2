"""Reading server-sent events."""

import json
import re
import time
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from durak_api.cli.conform.replies import Breach, NoAnswer, Reply, quoted
from durak_api.cli.conform.table import Table

RECONNECT_SECONDS = 0.05
BUFFERING_HINT = "Does a proxy buffer the stream?"
_LINE_END = re.compile(rb"\r\n|\n|\r(?=.)", re.DOTALL)  # a last CR may be half of a CRLF


def blocks(pieces: Iterable[bytes]) -> Iterator[tuple[str, str | None]]:
    """At each empty line, the latest id and any data, as the HTML standard reads them."""
    rest, last_id = b"", ""
    data: list[str] = []
    for piece in pieces:
        *lines, rest = _LINE_END.split(rest + piece)
        for line in lines:
            field, _, value = line.decode(errors="replace").partition(":")
            if field == "id":
                last_id = value.removeprefix(" ")
            elif field == "data":
                data.append(value.removeprefix(" "))
            elif not line:
                yield last_id, "\n".join(data) if data else None
                data = []


def messages(pieces: Iterable[bytes]) -> Iterator[tuple[str, str]]:
    """Each message's id and data."""
    return ((last_id, data) for last_id, data in blocks(pieces) if data is not None)


def require_a_stream(reply: Reply) -> None:
    reply.has_status(200, "Opening a stream")
    reply.same("The media type of a stream", reply.media_type, "text/event-stream")


def events_in(reply: Reply, pieces: Iterable[bytes], id_field: str = "version") -> Iterator[Any]:
    require_a_stream(reply)
    for message_id, data in messages(pieces):
        try:
            event = json.loads(data)
        except ValueError:
            raise reply.breach(f"A message's data is not JSON: {quoted(data)}") from None
        reply.same(f"A message's id is its event's {id_field}", message_id, str(event[id_field]))
        yield event


def follow(table: Table, seat: int | None, after: int) -> Generator[tuple[Reply, Any], None, None]:
    """Each event in order, with its stream. A server may hang up, so this reconnects."""
    probe, headers, query = table.probe, table.bearer(seat), {"after": after}
    give_up = time.monotonic() + probe.timeout
    while True:
        request = probe.request("GET", f"{table.path}/stream", headers, params=query)
        try:
            with probe.opened(request) as (reply, pieces):
                for event in events_in(reply, pieces):
                    after += 1
                    reply.same("The version of the stream's next event", event["version"], after)
                    yield reply, event
                    give_up = time.monotonic() + probe.timeout
        except NoAnswer as silence:
            cause = f"{silence} {BUFFERING_HINT}"
            raise Breach(f"Event {after + 1} did not arrive. {cause}", request) from None
        if time.monotonic() > give_up:
            raise Breach(f"The stream keeps ending without event {after + 1}.", request)
        headers = headers | {"Last-Event-ID": str(after)}
        time.sleep(RECONNECT_SECONDS)

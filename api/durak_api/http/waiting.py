"""What streams and long polls share: a counted place, and the form of a stream."""

from collections.abc import Iterator
from contextlib import ExitStack

from flask import Response

from durak_api.http.operation import Call
from durak_api.service.live.presence import Presence

OPENED, HEARTBEAT = b": open\n\n", b": heartbeat\n\n"


def take_place(call: Call, client: Presence) -> ExitStack:
    """Close the result to give the place back. `client` learns when the connection closes."""
    with ExitStack() as place:
        place.callback(call.limits.open_stream(call.client))
        place.enter_context(call.parts.metrics.streams.track_inprogress())
        if watch := call.parts.watch_for_hang_up:
            place.callback(watch(call.request.environ, client.hang_up))
        return place.pop_all()


def stream_reply(call: Call, client: Presence, messages: Iterator[bytes]) -> Response:
    reply = Response(messages, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
    reply.call_on_close(take_place(call, client).close)
    return reply

"""Reading events, and waiting for them."""

import time
from collections.abc import Iterator

import orjson
from flask import Response

from durak.model.state import State
from durak.model.wire import EventJson
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import games, requests
from durak_api.http.waiting import HEARTBEAT, OPENED, stream_reply, take_place
from durak_api.service.live.presence import Presence
from durak_api.service.problems import Problem
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable

route = Routes("Events")
_WAIT_WHEN_AHEAD_SECONDS = 1.0  # not 0, or a client that ignores `version` would ask without pause


@route(
    "GET",
    "/v1/games/{game_id}/events",
    returns=games.EventList,
    token="optional",
    query=requests.EventsQuery,
    problems=("too_many_streams",),
)
def list_events(call: Call) -> Response:
    """Read events after a version, or wait for the next.

    With `wait` this is a long poll. It returns as soon as there is an event, at once if the game
    is over, and with no events when the time is up or the server is stopping. A `version` below
    `after` means that the server's store has lost events: read the game again from 0.
    """
    game, after, service = call.game, call.query["after"], call.service
    if call.query["wait"] and game.version <= after:
        seconds = min(call.query["wait"], service.settings.stream_seconds)
        if game.version < after:
            seconds = min(seconds, _WAIT_WHEN_AHEAD_SECONDS)
        with take_place(call, client := Presence()):
            service.follower.wait(game, after, seconds, client)
    if game.lost:  # whatever now follows `after` does not follow what the client has
        return json_reply({"events": [], "version": service.cache.get(game.id, fresh=True).version})
    state, events = _next_events(call, after, call.query["limit"])
    return json_reply({"events": events, "version": state.version})


@route(
    "GET",
    "/v1/games/{game_id}/stream",
    returns="text/event-stream",
    token="optional",
    query=requests.StreamQuery,
    headers=requests.StreamHeaders,
    gives_way=True,
    problems=("too_many_streams",),
)
def stream_events(call: Call) -> Response:
    """Follow a game as server-sent events.

    Each message has the event's version as its `id` and an `Event` as its `data`. Comment lines
    are heartbeats. The stream ends after `game_ended`. If it ends sooner, reconnect with
    `Last-Event-ID`, and no event is missed or repeated. Only if the server's store has lost events
    that were sent, as in a failover, does the stream start again from version 1.
    """
    after, state = call.headers.get("last_event_id", call.query["after"]), call.game.state
    if call.headers.get("last_event_id", 0) > state.version:
        after = 0
    if state.status == "finished" and after >= state.version:
        return Response(status=204)  # tells an EventSource to stop reconnecting
    client = Presence()
    del call.history  # a slow reader must not keep events from the cache's limit
    return stream_reply(call, client, _messages(call, client, after))


def _messages(call: Call, client: Presence, after: int) -> Iterator[bytes]:
    service = call.service
    hang_up = time.monotonic() + service.settings.stream_seconds
    yield OPENED
    try:
        while True:
            try:
                yield from _follow(call, client, after, hang_up)
                return
            except Diverged:
                service.cache.drop(call.game)
            call.game, after = service.cache.get(call.game.id, fresh=True), 0
            yield b": the store has lost events, so the game is sent again\nid: 0\n\n"
    except (StoreUnavailable, Damaged, Diverged, Problem):
        return  # the reconnecting client gets the error in its proper form


def _follow(call: Call, client: Presence, after: int, hang_up: float) -> Iterator[bytes]:
    """Each reader walks the shared history at its own pace, so a slow one queues nothing up."""
    game, follower = call.game, call.service.follower
    while not follower.stopping.is_set() and (left := hang_up - time.monotonic()) > 0:
        follower.wait(game, after, min(left, call.service.settings.heartbeat_seconds), client)
        if client.gone:
            return
        if game.lost:
            raise Diverged(game.id)
        state, events = _next_events(call, after, EVENTS_PER_PAGE)
        if events:
            yield _text_of(events)
            after += len(events)
        elif state.status != "finished":
            yield HEARTBEAT
        if after >= state.version and state.status == "finished":
            return


def _next_events(call: Call, after: int, limit: int) -> tuple[State, list[EventJson]]:
    history, _, seat = call.service.access.same_reader(
        call.game, call.token, call.caller, call.seat
    )
    return history.state, history.events(history.state, seat, after, limit)


def _text_of(events: list[EventJson]) -> bytes:
    return b"".join(b"id: %d\ndata: %b\n\n" % (e["version"], orjson.dumps(e)) for e in events)

"""Reading events, and waiting for them."""

import time
from collections.abc import Iterator

import orjson
from flask import Response

from durak.model.wire import EventJson
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import games, requests
from durak_api.http.waiting import HEARTBEAT, OPENED, stream_reply, take_place
from durak_api.service.live.presence import Presence
from durak_api.service.problems import Problem
from durak_api.service.state.history import History
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable

route = Routes("Events")
_WAIT_WHEN_AHEAD_SECONDS = 1.0  # not 0, or a client that ignores `version` would ask without pause


@route(
    "GET",
    "/v1/games/{game_id}/events",
    returns=games.EventList,
    token="optional",
    query=requests.EventsQuery,
    problems=("too_many_streams", "game_closed"),
)
def list_events(call: Call) -> Response:
    """Read events after a version, or wait for the next.

    With `wait` this is a long poll. It returns as soon as there is an event, at once if the game
    is over, and with no events when the time is up or the server is stopping. A `version` below
    `after` means that the server's store has lost events: read the game again from 0. To wait
    at the end of a closed game is `game_closed`.
    """
    game, after, service = call.game, call.query["after"], call.service
    if call.query["wait"] and game.version <= after:
        seconds = min(call.query["wait"], service.settings.stream_seconds)
        if game.version < after:
            seconds = min(seconds, _WAIT_WHEN_AHEAD_SECONDS)
        with take_place(call, client := Presence()):
            service.follower.wait(game, after, call.history.moderation.version, seconds, client)
    if game.lost:  # whatever now follows `after` does not follow what the client has
        return json_reply({"events": [], "version": service.cache.get(game.id, fresh=True).version})
    history, events = _next_events(call, after, call.query["limit"])
    if call.query["wait"] and after == history.version:
        history.moderation.require_open()
    return json_reply({"events": events, "version": history.version})


@route(
    "GET",
    "/v1/games/{game_id}/stream",
    returns="text/event-stream",
    token="optional",
    query=requests.StreamQuery,
    headers=requests.StreamHeaders,
    gives_way=True,
    problems=("too_many_streams", "game_closed"),
)
def stream_events(call: Call) -> Response:
    """Follow a game as server-sent events.

    Each message has the event's version as its `id` and an `Event` as its `data`. Comment lines
    are heartbeats. The stream ends after `game_ended`. If it ends sooner, reconnect with
    `Last-Event-ID`, and no event is missed or repeated. Only if the server's store has lost events
    that were sent, as in a failover, does the stream start again from version 1. If the game has
    been hidden or closed, the reconnection is refused with the reason.
    """
    after, state = call.headers.get("last_event_id", call.query["after"]), call.game.state
    if call.headers.get("last_event_id", 0) > state.version:
        after = 0
    if state.status == "finished" and after >= state.version:
        return Response(status=204)  # tells an EventSource to stop reconnecting
    if after >= state.version:
        call.history.moderation.require_open()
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
    game, follower, decisions = call.game, call.service.follower, 0
    while not follower.stopping.is_set() and (left := hang_up - time.monotonic()) > 0:
        seconds = min(left, call.service.settings.heartbeat_seconds)
        follower.wait(game, after, decisions, seconds, client)
        if client.gone:
            return
        if game.lost:
            raise Diverged(game.id)
        history, events = _next_events(call, after, EVENTS_PER_PAGE)
        (version, decisions), is_over = history.versions, history.is_over
        del history  # or a slow reader would keep its events in memory during the yield
        if events:
            yield _text_of(events)
            after += len(events)
        elif not is_over:
            yield HEARTBEAT
        if after >= version and is_over:
            return


def _next_events(call: Call, after: int, limit: int) -> tuple[History, list[EventJson]]:
    access = call.service.access
    history, _, seat = access.same_reader(call.game, call.token, call.caller, call.seat)
    access.require_visible(call.game, call.token)
    return history, history.events(history.state, seat, after, limit)


def _text_of(events: list[EventJson]) -> bytes:
    return b"".join(b"id: %d\ndata: %b\n\n" % (e["version"], orjson.dumps(e)) for e in events)

"""The events of many games in one order: all public games, or a keyring's."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import orjson
from flask import Request, Response

from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.routes.keyrings import keyring_of
from durak_api.http.schemas import feeds
from durak_api.http.waiting import HEARTBEAT, OPENED, stream_reply, take_place
from durak_api.service.live.feed_pages import NOW, Page, PageSize
from durak_api.service.live.feed_views import MOST_GAMES_WITH_VIEWS
from durak_api.service.live.presence import Presence
from durak_api.service.problems import Problem
from durak_api.store.errors import StoreUnavailable
from durak_api.store.read_models.feed_index import PUBLIC

route = Routes("Feeds")
_PROBLEMS = ("stale_cursor", "too_many_streams")
_polled = partial(route, "GET", returns=feeds.FeedPage, query=feeds.FeedQuery, problems=_PROBLEMS)
_streamed = partial(
    route,
    "GET",
    returns="text/event-stream",
    query=feeds.FeedStreamQuery,
    headers=feeds.FeedStreamHeaders,
    gives_way=True,
    problems=_PROBLEMS,
)
# Names the caller's feed. It is asked again after each read, since a token may be replaced.
WhichFeed = Callable[[], str]


@_polled("/v1/events")
def list_public_events(call: Call) -> Response:
    """Read the events of all public games, or wait for the next.

    Each is as a spectator saw it when it happened, with `game` and `cursor`. A cursor works on any
    server of the store, with no gap or repeat. `stale_cursor` means: start again with none.
    """
    return _poll(call, lambda: PUBLIC)


@_streamed("/v1/stream")
def stream_public_events(call: Call) -> Response:
    """Follow all public games as server-sent events.

    Each message has a cursor as its `id` and an `Event` as its `data`. When the stream ends,
    reconnect with `Last-Event-ID`. If it has to start again, the reconnection gets `stale_cursor`.
    With `cursor=now`, a browser's `EventSource` first gets an empty message of the type `cursor`.
    """
    return _stream(call, lambda: PUBLIC)


@_polled(
    "/v1/keyring/events", token="keyring", checks_token_itself=True, query=feeds.KeyringFeedQuery
)
def list_keyring_events(call: Call) -> Response:
    """Read the events of all a keyring's seats, or wait for the next.

    Each is as its `seat` saw it when it happened, with `game` and `cursor`. A seat's events start
    at version 1 when it is taken, and end when the game does or the seat is freed. A cursor works
    on any server of the store, with no gap or repeat. `stale_cursor` means: start again with none.
    With `views=true` a page is all that is needed to make the next move at each of its tables.
    """
    return _poll(call, partial(keyring_of, call))


@_streamed(
    "/v1/keyring/stream", token="keyring", checks_token_itself=True, query=feeds.KeyringStreamQuery
)
def stream_keyring_events(call: Call) -> Response:
    """Follow all a keyring's seats as server-sent events.

    Each message has a cursor as its `id` and an `Event` as its `data`. When the stream ends,
    reconnect with `Last-Event-ID`. If it has to start again, the reconnection gets `stale_cursor`.
    With `views=true` each message has the type `page`, and a whole `FeedPage` as its `data`. Only
    those have `rematches`.
    """
    return _stream(call, partial(keyring_of, call))


def _poll(call: Call, which: WhichFeed) -> Response:
    feed, size, service = which(), _page_size(call, call.query["limit"]), call.service
    page = service.feeds.pages.read(feed, call.query["cursor"], size)
    if call.query["wait"] and not page.has_news:
        seconds = min(call.query["wait"], service.settings.stream_seconds)
        with take_place(call, client := Presence()):
            page = service.feeds.wait(feed, page.cursor, size, seconds, client)
    whole = _whole(call, feed, page)
    which()
    return json_reply(whole)


def _page_size(call: Call, events: int) -> PageSize:
    return PageSize(events, MOST_GAMES_WITH_VIEWS if call.query.get("views") else None)


def _whole(call: Call, feed: str, page: Page) -> dict[str, Any]:
    if not call.query.get("views"):
        return page.to_json()
    return {**page.to_json(), "views": call.service.feed_views.of_page(feed, page)}


def _stream(call: Call, which: WhichFeed) -> Response:
    cursor = call.headers.get("last_event_id", call.query["cursor"])
    feed, size = which(), _page_size(call, EVENTS_PER_PAGE)
    first = call.service.feeds.pages.read(feed, cursor, size)  # here, errors get a status
    client = Presence()
    opening = _opening(first, needs_data=cursor == NOW and _is_an_event_source(call.request))
    messages = chain([opening], _messages(call, which, feed, client, first))
    return stream_reply(call, client, messages)


def _is_an_event_source(request: Request) -> bool:
    """A browser's `EventSource` sends both of these, as the HTML and Fetch standards require."""
    headers = request.headers
    return (headers.get("Accept"), headers.get("Pragma")) == ("text/event-stream", "no-cache")


def _opening(first: Page, needs_data: bool) -> bytes:
    """With an id, a client that has had no event yet still resumes from where it began.

    Firefox keeps an id only if data comes with it. A named message never reaches `onmessage`, but
    other clients are promised an event in every message, so they are not sent one.
    """
    if first.has_news:
        return OPENED
    empty_message = b"event: cursor\ndata\n" if needs_data else b""
    return OPENED[:-1] + b"id: %b\n%b\n" % (first.cursor.encode(), empty_message)


def _messages(
    call: Call, which: WhichFeed, feed: str, client: Presence, page: Page
) -> Iterator[bytes]:
    service, settings = call.service, call.service.settings
    hang_up, size = time.monotonic() + settings.stream_seconds, _page_size(call, EVENTS_PER_PAGE)
    try:
        while not client.gone:
            text = _page_message(call, feed, page) if call.query.get("views") else _text_of(page)
            which()
            yield text or HEARTBEAT
            left = hang_up - time.monotonic()
            if left <= 0 or service.follower.stopping.is_set():
                return
            seconds = min(left, settings.heartbeat_seconds)
            page = service.feeds.wait(feed, page.cursor, size, seconds, client)
    except (StoreUnavailable, Problem):
        return  # the reconnecting client gets the error in its proper form


def _page_message(call: Call, feed: str, page: Page) -> bytes:
    if not page.has_news:
        return b""
    data = orjson.dumps(_whole(call, feed, page))
    return b"event: page\nid: %b\ndata: %b\n\n" % (page.cursor.encode(), data)


def _text_of(page: Page) -> bytes:
    return b"".join(
        b"id: %b\ndata: %b\n\n" % (event["cursor"].encode(), orjson.dumps(event))
        for event in page.events
    )

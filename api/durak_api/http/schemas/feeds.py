"""Requests and responses of the feeds."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.events import EVENT
from durak_api.http.schemas.requests import PollQuery
from durak_api.service.live.feed_pages import CURSOR_PATTERN, START

_HINT = "a cursor that a feed gave, start or now"


class FeedStreamQuery(f.Input):
    cursor = f.matching(
        CURSOR_PATTERN,
        _HINT,
        "Resume after this. `start` is the beginning, and `now` the end.",
        load_default=START,
    )


class FeedQuery(FeedStreamQuery, PollQuery):
    pass


class FeedStreamHeaders(f.Input):
    last_event_id = f.matching(
        CURSOR_PATTERN,
        _HINT,
        "Resume after this. It overrides `cursor`.",
        data_key="Last-Event-ID",
        required=False,
    )


class FeedPage(Schema):
    """Events of many games, in the order in which they were stored."""

    events = f.many(EVENT, "There may be more, even if these are fewer than `limit`.")
    cursor = f.string("Opaque. Send it back for what follows.")

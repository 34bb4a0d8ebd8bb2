"""Requests and responses of the feeds."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.events import EVENT
from durak_api.http.schemas.games import Game
from durak_api.http.schemas.keyrings import References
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


class KeyringStreamQuery(FeedStreamQuery):
    views = f.flag("Add the current `views` of your seats to each page.", load_default=False)


class KeyringFeedQuery(KeyringStreamQuery, PollQuery):
    pass


class FeedStreamHeaders(f.Input):
    last_event_id = f.matching(
        CURSOR_PATTERN,
        _HINT,
        "Resume after this. It overrides `cursor`.",
        data_key="Last-Event-ID",
        required=False,
    )


class SeatView(References, Game):
    """A game as one of a keyring's seats sees it now."""


class RematchNotice(References):
    """A rematch of one of a keyring's games waits for one of its seats, or waits no more."""

    id = f.hex_digits(32, "The rematch's id.")
    status = f.growing_choice(("waiting", "cancelled"))
    game = f.hex_digits(32, "The game that has ended. Post to its `/rematch` to accept.")
    seat = f.seat()


class FeedPage(Schema):
    """Events of many games, in the order in which they were stored."""

    events = f.many(EVENT, "There may be more, even if these are fewer than `limit`.")
    cursor = f.string("Opaque. Send it back for what follows.")
    views = f.many(
        SeatView,
        "With `views=true`: one for each of the keyring's seats in the games of `events`.",
        required=False,
    )
    rematches = f.many(RematchNotice, "In a keyring's feed, if there are any.", required=False)

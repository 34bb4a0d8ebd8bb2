"""A feed has each event once and in order, as its reader could see it when it happened."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby, pairwise
from typing import NamedTuple

import httpx

from durak_api.cli.conform.check import Promises, shared
from durak_api.cli.conform.feed import Delivery, Due, Feed, Reader, events_for, resuming_after
from durak_api.cli.conform.hosted_table import HostedTable
from durak_api.cli.conform.keyring import Holdings, keyring_with_seats, spare_keyring
from durak_api.cli.conform.long_poll import poll_during
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.public_game import public_game
from durak_api.cli.conform.replies import NoAnswer
from durak_api.cli.conform.shuffled_game import ENOUGH_MOVES, ShuffledGame
from durak_api.cli.conform.stream import blocks, messages, require_a_stream
from durak_api.cli.conform.table import Table

promise = Promises("feeds")
_PAGE = 3
_CURSORS_PER_STREAM = 5  # a proxy may keep each stream open for a while, and they are limited


def _seats_of(held: Holdings) -> list[Reader]:
    both, second = held.both_seats.table, held.second_seat.table
    return [Reader(both, 0), Reader(both, 1), Reader(second, 1)]


def _resumes_from_each_cursor(feed: Feed, whole: list[Delivery], limit: int) -> None:
    for number, ((_, event), (_, following)) in enumerate(pairwise(whole)):
        page = feed.page(cursor=event["cursor"], limit=limit)
        feed.require_next(feed.polled(page, limit=limit), event, following)
        if number % _CURSORS_PER_STREAM == 0:
            # A browser reconnects to the URL that it first opened, so the header must win.
            headers = resuming_after(whole[number])
            with closing(feed.streamed(headers, cursor=whole[0].event["cursor"])) as stream:
                feed.require_next(stream, event, following)


def _shows_no_hidden_card(feed: Feed, games: list[ShuffledGame], due: Due, **query: str) -> None:
    def inspected(deliveries: Iterator[Delivery]) -> Iterator[Delivery]:
        for reply, event in deliveries:
            for game in games:
                if game.table.id == event["game"]:
                    game.hides(event.get("seat"), reply, event)
            yield Delivery(reply, event)

    feed.require(inspected(feed.polled(feed.page(**query))), due)
    with closing(feed.streamed(None, **query)) as stream:
        feed.require(inspected(stream), due)


def _streams_each_move(feed: Feed, game: ShuffledGame, seat: int | None) -> None:
    with closing(feed.streamed(cursor=feed.end())) as stream:
        for _ in range(3):  # the stream opens after the first
            after = game.version
            game.move()
            feed.require(stream, events_for([Reader(game.table, seat)], after))


def _a_long_poll_has_the_next_move(feed: Feed, game: ShuffledGame, seat: int | None) -> None:
    cursor, after = feed.end(), game.version
    page, _ = poll_during(game.table, lambda wait: feed.page(cursor=cursor, wait=wait), game.move)
    feed.require(feed.polled(page), events_for([Reader(game.table, seat)], after))


@promise(revision=2)
def a_keyrings_pages_have_no_gap_or_repeat(probe: Probe) -> None:
    held = keyring_with_seats(probe)
    feed, due = Feed(probe, held.ring), events_for(_seats_of(held))
    for reply, _ in feed.require_only(feed.polled(feed.page(limit=_PAGE), limit=_PAGE), due):
        reply.require(len(reply["events"]) <= _PAGE, "The page has more events than `limit`.")


@promise(revision=2)
def a_keyrings_stream_has_no_gap_or_repeat(probe: Probe) -> None:
    held = keyring_with_seats(probe)
    feed = Feed(probe, held.ring)
    with closing(feed.streamed()) as stream:
        feed.require(stream, events_for(_seats_of(held)))


@promise(revision=2)
def a_keyrings_feed_resumes_from_any_cursor(probe: Probe) -> None:
    held = keyring_with_seats(probe)
    feed = Feed(probe, held.ring)
    whole = feed.require(feed.polled(feed.page()), events_for(_seats_of(held)))
    _resumes_from_each_cursor(feed, whole, limit=1)
    feed.require_only(feed.polled(feed.page(cursor=whole[-1].event["cursor"])), {})


@promise(revision=2)
def games_come_in_the_order_of_their_moves(probe: Probe) -> None:
    ring, both, second = keyring_with_seats(probe)
    feed, moved = Feed(probe, ring), [second, both, second]
    cursor, first_in_both, first_in_second = feed.end(), both.version, second.version
    for game in moved:
        game.move()
    due = events_for([Reader(both.table, 0), Reader(both.table, 1)], first_in_both)
    due |= events_for([Reader(second.table, 1)], first_in_second)
    read = feed.require_only(feed.polled(feed.page(cursor=cursor)), due)
    order = [game for game, _ in groupby(event["game"] for _, event in read)]
    read[0].reply.same("The order of the games", order, [game.table.id for game in moved])


@promise(revision=2)
def a_keyrings_long_poll_returns_with_the_next_move(probe: Probe) -> None:
    ring, _, game = keyring_with_seats(probe)
    _a_long_poll_has_the_next_move(Feed(probe, ring), game, seat=1)


@promise(revision=2)
def a_keyrings_stream_delivers_each_move_as_it_is_made(probe: Probe) -> None:
    ring, _, game = keyring_with_seats(probe)
    _streams_each_move(Feed(probe, ring), game, seat=1)


@promise(revision=2)
def a_stream_opened_now_says_where_it_began(probe: Probe) -> None:
    ring, _, game = keyring_with_seats(probe)
    feed, after = Feed(probe, ring), game.version
    with probe.opened(feed.stream_request(cursor="now")) as (reply, pieces):
        require_a_stream(reply)
        cursor, data = next((block for block in blocks(pieces) if any(block)), ("", None))
    reply.require(cursor and data is None, "The stream should begin with an id and no event.")
    game.move()
    due = events_for([Reader(game.table, 1)], after)
    feed.require_only(feed.polled(feed.page(cursor=cursor)), due)


@promise(revision=2)
def a_cursor_that_the_feed_lacks_is_stale(probe: Probe) -> None:
    own = Feed(probe, keyring_with_seats(probe).ring)
    cursor = own.end()
    # A cursor ends with its event's hash, which is another once a restored store has moved on.
    of_a_lost_event = cursor[:-1] + ("1" if cursor.endswith("0") else "0")
    for feed, stale, what in (
        (own, of_a_lost_event, "A cursor whose event is gone"),
        (Feed(probe, spare_keyring(probe)), cursor, "Another keyring's cursor"),
        (Feed(probe), cursor, "An unlisted game's cursor in the public feed"),
    ):
        feed.ask("/events", cursor=stale).is_problem(409, "stale_cursor", what)
        with probe.opened(feed.stream_request(cursor=stale)) as (reply, pieces):
            reply.require(reply.status != 200, f"{what} should get 409, but opens a stream.")
            reply.text = b"".join(pieces).decode(errors="replace")
        reply.is_problem(409, "stale_cursor", what)


@promise(revision=2)
def a_keyrings_feed_shows_no_hidden_card(probe: Probe) -> None:
    held = keyring_with_seats(probe)
    for _ in range(ENOUGH_MOVES):
        held.second_seat.move()
    feed, due = Feed(probe, held.ring), events_for(_seats_of(held))
    _shows_no_hidden_card(feed, [held.both_seats, held.second_seat], due)


@promise(revision=2)
def a_freed_seat_leaves_the_keyrings_feed(probe: Probe) -> None:
    ring, table = spare_keyring(probe), HostedTable(probe)
    feed = Feed(probe, ring)
    cursor = feed.end()
    table.invite(0, ring.bearer)
    table.free(0, table.host)
    due: Due = {(table.id, 0): table.events()["events"]}
    table.invite(0)
    table.invite(1)  # this deals cards to the seat's next holder
    feed.require_only(feed.polled(feed.page(cursor=cursor)), due)


@promise(revision=2)
def a_replaced_token_gets_no_more_from_its_stream(probe: Probe) -> None:
    ring, _, game = keyring_with_seats(probe)
    with probe.opened(Feed(probe, ring).stream_request(cursor="now")) as (reply, pieces):
        require_a_stream(reply)
        ring.replace_token()
        game.move()
        with suppress(httpx.TimeoutException, NoAnswer):  # silence keeps the promise too
            is_shown = next(messages(pieces), None) is not None
            reply.require(not is_shown, "A replaced token's stream still gets events.")


@promise(revision=3)
def a_page_has_the_views_of_its_seats(probe: Probe) -> None:
    ring, both, _ = keyring_with_seats(probe)
    feed = Feed(probe, ring)
    cursor = feed.end()
    both.move()
    page = feed.page(cursor=cursor, views=True)
    views = sorted(page["views"], key=lambda view: view["you"]["seat"])
    page.same("The seats that have a view", [view["you"]["seat"] for view in views], [0, 1])
    for seat, own in enumerate(both.views):
        page.same(f"The page's view for seat {seat}", views[seat], own.json)


class _PublicPlay(NamedTuple):
    feed: Feed
    cursor: str  # from before the game. The feed may be long, so it is never read from its start
    game: ShuffledGame
    due: Due  # the events before the game was resigned


@shared
def _public_play(probe: Probe) -> _PublicPlay:
    """A public game that has ended. An unlisted one was created just before it."""
    cursor, unlisted = Feed(probe).end(), Table(probe)
    with public_game(probe) as game:
        for _ in range(ENOUGH_MOVES):
            game.move()
        due = events_for([Reader(game.table, None)])
    return _PublicPlay(Feed(probe, games=[game.table.id, unlisted.id]), cursor, game, due)


@promise(revision=2)
def the_public_feed_has_no_gap_repeat_or_unlisted_game(probe: Probe) -> None:
    feed, cursor, _, due = _public_play(probe)
    feed.require(feed.polled(feed.page(cursor=cursor)), due)
    with closing(feed.streamed(cursor=cursor)) as stream:
        feed.require(stream, due)


@promise(revision=2)
def the_public_feed_resumes_from_any_cursor(probe: Probe) -> None:
    feed, cursor, _, due = _public_play(probe)
    whole = feed.require(feed.polled(feed.page(cursor=cursor)), due)
    _resumes_from_each_cursor(feed, whole, limit=100)  # other games' events may lie between


@promise(revision=2)
def the_public_feed_shows_no_hidden_card(probe: Probe) -> None:
    feed, cursor, game, due = _public_play(probe)
    _shows_no_hidden_card(feed, [game], due, cursor=cursor)


@promise(revision=2)
def the_public_feed_delivers_each_move_as_it_is_made(probe: Probe) -> None:
    with public_game(probe) as game:
        feed = Feed(probe, games=[game.table.id])
        _a_long_poll_has_the_next_move(feed, game, seat=None)
        _streams_each_move(feed, game, seat=None)

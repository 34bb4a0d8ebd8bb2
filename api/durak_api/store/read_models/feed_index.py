"""A read model: which places in the log each feed shows, and for which seat."""

from typing import NamedTuple

from durak_api.store.batch import Statement

PUBLIC = "public"  # any other feed has a keyring's id
HIDDEN = "hidden"  # where a hidden game's public rows wait. Nobody reads it, but cursors stay good
MODERATION_SUFFIX = "/moderation"  # after a game's id, for the stream of decisions about it
CATCH_UP_TOPIC = "durak:game_shown"  # a row at such a decision stands for what the feed held back
REMATCH_NOTICE = 7  # in place of a seat: the feed tells of a rematch here, and not of the event
_MOST_BYTES_OF_A_SMALL_EVENT = 4096  # only `game_created` can have more, with arranged deals
_ROWS_OF_FEED = "SELECT feed, place, seat, since FROM durak_feeds WHERE feed = ?"


class Span(NamedTuple):
    """The versions of a game that a feed shows for one seat. The public feed uses seat 0."""

    feed: str
    seat: int
    first: int
    last: int
    since: int | None = None  # where to find the seat's reference, if it or its table has one


class FeedIndex:
    def __init__(self, position_column: str) -> None:
        self._position = f"e.{position_column}"
        self._of_game = "FROM stored_events e WHERE originator_id = ?"

    def add(self, game: str, span: Span) -> Statement:
        """It follows the events in their transaction, so a feed has the log's order."""
        return (
            f"INSERT INTO durak_feeds SELECT ?, {self._position}, ?, CAST(? AS BIGINT) "
            f"{self._of_game} AND originator_version BETWEEN ? AND ?",
            (span.feed, span.seat, span.since, game, span.first, span.last),
        )

    def remove(self, game: str) -> Statement:
        places = f"SELECT {self._position} {self._of_game}"
        return f"DELETE FROM durak_feeds WHERE place IN ({places})", (game,)

    def move(self, game: str, feed: str, to: str) -> Statement:
        places = f"SELECT {self._position} {self._of_game}"
        sql = f"UPDATE durak_feeds SET feed = ? WHERE feed = ? AND place IN ({places})"
        return sql, (to, feed, game)

    def spans_of(self, game: str) -> Statement:
        """Each unbroken run of the game's versions that a feed has for a seat."""
        # Within a run, a version and its rank differ by the same amount.
        rank = "row_number() OVER (PARTITION BY feed, seat, since ORDER BY originator_version)"
        rows = (
            "SELECT feed, seat, since, originator_version AS version, "
            f"originator_version - {rank} AS run "
            f"FROM stored_events e JOIN durak_feeds ON place = {self._position} "
            "WHERE originator_id = ?"
        )
        runs = f"SELECT feed, seat, min(version), max(version), since FROM ({rows}) AS shown"
        return f"{runs} GROUP BY feed, seat, since, run", (game,)

    def rows_from(self, feed: str, place: int, seat: int, limit: int) -> Statement:
        """The feed, place, seat, `since` and stored event of each row, from this one on.

        The first is there even if its game has been hidden since a cursor was given for it.
        """
        page = f"{_ROWS_OF_FEED} AND (place, seat) >= (?, ?) ORDER BY place, seat LIMIT ?"
        values: tuple[object, ...] = (feed, place, seat, limit)
        if feed == PUBLIC:
            page = f"SELECT * FROM ({page}) AS shown UNION ALL {_ROWS_OF_FEED} AND place = ?"
            values += (HIDDEN, place)
        return self._with_events(page), values

    def last_row(self, feed: str) -> Statement:
        page = f"{_ROWS_OF_FEED} ORDER BY place DESC, seat DESC LIMIT 1"
        return self._with_events(page), (feed,)

    def feeds_between(self, after: int, through: int) -> Statement:
        sql = "SELECT DISTINCT feed FROM durak_feeds WHERE place > ? AND place <= ?"
        return sql, (after, through)

    def _with_events(self, page: str) -> str:
        """A large event comes as null, since a page of them would be megabytes."""
        state = f"CASE WHEN length(state) <= {_MOST_BYTES_OF_A_SMALL_EVENT} THEN state END"
        return (
            f"SELECT feed, place, seat, since, originator_id, originator_version, topic, {state} "
            f"FROM ({page}) AS page JOIN stored_events e ON {self._position} = place "
            "ORDER BY place, seat"
        )

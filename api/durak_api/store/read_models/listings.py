"""All the read models' rows for one game, and the rows that belong to no game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from durak_api.store.batch import Statement
from durak_api.store.read_models import deadlines, keyring_stats
from durak_api.store.read_models.deadlines import RunningClock
from durak_api.store.read_models.feed_index import (
    CATCH_UP_TOPIC,
    MODERATION_SUFFIX,
    FeedIndex,
    Span,
)
from durak_api.store.read_models.keyring_stats import Counts
from durak_api.store.read_models.lobby import folded_name, unlist_name
from durak_api.store.recorder import Store

_BY_GAME = (
    "durak_lobby",
    "durak_bot_turns",
    "durak_deadlines",
    "durak_keyring_seats",
    "durak_games",
)
_NAMES_PAGE = 1000


class LobbyRow(NamedTuple):
    created_ms: int
    status: str
    preset: str
    revision: int
    summary: str


class SeatRow(NamedTuple):
    seat: int
    keyring: str
    created_ms: int
    version: int
    standing: str
    summary: str
    reference: str | None
    table_reference: str | None
    counts: Counts


class Listing(NamedTuple):
    """What the read models say of one game. Each field is named for its reader."""

    lobby: LobbyRow | None = None
    lobby_names: frozenset[str] = frozenset()  # those that find the lobby's row under every filter
    bot_turns: bool = False
    deadline: RunningClock | None = None
    keyring_lists: frozenset[SeatRow] = frozenset()
    feeds: frozenset[Span] = frozenset()
    feed_catch_ups: frozenset[Span] = frozenset()
    status: str | None = None
    # The versions that have a row of either kind, so that an audit finds one that was not erased.
    names_and_references: frozenset[int] = frozenset()

    def differences(self, other: "Listing") -> list[str]:
        return [name for name in self._fields if getattr(self, name) != getattr(other, name)]


class Orphan(NamedTuple):
    """Rows that no game's `Listing` includes."""

    table: str
    game: str | None
    deletion: Statement


def stored_listing(store: Store, game: str) -> Listing:
    """It takes several queries, so it is whole only if the game did not move meanwhile."""

    def rows(columns: str, table: str) -> list[tuple[Any, ...]]:
        return store.query((f"SELECT {columns} FROM {table} WHERE id = ?", (game,)))

    def spans_of(stream: str) -> frozenset[Span]:
        stored = store.query(FeedIndex(store.position_column).spans_of(stream))
        return frozenset(Span(*row) for row in stored)

    listed = rows("created, status, preset, revision, summary", "durak_lobby")
    lobby = LobbyRow(*listed[0]) if listed else None
    clocks = rows(deadlines.COLUMNS, "durak_deadlines")
    seats = rows(
        "seat, keyring, created, version, standing, summary, reference, table_reference, "
        "games, wins, rounds, rounds_as_durak",
        "durak_keyring_seats",
    )
    spans, catch_ups = spans_of(game), spans_of(game + MODERATION_SUFFIX)
    status = rows("status", "durak_games")
    return Listing(
        lobby,
        frozenset(() if lobby is None else _findable_names(store, game, lobby)),
        bool(rows("since", "durak_bot_turns")),
        RunningClock(*clocks[0]) if clocks else None,
        frozenset(SeatRow._make((*row[:-4], Counts(*row[-4:]))) for row in seats),
        spans,
        catch_ups,
        status[0][0] if status else None,
        kept_beside_the_log(store, game),
    )


def kept_beside_the_log(store: Store, game: str) -> frozenset[int]:
    """The versions of the game's events that have a name or a reference."""
    sql = (
        "SELECT since FROM durak_names WHERE id = ? "
        "UNION SELECT since FROM durak_references WHERE id = ?"
    )
    return frozenset(since for (since,) in store.query((sql, (game, game))))


def unlist(game: str, stored: Listing) -> list[Statement]:
    """Take a game out of everything but the feeds and the statistics."""
    deletions: list[Statement] = [(f"DELETE FROM {t} WHERE id = ?", (game,)) for t in _BY_GAME]
    if lobby := stored.lobby:  # names have no index by game, so they are deleted one by one
        deletions += [unlist_name(game, lobby.created_ms, name) for name in names_in(lobby.summary)]
    return deletions


def names_in(summary: str | None) -> frozenset[str]:
    """None are in a summary that is missing or damaged."""
    try:
        return frozenset(
            folded_name(each["name"]) for each in orjson.loads(summary or "")["players"]
        )
    except (ValueError, LookupError, TypeError):
        return frozenset()


def orphans(store: Store) -> Iterator[Orphan]:
    position = store.position_column
    no_game = "NOT EXISTS (SELECT 1 FROM stored_events WHERE originator_id = id)"
    # A place that a damaged game has lost is that game's fault, and shows nothing.
    no_games_event = (
        f"place > (SELECT coalesce(max({position}), 0) FROM stored_events) OR EXISTS (SELECT 1 "
        f"FROM stored_events e WHERE e.{position} = place AND length(originator_id) <> 32 "
        f"AND topic <> '{CATCH_UP_TOPIC}')"
    )
    conditions = dict.fromkeys(_BY_GAME, no_game) | {"durak_feeds": no_games_event}
    for table, condition in conditions.items():
        if store.query((f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1", ())):
            yield Orphan(table, None, (f"DELETE FROM {table} WHERE {condition}", ()))
    yield from _orphan_names(store)


def are_stats_wrong(store: Store) -> bool:
    """Whether they differ from what the keyrings' lists add up to."""
    return bool(store.query(keyring_stats.ANY_MISCOUNTED))


def _findable_names(store: Store, game: str, lobby: LobbyRow) -> Iterator[str]:
    sql = (
        "SELECT 1 FROM durak_lobby_names WHERE name = ? AND id = ? AND created = ? "
        "AND status = ? AND preset = ? AND revision = ?"
    )
    return (
        name for name in names_in(lobby.summary) if store.query((sql, (name, game, *lobby[:4])))
    )


def _orphan_names(store: Store) -> Iterator[Orphan]:
    sql = (
        "SELECT name, n.created, n.id, summary FROM durak_lobby_names n "
        "LEFT JOIN durak_lobby l ON l.id = n.id AND l.created = n.created "
        f"WHERE (name, n.created, n.id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT {_NAMES_PAGE}"
    )
    after: tuple[Any, ...] = ("", 0, "")
    while page := store.query((sql, after)):
        for name, created, game, summary in page:
            if name not in names_in(summary):
                yield Orphan("durak_lobby_names", game, unlist_name(game, created, name))
        after = page[-1][:3]

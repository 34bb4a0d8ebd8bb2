"""A read model: the seats of each keyring, and how their games stand."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson

from durak_api.store.batch import Statement
from durak_api.store.read_models.keyring_stats import Counts
from durak_api.store.references import OF_THE_TABLE

SeatStatus: TypeAlias = Literal["waiting", "your_turn", "their_turn", "finished", "closed"]
NO_SEAT = 6  # in place of a seat, for a table that a keyring has created and does not sit at
_TABLE = "durak_keyring_seats"
_NEWEST = "ORDER BY created DESC, id DESC, seat DESC"


class SeatCursor(NamedTuple):
    """What seats are ordered by. None of it changes, which keeps a cursor stable."""

    created_ms: int
    game: str
    seat: int


class SeatQuery(NamedTuple):
    standings: Sequence[SeatStatus]
    game: str | None
    reference: str | None  # the seat's or its table's
    before: SeatCursor | None


def note_seat(
    keyring: str, cursor: SeatCursor, standing: SeatStatus, summary: dict[str, Any]
) -> Statement:
    return (
        "INSERT INTO durak_keyring_seats (created, id, seat, keyring, version, standing, summary) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id, seat) DO UPDATE SET "
        "keyring = excluded.keyring, version = excluded.version, standing = excluded.standing, "
        "summary = excluded.summary WHERE durak_keyring_seats.version <= excluded.version",
        (*cursor, keyring, summary["version"], standing, orjson.dumps(summary).decode()),
    )


def note_references(game: str, seat: int, since: int) -> Statement:
    """Copy the seat's reference and its table's, so that an index can find the seat by them."""
    given = (
        "(SELECT reference FROM durak_references given WHERE given.id = durak_keyring_seats.id "
        "AND given.keyring = durak_keyring_seats.keyring AND since = ?)"
    )
    return (
        f"UPDATE {_TABLE} SET reference = {given}, table_reference = {given} "
        "WHERE id = ? AND seat = ?",
        (None if seat == NO_SEAT else since, OF_THE_TABLE, game, seat),
    )


def note_counts(game: str, seat: int, counts: Counts) -> Statement:
    return (
        f"UPDATE {_TABLE} SET games = ?, wins = ?, rounds = ?, rounds_as_durak = ? "
        "WHERE id = ? AND seat = ?",
        (*counts, game, seat),
    )


def forget_seat(game: str, seat: int) -> Statement:
    return "DELETE FROM durak_keyring_seats WHERE id = ? AND seat = ?", (game, seat)


def seats_in(game: str, keyring: str) -> Statement:
    sql = f"SELECT seat, reference, table_reference FROM {_TABLE} WHERE id = ? AND keyring = ?"
    return f"{sql} ORDER BY seat", (game, keyring)


def seats_page(keyring: str, query: SeatQuery, limit: int) -> Statement:
    """Newest first, merged from one run of an index for each standing and kind of reference."""
    game, before, reference = query.game, query.before, query.reference
    older = "" if before is None else "AND (created, id, seat) < (?, ?, ?)"
    # The limit, which no table reaches, makes a planner find one game's seats by their key.
    seats = f"(SELECT * FROM {_TABLE} WHERE id = ? LIMIT 100) AS seats" if game else _TABLE
    named = [""] if reference is None else ["AND reference = ?", "AND table_reference = ?"]
    runs, values = [], list[object]()
    for standing, condition in product(query.standings, named):
        runs.append(
            "SELECT * FROM (SELECT created, id, seat, standing, summary, reference, "
            f"table_reference FROM {seats} WHERE keyring = ? AND standing = ? {condition} {older} "
            f"{_NEWEST} LIMIT ?) AS run"
        )
        given = (game, keyring, standing, reference, *(before or ()), limit)
        values += (value for value in given if value is not None)
    merged = (" UNION ALL " if reference is None else " UNION ").join(runs)  # it may be both
    return f"{merged} {_NEWEST} LIMIT ?", (*values, limit)

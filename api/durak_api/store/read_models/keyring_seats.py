"""A read model: the seats of each keyring, and how their games stand."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson

from durak_api.store.batch import Statement

SeatStatus: TypeAlias = Literal["waiting", "your_turn", "their_turn", "finished"]
_TABLE = "durak_keyring_seats"
_NEWEST = "ORDER BY created DESC, id DESC, seat DESC"


class SeatCursor(NamedTuple):
    """What seats are ordered by. None of it changes, which keeps a cursor stable."""

    created_ms: int
    game: str
    seat: int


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


def forget_seat(game: str, seat: int) -> Statement:
    return "DELETE FROM durak_keyring_seats WHERE id = ? AND seat = ?", (game, seat)


def seats_page(
    keyring: str,
    standings: Sequence[SeatStatus],
    game: str | None,
    before: SeatCursor | None,
    limit: int,
) -> Statement:
    """Newest first, merged from one run of the index for each standing."""
    older = "" if before is None else "AND (created, id, seat) < (?, ?, ?)"
    # The limit, which no table reaches, makes a planner find one game's seats by their key.
    seats = f"(SELECT * FROM {_TABLE} WHERE id = ? LIMIT 100) AS seats" if game else _TABLE
    run = (
        f"SELECT * FROM (SELECT created, id, seat, standing, summary FROM {seats} "
        f"WHERE keyring = ? AND standing = ? {older} {_NEWEST} LIMIT ?) AS run"
    )
    first, last = [game] if game else [], [*(before or ()), limit]
    values = [value for each in standings for value in (*first, keyring, each, *last)]
    return f"{' UNION ALL '.join([run] * len(standings))} {_NEWEST} LIMIT ?", (*values, limit)

"""A page of a keyring's seats."""

from typing import Any, get_args

import orjson

from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.store.read_models.keyring_seats import (
    NO_SEAT,
    SeatCursor,
    SeatQuery,
    SeatStatus,
    seats_page,
)
from durak_api.store.recorder import Store
from durak_api.util.times import format_time

CURSOR_PATTERN = "^[0-9]{1,15}-[0-9a-f]{32}-[0-6]$"
_STATUS = {"your_turn": "playing", "their_turn": "playing"}


def keyring_page(
    store: Store,
    clock: TurnClock,
    keyring: str,
    *,
    limit: int,
    status: str | None = None,
    your_turn: bool | None = None,
    game: str | None = None,
    reference: str | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    standings = [
        standing
        for standing in get_args(SeatStatus)
        if status in (None, _STATUS.get(standing, standing))
        and your_turn in (None, standing == "your_turn")
    ]
    before = None
    if cursor is not None:
        created, last_game, seat = cursor.split("-")
        before = SeatCursor(int(created), last_game, int(seat))
    query = SeatQuery(standings, game, reference, before)
    rows = store.query(seats_page(keyring, query, limit + 1)) if standings else []
    games = [_shown(clock, *row[2:]) for row in rows[:limit]]
    last = "-".join(map(str, rows[limit - 1][:3])) if len(rows) > limit else None
    return {"games": games, "next_cursor": last}


def reference_fields(reference: str | None, table_reference: str | None) -> dict[str, str]:
    given = {"reference": reference, "table_reference": table_reference}
    return {name: text for name, text in given.items() if text is not None}


def _shown(
    clock: TurnClock,
    seat: int,
    standing: SeatStatus,
    summary: str,
    reference: str | None,
    table_reference: str | None,
) -> dict[str, Any]:
    game = orjson.loads(summary)
    last_at, last_hash = game.pop("at"), game.pop("hash")
    seconds, deadline = game.pop("seconds", game["seconds_per_move"]), None
    if seconds and _STATUS.get(standing) == "playing":
        deadline = format_time(clock.deadline_ms(game["id"], last_at, last_hash, seconds))
    if "away" in game:
        game["away"] = seat in game["away"]
    if seat in game.pop("left", ()):
        game["left"] = True
    return {
        **game,
        "seat": None if seat == NO_SEAT else seat,
        "your_turn": standing == "your_turn",
        "deadline": deadline,
        **reference_fields(reference, table_reference),
    }

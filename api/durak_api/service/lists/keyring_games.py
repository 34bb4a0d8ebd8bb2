"""A page of a keyring's seats."""

from typing import Any, get_args

import orjson

from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.store.read_models.keyring_seats import SeatCursor, SeatStatus, seats_page
from durak_api.store.recorder import Store
from durak_api.util.times import format_time

CURSOR_PATTERN = "^[0-9]{1,15}-[0-9a-f]{32}-[0-5]$"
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
    rows = store.query(seats_page(keyring, standings, game, before, limit + 1)) if standings else []
    games = [_shown(clock, *row[2:]) for row in rows[:limit]]
    last = "-".join(map(str, rows[limit - 1][:3])) if len(rows) > limit else None
    return {"games": games, "next_cursor": last}


def _shown(clock: TurnClock, seat: int, standing: SeatStatus, summary: str) -> dict[str, Any]:
    game = orjson.loads(summary)
    last_at, last_hash, seconds = game.pop("at"), game.pop("hash"), game["seconds_per_move"]
    deadline = None
    if seconds and game["status"] == "playing":
        began_ms = clock.began_ms(game["id"], last_at, last_hash, seconds)
        deadline = format_time(began_ms + seconds * 1000)
    return {**game, "seat": seat, "your_turn": standing == "your_turn", "deadline": deadline}

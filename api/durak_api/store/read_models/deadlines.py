"""A read model: the games whose deadline the server keeps, and when to look at each."""

from typing import NamedTuple

from durak_api.store.batch import Statement


class RunningClock(NamedTuple):
    """Enough to work out a deadline without loading its game."""

    game: str
    version: int
    last_at: str  # the date and hash of the event that started the clock
    last_hash: str
    seconds: int


COLUMNS = "id, version, last_at, last_hash, seconds"
NEXT_LOOK: Statement = ("SELECT min(look_at) FROM durak_deadlines", ())
_FROM_THE_FUTURE = "look_at > ? + seconds * 1000"


def start_clock(clock: RunningClock, look_at_ms: int) -> Statement:
    """`look_at_ms` is the deadline if there is no outage, so it is never too late."""
    return (
        f"INSERT INTO durak_deadlines ({COLUMNS}, look_at) VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET version = excluded.version, last_at = excluded.last_at, "
        "last_hash = excluded.last_hash, seconds = excluded.seconds, look_at = excluded.look_at",
        (*clock, look_at_ms),
    )


def stop_clock(game: str) -> Statement:
    return "DELETE FROM durak_deadlines WHERE id = ?", (game,)


def due_before(at_ms: int, limit: int) -> Statement:
    sql = f"SELECT {COLUMNS} FROM durak_deadlines WHERE look_at < ? ORDER BY look_at LIMIT ?"
    return sql, (at_ms, limit)


def postpone(clock: RunningClock, look_at_ms: int) -> Statement:
    """It changes nothing if the game has moved on."""
    sql = "UPDATE durak_deadlines SET look_at = ? WHERE id = ? AND version = ?"
    return sql, (look_at_ms, clock.game, clock.version)


def any_started_after(at_ms: int) -> Statement:
    return f"SELECT 1 FROM durak_deadlines WHERE {_FROM_THE_FUTURE} LIMIT 1", (at_ms,)


def look_at_those_started_after(at_ms: int) -> Statement:
    return f"UPDATE durak_deadlines SET look_at = 0 WHERE {_FROM_THE_FUTURE}", (at_ms,)

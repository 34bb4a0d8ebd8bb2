"""A read model: every game's status, for the metrics and for finding idle tables.

A move does not write here. So `active_at` is only a time at which the game was still active, and
whoever finds it old must look at the game itself.
"""

from typing import Literal, TypeAlias

from durak_api.store.batch import Statement

GameStatus: TypeAlias = Literal["waiting", "playing", "finished", "closed"]
COUNTS: Statement = ("SELECT status, count(*) FROM durak_games GROUP BY status", ())


def note_status(game: str, status: GameStatus, at_ms: int) -> Statement:
    return (
        "INSERT INTO durak_games VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
        "status = excluded.status, active_at = excluded.active_at",
        (game, status, at_ms),
    )


def note_active(game: str, at_ms: int) -> Statement:
    return "UPDATE durak_games SET active_at = ? WHERE id = ?", (at_ms, game)


def maybe_idle_since(at_ms: int, limit: int) -> Statement:
    return (
        "SELECT id FROM durak_games WHERE status IN ('waiting', 'playing') AND active_at <= ? "
        "LIMIT ?",
        (at_ms, limit),
    )

"""The lobby and the list of games that wait for a bot.

Both are written in the transaction of the events that change them, so they cannot lag, and both
can be rebuilt from the log. The SQL here runs on both databases; the tables are in `migrations`.
"""

import unicodedata
from itertools import product
from typing import Any, NamedTuple, get_args

import orjson

from durak.model.state import Status
from durak_api.store.batch import Statement

LOBBY_LIFETIME_MS = 24 * 60 * 60 * 1000
BOT_TURNS: Statement = ("SELECT id, since FROM durak_bot_turns ORDER BY since", ())
OLDEST_BOT_TURN: Statement = ("SELECT min(since) FROM durak_bot_turns", ())
_NEWEST = "ORDER BY created DESC, id DESC LIMIT ?"


class LobbyQuery(NamedTuple):
    limit: int
    now_ms: int
    status: str | None = None
    preset: str | None = None
    player: str | None = None
    since_ms: int | None = None
    until_ms: int | None = None
    before: tuple[int, str] | None = None  # the creation time and id of the last game seen
    revision: int = 1  # the newest revision of the rules to show; each one adds to the query


def folded_name(name: str) -> str:
    """Equal for names that differ only in case, or in how their accents are encoded."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def list_game(
    summary: dict[str, Any], version: int, created_ms: int, revision: int
) -> list[Statement]:
    game, status, preset = summary["id"], summary["status"], summary["rules"]["preset"]
    upsert = (
        "INSERT INTO durak_lobby (id, version, created, status, preset, revision, summary) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
        "version = excluded.version, status = excluded.status, summary = excluded.summary "
        "WHERE durak_lobby.version <= excluded.version"
    )
    upsert_name = (
        "INSERT INTO durak_lobby_names (name, created, id, status, preset, revision) "
        "SELECT ?, created, id, status, preset, revision FROM durak_lobby WHERE id = ? "
        "ON CONFLICT (name, created, id) DO UPDATE SET status = excluded.status"
    )
    text = orjson.dumps(summary).decode()
    return [
        (upsert, (game, version, created_ms, status, preset, revision, text)),
        *((upsert_name, (folded_name(player["name"]), game)) for player in summary["players"]),
    ]


def unlist_game(game: str) -> Statement:
    return "DELETE FROM durak_lobby WHERE id = ?", (game,)


def unlist_name(game: str, created_ms: int, folded: str) -> Statement:
    """`folded` is a `folded_name`."""
    delete = "DELETE FROM durak_lobby_names WHERE name = ? AND created = ? AND id = ?"
    return delete, (folded, created_ms, game)


def note_bot_turn(game: str, since_ms: int | None) -> Statement:
    if since_ms is None:
        return "DELETE FROM durak_bot_turns WHERE id = ?", (game,)
    upsert = "INSERT INTO durak_bot_turns VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET since = ?"
    return upsert, (game, since_ms, since_ms)


def lobby_page(query: LobbyQuery) -> Statement:
    """Newest first. The order is by keys that never change, which keeps a cursor stable.

    A page is merged from the newest games of each status and revision. Those are next to each
    other in an index, so no game is read only to be left out.
    """
    statuses = get_args(Status) if query.status is None else [query.status]
    runs = [_newest(query, *kind) for kind in product(statuses, range(1, query.revision + 1))]
    merged = " UNION ALL ".join(f"SELECT * FROM ({sql}) AS run" for sql, _ in runs)
    summary = "SELECT summary FROM durak_lobby WHERE durak_lobby.id = page.id"
    return (
        f"SELECT created, ({summary}) FROM ({merged} {_NEWEST}) AS page "
        "ORDER BY created DESC, id DESC",
        (*(value for _, values in runs for value in values), query.limit),
    )


def _newest(query: LobbyQuery, status: str, revision: int) -> Statement:
    # One bound at each end, since an index is searched by only one and the rest would filter.
    earliest, before = query.since_ms, query.before
    if status == "waiting":
        earliest = max(earliest or 0, query.now_ms - LOBBY_LIFETIME_MS + 1)
    if query.until_ms is not None and (before is None or query.until_ms <= before[0]):
        before = (query.until_ms, "")
    filters = {
        "name = ?": None if query.player is None else folded_name(query.player),
        "revision = ?": revision,
        "status = ?": status,
        "preset = ?": query.preset,
        "created >= ?": earliest,
    }
    conditions = [sql for sql, value in filters.items() if value is not None]
    values = [value for value in filters.values() if value is not None]
    if before is not None:
        conditions.append("(created, id) < (?, ?)")
        values += before
    table = "durak_lobby" if query.player is None else "durak_lobby_names"
    sql = f"SELECT created, id FROM {table} WHERE {' AND '.join(conditions)} {_NEWEST}"
    return sql, (*values, query.limit)

"""An operator's commands, and looking for a text wherever it could be kept."""

import json

from durak_api.settings import is_postgres
from tests.support.cli import durak
from tests.support.raw_sql import READ_MODELS, sql

# How to create a game of each revision.
REVISIONS = {
    1: {},
    2: {"rules": {"preset": "classic"}},
    3: {"seconds_per_move": 600, "on_timeout": "lose"},
}
SECONDS = 10  # less than a stream's heartbeat, so that only being woken is soon enough


def moderate(db, *arguments, exit_code=0):
    result = durak("moderate", *arguments, "--db", db)
    assert result.exit_code == exit_code, result.output
    return result.output


def decisions(db, *game):
    return [json.loads(line) for line in moderate(db, "log", *game, "--json").splitlines()]


def erase(table, seat, headers=None, **query):
    url = f"{table.url}/players/{seat}/name"
    return table.http.delete(url, params=query, headers=headers or table.auth(seat))


def names_in(game):
    return [player["name"] for player in game["players"]]


def lobby(http, **query):
    return http.get("/v1/games", params={"revision": 3, **query}).json()["games"]


def every_row(db):
    """As text, from whichever tables the database has."""
    catalogue = (
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        if is_postgres(db)
        else "SELECT name FROM sqlite_master WHERE type = 'table'"
    )
    rows = [row for (table,) in sql(db, catalogue) for row in sql(db, f"SELECT * FROM {table}")]
    values = (value for row in rows for value in row)
    return "\n".join(v.decode() if isinstance(v, bytes) else str(v) for v in values)


def require_clean_audit(db):
    """What each append and decision wrote is what a rebuild would write."""
    result = durak("audit", "--db", db)
    assert result.exit_code == 0, result.output


def rebuild_from_nothing(db):
    for table in READ_MODELS:
        sql(db, f"DELETE FROM {table}")
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    require_clean_audit(db)

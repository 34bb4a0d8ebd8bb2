"""The database as its administrator reaches it, around the product."""

import sqlite3
from contextlib import closing

import psycopg

from durak_api.settings import is_postgres
from durak_api.store.migrations import STORE_FORMAT

ERRORS = (sqlite3.Error, psycopg.Error)
READ_MODELS = [
    f"durak_{name}"
    for name in (
        "lobby",
        "lobby_names",
        "bot_turns",
        "keyring_seats",
        "feeds",
        "deadlines",
        "keyring_stats",
        "games",
    )
]


def connect(db):
    if is_postgres(db):
        return closing(psycopg.connect(db, autocommit=True))
    connection = sqlite3.connect(db, isolation_level=None, timeout=10)
    connection.create_function("durak_server_format", 0, lambda: str(STORE_FORMAT))
    return closing(connection)


def sql(db, statement, *values):
    with connect(db) as connection:
        text = statement.replace("?", "%s") if is_postgres(db) else statement
        cursor = connection.execute(text, values)
        return cursor.fetchall() if cursor.description else None


def damage(db, game, version, change):
    """Rewrite one stored event, or delete it if `change` returns `None`."""
    if is_postgres(db):
        sql(db, "DROP TRIGGER IF EXISTS durak_append_only ON stored_events")
    else:
        sql(db, "DROP TRIGGER IF EXISTS durak_no_update")
        sql(db, "DROP TRIGGER IF EXISTS durak_no_delete")
    where = "WHERE originator_id = ? AND originator_version = ?"
    [(state,)] = sql(db, f"SELECT state FROM stored_events {where}", game, version)
    changed = change(bytes(state))
    assert changed != bytes(state)
    if changed is None:
        sql(db, f"DELETE FROM stored_events {where}", game, version)
    else:
        sql(db, f"UPDATE stored_events SET state = ? {where}", changed, game, version)

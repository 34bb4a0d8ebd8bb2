"""Bringing an older store to this release's format."""

import sqlite3
from contextlib import closing

import psycopg
import pytest

from durak_api.application.events import DurakEvent
from durak_api.settings import SetupError, is_postgres
from durak_api.store import migrations, open_store
from durak_api.store.errors import StoreUnavailable
from durak_api.store.migrations import STORE_FORMAT
from tests.fixtures.make import SIGNING_KEY
from tests.support.api import Api
from tests.support.cli import durak
from tests.support.raw_sql import ERRORS, sql
from tests.support.released_stores import FORMAT_1, restore, stored_events
from tests.support.saving import read, save
from tests.support.together import together


@pytest.fixture
def old_db(db, request):
    restore(FORMAT_1, db, request)
    return db


def format_of(db):
    [(value,)] = sql(db, "SELECT value FROM durak_meta WHERE name = 'format'")
    return int(value)


def test_servers_that_start_together_migrate_once_and_change_no_event(old_db):
    before = stored_events(old_db)
    together(*[lambda: open_store(old_db).close()] * 4)
    assert (format_of(old_db), stored_events(old_db)) == (STORE_FORMAT, before)
    with open_store(old_db) as store:
        save(store, [DurakEvent("new", 1, "x", {})])
    assert stored_events(old_db)[:-1] == before


def test_servers_that_start_together_set_up_one_store(db):
    together(*[lambda: open_store(db).close()] * 4)
    assert format_of(db) == STORE_FORMAT


def test_a_migration_that_fails_halfway_changes_nothing(old_db):
    names = sql(old_db, "SELECT * FROM durak_lobby_names ORDER BY 1, 2")
    sql(old_db, "CREATE TABLE durak_lobby_names_by_preset (in_the_way INTEGER)")
    with pytest.raises(SetupError, match="durak_lobby_names_by_preset"):
        open_store(old_db)
    assert format_of(old_db) == 1
    assert sql(old_db, "SELECT * FROM durak_lobby_names ORDER BY 1, 2") == names
    sql(old_db, "DROP TABLE durak_lobby_names_by_preset")
    assert durak("store", "migrate", "--db", old_db).exit_code == 0
    assert format_of(old_db) == STORE_FORMAT


def test_a_further_format_needs_only_its_step(old_db, monkeypatch):
    def add_table(session):
        session.run("CREATE TABLE durak_next AS SELECT revision FROM durak_lobby")

    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, add_table))
    open_store(old_db).close()
    assert format_of(old_db) == STORE_FORMAT + 1
    assert sql(old_db, "SELECT * FROM durak_next") == [(1,), (1,)]


def test_commands_that_only_read_take_an_older_format_as_it_is(old_db, tmp_path):
    assert "Checked 6 games" in durak("audit", "--db", old_db).output
    export = durak("export", "--db", old_db, env={"DURAK_SIGNING_KEY": SIGNING_KEY})
    assert export.stdout == (FORMAT_1 / "records.jsonl").read_text()
    assert durak("store", "copy", old_db, tmp_path / "copy.db").exit_code == 0
    assert (format_of(old_db), format_of(str(tmp_path / "copy.db"))) == (1, STORE_FORMAT)


@pytest.mark.parametrize("read_only", [False, True])
def test_a_store_from_a_newer_release_is_left_alone(db, read_only):
    open_store(db).close()
    sql(db, "UPDATE durak_meta SET value = '99' WHERE name = 'format'")
    with pytest.raises(SetupError, match=f"format is 99, not {STORE_FORMAT}: upgrade"):
        open_store(db, read_only=read_only)


def test_a_released_server_that_still_runs_cannot_write_after_the_migration(old_db):
    append = "INSERT INTO stored_events VALUES ('old', {}, 'durak:x', NULL)"
    if is_postgres(old_db):
        released = psycopg.connect(old_db, autocommit=True)
        append = f"LOCK TABLE stored_events IN EXCLUSIVE MODE; {append}"
    else:
        released = sqlite3.connect(old_db, isolation_level=None)
    with closing(released):
        released.execute(append.format(1))
        open_store(old_db).close()
        with pytest.raises(ERRORS, match="format"):
            released.execute(append.format(2))
    assert sql(old_db, "SELECT count(*) FROM stored_events WHERE originator_id = 'old'") == [(1,)]


def test_this_release_stops_writing_once_a_later_one_has_migrated(db):
    with open_store(db) as store:
        sql(db, "UPDATE durak_meta SET value = '99' WHERE name = 'format'")
        with pytest.raises(StoreUnavailable, match="upgrade it"):
            save(store, [DurakEvent("a", 1, "x", {})])
        assert read(store, "a") == []


def test_the_migrated_lobby_finds_old_names_in_either_encoding_and_by_status(old_db, tmp_path):
    sql(old_db, "UPDATE durak_lobby SET summary = replace(summary, 'South', ?)", "Zoe\u0308")
    sql(old_db, "UPDATE durak_lobby_names SET name = ? WHERE name = 'south'", "zoe\u0308")
    with Api(old_db, tmp_path) as api:

        def count(**query):
            return len(api.get("/v1/games", params=query).json()["games"])

        assert count(player="Zo\u00eb") == count(player="Zoe\u0308", status="finished") == 1
        assert count(player="steady", status="playing", preset="basic") == 1
        assert count(player="steady", status="finished") == 0

"""What a PostgreSQL administrator does, and what the store makes of it."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest

from durak_api.application.events import DurakEvent
from durak_api.settings import SetupError, is_postgres
from durak_api.store import open_for, open_store
from durak_api.store.bookmark import Bookmark
from durak_api.store.errors import StoreUnavailable
from durak_api.store.purpose import Purpose
from scripts.generate import ROOT
from scripts.harness.server import free_port
from tests.support.api import Api
from tests.support.cli import durak
from tests.support.raw_sql import connect, sql
from tests.support.released_stores import FORMAT_1, restore
from tests.support.saving import read, save
from tests.support.together import eventually

EVENT = DurakEvent("a", 1, "x", {})

OPERATIONS = ROOT / "docs/operations.md"


def with_an_event(db):
    with open_store(db) as store:
        save(store, [EVENT])


def in_schema(db, schema):
    return f"{db}?options=-csearch_path%3D%22{schema.replace('%', '%25')}%22"


def test_a_schema_named_after_the_role_does_not_hide_the_store(postgres_db):
    with open_store(postgres_db) as running:
        sql(postgres_db, "CREATE SCHEMA durak")
        save(running, [EVENT])
    with open_store(postgres_db) as restarted:
        assert read(restarted, "a") == [EVENT]
    assert sql(postgres_db, "SELECT * FROM pg_tables WHERE schemaname = 'durak'") == []


def test_a_store_off_the_search_path_is_named_and_not_replaced_by_an_empty_one(postgres_db):
    with_an_event(postgres_db)
    sql(postgres_db, "ALTER SCHEMA public RENAME TO games")
    sql(postgres_db, "CREATE SCHEMA public")
    with pytest.raises(SetupError, match="in schema games, off the search path"):
        open_store(postgres_db)
    with open_store(in_schema(postgres_db, "games")) as found:
        save(found, [DurakEvent("a", 2, "x", {})])
    with open_store(in_schema(postgres_db, "public")) as second:
        assert read(second, "a") == []


@pytest.mark.parametrize("schema", ["Durak", "my-app", "50%s?"])
def test_a_schema_may_have_any_name(postgres_db, tmp_path, schema):
    with connect(postgres_db) as connection:
        connection.execute(f'CREATE SCHEMA "{schema}"')
    db = in_schema(postgres_db, schema)
    with Api(db, tmp_path) as api:
        api.table(visibility="public").play(3)
        assert len(api.get("/v1/games").json()["games"]) == 1
    assert "Copied 1 game" in durak("store", "copy", db, tmp_path / "copy.db").output
    where = "SELECT schemaname FROM pg_tables WHERE tablename = 'stored_events'"
    assert sql(postgres_db, where) == [(schema,)]


def test_a_schema_that_does_not_exist_is_refused(postgres_db):
    with pytest.raises(SetupError, match="no schema on its search path"):
        open_store(in_schema(postgres_db, "typo"))


def test_another_programs_event_store_is_left_as_it_was(db):
    sql(db, "CREATE TABLE stored_events (originator_id TEXT, originator_version INTEGER)")
    with pytest.raises(SetupError, match="another program's"):
        open_store(db)
    if is_postgres(db):
        assert sql(db, "SELECT count(*) FROM pg_trigger") == [(0,)]
        assert sql(db, "SELECT to_regclass('durak_meta')") == [(None,)]
    else:
        assert sql(db, "SELECT name FROM sqlite_master") == [("stored_events",)]
        assert sql(db, "PRAGMA journal_mode") == [("delete",)]


def test_commits_stay_synced_after_a_reload_turns_that_off(postgres_db, cluster):
    with open_store(postgres_db) as store, connect(postgres_db) as admin:
        admin.execute(
            "CREATE TABLE seen (setting text);"
            "CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            "INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;"
            "CREATE CONSTRAINT TRIGGER see AFTER INSERT ON stored_events INITIALLY DEFERRED "
            "FOR EACH ROW EXECUTE FUNCTION see()"
        )
        try:
            for version, setting in enumerate(["on", "off", "remote_apply"], 1):
                cluster.configure(synchronous_commit=setting)
                save(store, [DurakEvent("a", version, "x", {})])
        finally:
            cluster.configure(synchronous_commit="on")
    assert sql(postgres_db, "SELECT * FROM seen") == [("on",), ("on",), ("remote_apply",)]


def test_appends_go_on_while_vacuum_holds_its_lock(postgres_db):
    with open_store(postgres_db) as store, psycopg.connect(postgres_db) as vacuum:
        vacuum.execute("LOCK TABLE stored_events IN SHARE UPDATE EXCLUSIVE MODE")
        save(store, [EVENT])
        store.check_ready()
        assert read(store, "a") == [EVENT]


def test_a_follower_misses_nothing_while_several_servers_commit_slowly(postgres_db):
    def write(name):
        with open_store(postgres_db) as store:
            for version in range(1, 21):
                eventually(partial(written, store, DurakEvent(name, version, "x", {})))

    def written(store, row):
        try:
            save(store, [row])
        except StoreUnavailable:
            return row in read(store, row.originator_id)
        return True

    with open_store(postgres_db) as follower, connect(postgres_db) as admin:
        admin.execute(  # one writer dawdles between drawing a position and committing
            "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN PERFORM pg_sleep(0.02); RETURN NULL; END $$;"
            "CREATE TRIGGER dawdle AFTER INSERT ON stored_events FOR EACH ROW "
            "WHEN (NEW.originator_id = 'a') EXECUTE FUNCTION dawdle()"
        )
        seen = [(Bookmark(), "", 0)]

        def follow_to_the_end():
            done = all(writer.done() for writer in writers)
            seen.extend(follower.changes(seen[-1][0]))
            return done

        with ThreadPoolExecutor(3) as threads:
            writers = [threads.submit(write, name) for name in "abc"]
            eventually(follow_to_the_end, seconds=60)
    assert sorted(change[1:] for change in seen[1:]) == [
        (name, version) for name in "abc" for version in range(1, 21)
    ]


def test_a_role_with_only_select_and_insert_on_the_log_serves_once_its_owner_has_migrated(
    postgres_db, tmp_path, request
):
    restore(FORMAT_1, postgres_db, request)
    for statement in (
        "CREATE ROLE referee LOGIN",
        "GRANT SELECT, INSERT ON stored_events TO referee",
        "GRANT SELECT, INSERT, UPDATE, DELETE "
        "ON durak_meta, durak_lobby, durak_lobby_names, durak_bot_turns TO referee",
    ):
        sql(postgres_db, statement)
    limited = postgres_db.replace("durak@", "referee@")
    with pytest.raises(SetupError, match="durak store migrate"):
        open_store(limited)
    assert durak("store", "migrate", "--db", postgres_db).exit_code == 0
    [documented] = re.findall(r"```sql\n(GRANT .*?)```", OPERATIONS.read_text("utf-8"), re.DOTALL)
    for statement in filter(str.strip, documented.split(";")):
        sql(postgres_db, statement)
    with Api(limited, tmp_path) as api:
        api.table(visibility="public").play(3)
        assert api.get("/readyz").status_code == 200


def test_a_latin1_database_is_refused_but_its_games_can_be_copied_out(cluster, tmp_path, request):
    latin1 = cluster.new_database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(SetupError, match="encoding is LATIN1"):
        open_store(latin1)
    dump = str(cluster.folder / "latin1.pgdump")
    (cluster.folder / "latin1.pgdump").write_bytes((FORMAT_1 / "store.pgdump").read_bytes())
    cluster.run("pg_restore", "-d", latin1, "-t", "stored_events", "-t", "durak_meta", dump)
    assert "Copied 6 games" in durak("store", "copy", latin1, tmp_path / "out.db").output


def test_any_name_is_stored_in_sql_ascii_and_whatever_encoding_the_url_asks_for(cluster, tmp_path):
    db = cluster.new_database("ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0")
    with Api(db + "?client_encoding=LATIN1", tmp_path) as api:
        api.create(visibility="public").join("Зоя")
        [game] = api.get("/v1/games", params={"player": "зоя"}).json()["games"]
        assert game["players"][0]["name"] == "Зоя"


def test_a_commit_that_its_standby_has_not_confirmed_is_neither_acknowledged_nor_shown(
    postgres_db, cluster
):
    with open_store(postgres_db) as store, cluster.missing_standby():
        with pytest.raises(StoreUnavailable, match="no answer"):
            save(store, [EVENT])
        with pytest.raises(StoreUnavailable, match="lock timeout"):  # not a conflict with itself
            save(store, [EVENT])
        assert eventually(lambda: store.query(("SELECT count(*) FROM stored_events", ()))) == [(0,)]


def test_a_commit_whose_wait_for_the_standby_is_cancelled_is_not_acknowledged(postgres_db, cluster):
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    with open_for(Purpose.RECEIVE_COPY, postgres_db) as store, ThreadPoolExecutor() as threads:
        with cluster.missing_standby():
            append = threads.submit(save, store, [EVENT])
            eventually(lambda: cluster.sql(f"{cancel} AND query LIKE '%durak_append%'"))
        with pytest.raises(StoreUnavailable, match="did not confirm"):
            append.result()


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://me:hun/ter2@127.0.0.1:{port}/x",
        "postgresql://me:hun@ter2@127.0.0.1:{port}/x",
        "postgresql://me:x@127.0.0.1:{port}/hunter2@127.0.0.1/x",
        "postgresql://127.0.0.1:{port}/hunter2@127.0.0.1/x",
        "postgresql://me:hun%ter2@127.0.0.1:{port}/x",
        "postgresql://me:hun?ter2/@127.0.0.1:{port}/x",
        "postgresql:/me:hunter2@127.0.0.1/x",
        "Postgresql://me:hunter2@127.0.0.1/x",
        "me:hunter2@127.0.0.1/x",
    ],
)
def test_no_part_of_a_badly_escaped_password_is_printed(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in (["audit"], ["keys", "show"], ["store", "migrate"]):
        result = durak(*command, "--db", location.format(port=free_port()))
        assert result.exit_code and result.output.startswith("Error: ")
        assert "hun" not in result.output and "ter2" not in result.output

"""A running server whose store is failed over, restored or replaced."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import pytest

from durak_api import verify
from durak_api.service.live.follower import Follower
from durak_api.store.errors import Diverged
from durak_api.store.sqlite.store import SQLiteStore
from tests.support.api import KNOWN_DEAL, Api, Http, on_one_store, problem
from tests.support.cli import durak
from tests.support.raw_sql import damage
from tests.support.streams import messages, open_streams
from tests.support.together import eventually


def lose(db, table, after):
    """Take a game's events after a version out of the store, behind the servers' backs."""
    for version in range(table.view()["version"], after, -1):
        damage(db, table.id, version, lambda state: None)


def cards_played(events):
    return [event["data"]["card"] for event in events if event["type"] in ("attacked", "defended")]


@pytest.fixture
def unwarned(start_api, monkeypatch):
    """A server whose follower sees nothing, so that each request must notice for itself."""
    monkeypatch.setattr(Follower, "_catch_up", lambda follower: None)
    return start_api


@pytest.fixture
def table(unwarned):
    table = unwarned().table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C")
    table.act(1, "defend 7C")
    return table


def test_a_move_that_is_legal_only_in_the_lost_history_is_refused(table, db, caplog):
    lose(db, table, after=7)
    problem(table.post(0, "end_attack"), 409, "rule_violation")
    assert table.view()["version"] == 7 and "dropping the cache" in caplog.text
    assert table.id not in caplog.text


@pytest.mark.parametrize("key", [None, "k"])
def test_a_move_that_is_legal_only_in_the_true_history_is_made(table, db, key):
    lose(db, table, after=7)
    assert table.act(0, "attack 6C", key=key, expected_version=7)["game"]["version"] == 8
    assert verify(table.read("/record")).valid


def test_a_move_continues_the_store_when_that_differs_at_the_same_version(table, db, unwarned):
    lose(db, table, after=7)
    elsewhere = table.through(unwarned())
    elsewhere.act(0, "attack 8C")
    elsewhere.act(1, "defend 9C")
    ended = table.act(0, "end_attack")["events"]
    assert ended[1]["data"]["cards"] == ["8C", "9C"]
    assert durak("audit", "--db", db).exit_code == 0


@pytest.mark.parametrize("path", ["", "/events", "/record", "/receipt"])
@pytest.mark.parametrize("replayed", [0, 2, 3], ids=["behind", "different", "ahead"])
@on_one_store
def test_a_read_shows_only_what_the_store_has(table, db, unwarned, path, replayed):
    lose(db, table, after=7)
    elsewhere = table.through(unwarned())
    for seat, action in [(0, "attack 8C"), (1, "defend 9C"), (0, "end_attack")][:replayed]:
        elsewhere.act(seat, action)
    assert table.read(path) == elsewhere.read(path)


@on_one_store
def test_a_token_whose_join_was_lost_cannot_act_or_watch_for_the_seats_new_holder(unwarned, db):
    table = unwarned().table(deals=KNOWN_DEAL)
    lost_token = table.auth(1)
    with table.http.stream("GET", f"{table.url}/stream", headers=lost_token) as live:
        stream = messages(live)
        assert len(list(islice(stream, 7))) == 7
        lose(db, table, after=2)
        table.through(unwarned()).join("Newcomer")
        resign = {"type": "resign"}
        reply = table.http.post(f"{table.url}/actions", json=resign, headers=lost_token)
        problem(reply, 401, "unauthorized")
        assert list(stream) == []


@on_one_store
def test_a_game_that_was_lost_whole_is_not_found(table, db):
    lose(db, table, after=0)
    problem(table.post(0, "end_attack"), 404, "game_not_found")
    problem(table.get(), 404, "game_not_found")


@on_one_store
def test_a_long_record_breaks_off_rather_than_mix_two_histories(unwarned, db):
    table = unwarned().table(rules={"points_to_win": 25})
    version = table.play(20)["version"]
    history = table.http.service.cache.get(table.id, fresh=True).history.keeping(1)
    lose(db, table, after=version - 1)
    with pytest.raises(Diverged):
        list(history.record(table.http.service.signer))


@on_one_store
def test_a_client_that_has_seen_more_than_the_store_has_is_not_left_waiting(api):
    table = api.table()
    assert table.read("/events", after=9, wait=60) == {"events": [], "version": 7}
    table.act(0, "resign")
    resumed = api.get(f"{table.url}/stream", headers={"Last-Event-ID": "99"})
    assert list(messages(resumed)) == table.events()


def loses_two_moves_and_recovers(server, back_up, restore):
    """Two tables are followed. One makes two moves between the backup and the restore."""
    with Http(server.url) as http, ThreadPoolExecutor(1) as threads:
        table, quiet = (http.table(deals=KNOWN_DEAL) for _ in range(2))
        with (
            http.stream("GET", f"{table.url}/stream") as live,
            http.stream("GET", f"{quiet.url}/stream?after=7") as quiet_live,
        ):
            stream = messages(live)
            back_up()
            table.act(0, "attack 6C")
            table.act(1, "defend 7C")
            assert cards_played(islice(stream, 9)) == ["6C", "7C"]
            poll = threads.submit(table.read, "/events", after=9, wait=60)
            eventually(lambda: open_streams(http) == 3)

            restore()
            assert poll.result(30) == {"events": [], "version": 7}
            problem(table.post(0, "end_attack"), 409, "rule_violation")
            table.act(0, "attack 8C")
            assert list(islice(stream, 8)) == table.events()
            [attack] = quiet.act(0, "attack 6C")["events"]
            assert next(messages(quiet_live)) == attack
    assert "dropping the cache" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()
    server.kill()
    with Http(server.start().url) as restarted:
        assert cards_played(table.through(restarted).events()) == ["8C"]
    assert durak("audit", "--db", server.db).exit_code == 0


def test_a_failover_to_a_replica_that_is_two_events_behind(cluster, start_server):
    with cluster.sibling() as primary, primary.replica() as replica:
        server = start_server(primary.new_database())
        loses_two_moves_and_recovers(server, replica.fall_behind, replica.take_over)
        server.kill()


@pytest.mark.slow
def test_an_sqlite_file_that_is_replaced_by_its_backup(sqlite_db, start_server, tmp_path):
    backup = tmp_path / "backup.db"

    def back_up():
        assert durak("store", "copy", sqlite_db, backup).exit_code == 0

    server = start_server(sqlite_db)
    loses_two_moves_and_recovers(server, back_up, lambda: backup.replace(sqlite_db))


def test_a_stream_starts_again_if_the_file_is_replaced_before_the_follower_saw_its_moves(
    sqlite_db, tmp_path, monkeypatch
):
    restored, await_change = threading.Event(), SQLiteStore.await_change

    def held_back(store):
        restored.wait(30)
        return await_change(store)

    monkeypatch.setattr(SQLiteStore, "await_change", held_back)
    backup = tmp_path / "backup.db"
    with Api(sqlite_db, tmp_path) as api:
        table = api.table(deals=KNOWN_DEAL)
        assert durak("store", "copy", sqlite_db, backup).exit_code == 0
        table.act(0, "attack 6C")
        with api.stream("GET", f"{table.url}/stream") as live:
            stream = messages(live)
            assert cards_played(islice(stream, 8)) == ["6C"]
            game = api.service.cache.find(table.id)
            backup.replace(sqlite_db)
            restored.set()
            eventually(lambda: game.lost)  # before any request could notice
            assert [event["version"] for event in islice(stream, 7)] == [1, 2, 3, 4, 5, 6, 7]


def test_a_restored_store_gets_the_servers_key_and_its_bots_play_on(sqlite_db, tmp_path):
    with Api(sqlite_db, tmp_path, key_file=str(tmp_path / "old.key")) as earlier:
        table = earlier.create(deals=[{**KNOWN_DEAL[0], "dealer": 0}])
        table.join("Person")
    with closing(sqlite3.connect(":memory:")) as backup:
        with closing(sqlite3.connect(sqlite_db)) as live:
            live.backup(backup)
        with Api(sqlite_db, tmp_path) as api:
            table = table.through(api)
            table.join(bot="steady")
            eventually(lambda: table.view()["version"] == 8)
            with closing(sqlite3.connect(sqlite_db, timeout=30)) as live:
                backup.backup(live)
            assert table.join(bot="random")["seat"] == 1
            assert table.events(after=7, wait=30)[0]["type"] == "attacked"
            eventually(lambda: api.get("/v1/keys").json()["keys"][-1]["current"])

"""Readers see the old lists or the new, whole, and the audit notices any that are wrong."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import KNOWN_DEAL
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.hosting import free, hosted, join_with, keyring, whole_feed
from tests.support.raw_sql import READ_MODELS, sql
from tests.support.released_stores import FORMAT_1, restore
from tests.support.signals import interrupted
from tests.support.sizes import sized


@pytest.fixture
def club(api):
    """A keyring with a seat at three public tables: one playing, one ended and one waiting."""
    ring = keyring(api)
    playing, ended = (api.create(visibility="public", deals=KNOWN_DEAL) for _ in range(2))
    for table in (playing, ended):
        join_with(ring, table)
        table.join("Rival")
    ended.act(0, "resign")
    waiting = hosted(api, visibility="public")
    join_with(ring, waiting, "Gone")
    free(waiting, 0, ring)
    join_with(ring, waiting)
    return ring, playing, waiting


def lists(api, ring):
    return [
        api.get("/v1/games?revision=2").json(),
        *(api.get(f"/v1/games?revision=2&player={n}").json() for n in ("backend", "gone", "rival")),
        api.get("/v1/keyring/games", headers=ring).json(),
        whole_feed(api),
        whole_feed(api, ring),
    ]


def rows(db):
    return {table: sorted(sql(db, f"SELECT * FROM {table}")) for table in READ_MODELS}


def audit(db):
    result = durak("audit", "--db", db, "--json")
    *faults, summary = map(json.loads, result.output.splitlines())
    assert summary["invalid"] == 0 and summary["mislisted"] == len(faults)
    assert result.exit_code == (1 if faults else 0)
    assert {fault["failure"]["check"] for fault in faults} <= {"read_models"}
    return [(fault["game"], fault["failure"]["detail"]) for fault in faults]


def rebuild(db):
    result = durak("store", "rebuild", "--db", db)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_audit_notices_each_kind_of_wrong_row_and_a_rebuild_mends_it(api, db, club):
    ring, playing, waiting = club
    right, nowhere = lists(api, ring), "f" * 32
    assert audit(db) == [] and "0 games needed mending" in rebuild(db)
    renamed = "replace(summary, 'Rival', 'Gone')"
    for named, game, change in [
        ("lobby", playing.id, "DELETE FROM durak_lobby WHERE id = ?"),
        ("lobby", playing.id, "UPDATE durak_lobby SET status = 'waiting' WHERE id = ?"),
        ("lobby", playing.id, "UPDATE durak_lobby SET summary = 'x' WHERE id = ?"),
        ("lobby", playing.id, f"UPDATE durak_lobby SET summary = {renamed} WHERE id = ?"),
        ("lobby_names", playing.id, "DELETE FROM durak_lobby_names WHERE id = ?"),
        ("lobby_names", playing.id, "UPDATE durak_lobby_names SET revision = 7 WHERE id = ?"),
        ("lobby_names", waiting.id, "UPDATE durak_lobby_names SET name = 'gone' WHERE id = ?"),
        ("bot_turns", playing.id, "INSERT INTO durak_bot_turns VALUES (?, 1)"),
        ("keyring_lists", playing.id, "DELETE FROM durak_keyring_seats WHERE id = ?"),
        ("keyring_lists", waiting.id, "UPDATE durak_keyring_seats SET seat = 2 WHERE id = ?"),
        ("feeds", playing.id, "DELETE FROM durak_feeds WHERE place = 6 AND length(?) > 0"),
        ("durak_feeds", None, "INSERT INTO durak_feeds VALUES (?, 1, 0, NULL)"),
        ("durak_feeds", None, "INSERT INTO durak_feeds VALUES (?, 9999, 0, NULL)"),
        ("durak_lobby", None, "INSERT INTO durak_lobby VALUES (?, 1, 1, 'finished', '', '{}', 1)"),
    ]:
        sql(db, change, game or nowhere)
        faults = audit(db)
        assert {each for each, _ in faults} == {game} and named in faults[0][1], change
        rebuild(db)
        assert audit(db) == [] and lists(api, ring) == right, change


def test_the_audit_says_in_words_what_to_do(api, db, club):
    sql(db, "DELETE FROM durak_keyring_seats")
    result = durak("audit", "--db", db)
    assert result.exit_code == 1 and result.output.count("MISLISTED  game") == 3
    assert "none invalid" in result.output and "run `durak store rebuild`" in result.output


@pytest.mark.parametrize(
    ("number", "function", "call"),
    [
        (signal.SIGINT, "load_history", 2),
        (signal.SIGKILL, "load_history", 2),
        (signal.SIGKILL, "alive_at_least", 1),
    ],
    ids=["Ctrl-C", "killed while reading", "killed while writing"],
)
def test_an_interrupted_rebuild_changes_nothing(api, db, club, number, function, call):
    for _ in range(20):  # so that some repairs have reached the database by then
        api.create(visibility="public")
    sql(db, "UPDATE durak_lobby SET status = 'finished'")
    before = rows(db)
    interrupted(number, function, "store", "rebuild", "--db", db, call=call)
    assert rows(db) == before


def test_what_is_played_during_a_rebuild_is_not_undone_by_it(api, db, club, monkeypatch):
    ring, playing, waiting = club
    sql(db, "UPDATE durak_keyring_seats SET standing = 'finished'")
    sql(db, "DELETE FROM durak_lobby_names")
    store_class = type(api.service.store)
    game_ids, seen = store_class.game_ids, []

    def then_play(store):
        for game in game_ids(store):
            yield game
            seen.append(len(api.get("/v1/games?revision=2").json()["games"]))
        assert free(waiting, 0, ring).status_code == 200
        playing.act(0, "attack 6C")

    with monkeypatch.context() as patched:
        patched.setattr(store_class, "game_ids", then_play)
        rebuild(db)
    assert seen == [3, 3, 3]
    listed = api.get("/v1/keyring/games", headers=ring).json()["games"]
    assert sorted((game["status"], game["version"]) for game in listed) == [
        ("finished", 10),
        ("playing", 8),
    ]
    assert len(api.get("/v1/games?revision=2&player=backend").json()["games"]) == 2
    assert audit(db) == []


@pytest.mark.bulk
def test_beside_busy_tables_a_rebuild_mends_them_and_the_audit_raises_no_false_alarm(api, db):
    ring, tables = keyring(api), [api.create(visibility="public") for _ in range(3)]
    for table in tables:
        join_with(ring, table)
        table.join("Rival")
    sql(db, "DELETE FROM durak_feeds")
    with ThreadPoolExecutor() as threads:
        playing = [threads.submit(table.play, sized(20, full=60)) for table in tables]
        rebuild(db)
        for _ in as_long_as(lambda: not all(each.done() for each in playing)):
            assert audit(db) == []
    assert len(whole_feed(api)) == sum(each.result()["version"] for each in playing)
    assert audit(db) == []


def test_a_released_store_passes_the_audit_before_and_after_its_migration(db, request):
    restore(FORMAT_1, db, request)
    assert audit(db) == []
    assert durak("store", "migrate", "--db", db).exit_code == 0
    assert audit(db) == []

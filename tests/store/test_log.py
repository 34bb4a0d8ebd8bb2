from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from durak_api.application.events import DurakEvent
from durak_api.settings import is_postgres
from durak_api.store import open_store
from durak_api.store.batch import Head
from durak_api.store.errors import Conflict, Diverged, Rejected
from tests.support.api import KNOWN_DEAL, problem
from tests.support.raw_sql import ERRORS, sql
from tests.support.saving import read, save
from tests.support.together import eventually, together


def test_the_database_itself_refuses_to_change_the_log(api, db):
    api.table()
    before = sql(db, "SELECT * FROM stored_events")
    wipe = (
        "TRUNCATE stored_events"
        if is_postgres(db)
        else "REPLACE INTO stored_events SELECT * FROM stored_events"
    )
    for statement in ("UPDATE stored_events SET topic = 'x'", "DELETE FROM stored_events", wipe):
        with pytest.raises(ERRORS, match="append-only"):
            sql(db, statement)
    assert sql(db, "SELECT * FROM stored_events") == before


def test_topics_are_fixed_and_tokens_and_keys_are_stored_only_hashed(api, db):
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C", key="my-own-key")
    rows = sql(db, "SELECT originator_id, topic, state FROM stored_events")
    topics = [topic for stream, topic, _ in rows if stream == table.id]
    assert sorted(topics) == sorted(f"durak:{event['type']}" for event in table.events())
    assert not any(secret in repr(rows) for secret in (*table.tokens.values(), "my-own-key"))


def test_every_commit_to_a_file_is_synced_to_disk(sqlite_db):
    with open_store(sqlite_db) as store:
        assert store.query(("PRAGMA synchronous", ())) == [(2,)]


def test_an_append_is_all_or_nothing(db):
    with open_store(db) as store:
        save(store, [DurakEvent("a", 1, "x", {})])
        note = ("INSERT INTO durak_bot_turns VALUES ('b', 0)", ())
        with pytest.raises(Conflict):
            save(
                store, [DurakEvent("b", 1, "x", {}), DurakEvent("a", 1, "y", {})], statements=[note]
            )
        assert (read(store, "b"), store.query(("SELECT * FROM durak_bot_turns", ()))) == ([], [])


def in_one_batch(store, appends):
    """The error of each append, or `None`, when all wait for the same transaction."""
    commits = store._commits
    with ThreadPoolExecutor(len(appends)) as threads:
        with commits._writing:
            results = []
            for append in appends:
                results.append(threads.submit(append))
                eventually(lambda: len(commits._waiting) == len(results))
        return [result.exception() for result in results]


def test_appends_that_arrive_together_share_one_transaction(postgres_db):
    with open_store(postgres_db) as store:
        appends = [partial(save, store, [DurakEvent(name, 1, "x", {})]) for name in "abcd"]
        assert in_one_batch(store, appends) == [None] * 4
    counts = "SELECT count(*), count(DISTINCT xmin::text) FROM stored_events"
    assert sql(postgres_db, counts) == [(4, 1)]


@pytest.mark.parametrize(
    ("stream", "more", "error"),
    [
        ("a", {}, Conflict),
        ("z", {"continues": Head("z", 7, "gone")}, Diverged),
        ("z", {"statements": [("INSERT INTO durak_bot_turns VALUES ('z', NULL)", ())]}, Rejected),
        ("z", {"statements": [("INSERT INTO durak_meta VALUES ('format', '')", ())]}, Rejected),
        ("z", {"statements": [("DELETE FROM durak_meta WHERE name = ?", ("\ud800",))]}, ValueError),
    ],
    ids=["lost race", "lost head", "broken constraint", "taken key", "unencodable text"],
)
def test_one_bad_append_fails_neither_its_batch_nor_the_readiness_check(db, stream, more, error):
    with open_store(db) as store:
        appends = [partial(save, store, [DurakEvent(name, 1, "x", {})]) for name in "abcdefg"]
        bad = partial(save, store, [DurakEvent(stream, 1, "bad", {})], **more)
        *others, last = in_one_batch(store, [*appends, bad])
        assert others == [None] * 7 and isinstance(last, error)
        store.check_ready()
    stored = sql(db, "SELECT originator_id, topic FROM stored_events ORDER BY 1")
    assert stored == [(name, "durak:x") for name in "abcdefg"]


def test_of_two_racing_commands_one_wins_and_the_other_gets_a_409(start_api):
    one, two = start_api(), start_api()
    for expected in ({}, {"expected_version": 7}) * 5:
        table = one.table(deals=KNOWN_DEAL)
        table.through(two).view()
        replies = together(
            partial(table.post, 0, "attack 6C", **expected),
            partial(table.through(two).post, 0, "attack 8C", **expected),
        )
        winner, loser = sorted(replies, key=lambda reply: reply.status_code)
        problem(loser, 409, "stale_version" if expected else "rule_violation")
        assert (
            table.events(after=7) == table.through(two).events(after=7) == winner.json()["events"]
        )


def test_twenty_simultaneous_joins_for_one_seat_give_one_seat_and_one_deal(start_api):
    servers = [start_api(), start_api()]
    table = servers[0].create()
    table.join("First")
    joins = (
        partial(servers[n % 2].post, f"{table.url}/players", json={"name": f"N{n}"})
        for n in range(20)
    )
    assert sorted(reply.status_code for reply in together(*joins)) == [201] + [409] * 19
    kinds = [event["type"] for event in table.events()]
    assert (kinds.count("player_joined"), kinds.count("cards_dealt")) == (2, 1)


def test_no_server_answers_from_a_stale_cache(start_api):
    here = start_api().create(deals=KNOWN_DEAL)
    there = here.through(start_api())
    there.join("A")
    there.join("B")
    here.act(0, "attack 6C")  # its cache knows neither the token nor the deal
    there.act(1, "take")  # its cache says that it is not this seat's turn
    here.act(0, "attack 8C", expected_version=11)
    refusal = problem(there.post(0, "attack 10C"), 409, "rule_violation")  # legal in its cache
    assert (refusal["rule"], refusal["legal_actions"]) == ("wait-your-turn", [])
    there.act(1, "take")
    assert here.view(1) == there.view(1)

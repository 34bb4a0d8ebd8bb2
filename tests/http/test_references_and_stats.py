"""A keyring's own ids for its tables and people, and what their games add up to."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from durak_api.store.read_models.keyring_stats import counts_of, players_page
from tests.support.api import Api, Http, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import (
    created_by,
    free,
    join_with,
    keyring,
    listed,
    page,
    try_join,
    whole_feed,
)
from tests.support.raw_sql import READ_MODELS, sql

ODD = "Ж'\"; DROP TABLE -- %s ? <b>🂡 ".ljust(200, "é")


def stats(http, ring, **query):
    reply = http.get("/v1/keyring/stats", params=query, headers=ring)
    assert reply.status_code == 200, reply.text
    return reply.json()


def seated(http, ring, chat, *users, **setup):
    rules = {"players": len(users), "deck_size": 24, "points_to_win": 2, "preset": "podkidnoy"}
    table = created_by(http, ring, reference=chat, rules=rules, **setup)
    for user in users:
        join_with(ring, table, reference=user)
    return table


def references(entry):
    return entry.get("table_reference"), entry.get("reference")


def test_only_its_own_keyring_sees_a_reference_exactly_as_it_was_given(api):
    ring, other = keyring(api), keyring(api)
    table = created_by(api, ring, reference="chat", visibility="public")
    join_with(ring, table, reference=ODD)
    join_with(other, table, reference="theirs")
    assert [references(each) for each in listed(api, ring)] == [("chat", ODD)]
    assert [references(each) for each in listed(api, other)] == [(None, "theirs")]
    seen = page(api, ring, views="true")
    assert references(seen["events"][0]) == ("chat", None) and "seat" not in seen["events"][0]
    assert {references(each) for each in seen["events"][1:] + seen["views"]} == {("chat", ODD)}
    assert {references(each) for each in whole_feed(api, other)} == {(None, "theirs")}
    assert {references(each) for each in whole_feed(api)} == {(None, None)}
    assert len(listed(api, ring, reference=ODD)) == 1 and listed(api, other, reference="chat") == []


@on_one_store
def test_a_freed_seats_reference_does_not_pass_to_the_next_person(api):
    ring = keyring(api)
    table = created_by(api, ring, hosted=True)
    for user in ({"reference": "ann"}, {}, {"reference": "bob"}):
        join_with(ring, table, **user)
        assert [each.get("reference") for each in listed(api, ring)] == [user.get("reference")]
        free(table, 0, ring)
    as_first_sent = {e["version"]: e.get("reference") for e in reversed(whole_feed(api, ring))}
    assert [as_first_sent[version] for version in (3, 5, 7)] == ["ann", None, "bob"]


@on_one_store
def test_a_reference_needs_a_keyring_and_has_limits(api):
    ring, table = keyring(api), api.create()
    for reply in (
        api.post("/v1/games", json={"reference": "chat"}),
        try_join(table, name="Ann", reference="ann"),
    ):
        assert "keyring" in problem(reply, 409, "not_applicable")["detail"]
    for bad in ("", "x" * 201, "a\0b", 7):
        refusal = problem(try_join(table, ring, name="Ann", reference=bad), 422, "invalid_field")
        assert refusal["errors"][0]["field"] == "reference"


@pytest.mark.slow
def test_a_reference_is_in_no_record_export_event_or_log_line(start_server, sqlite_db):
    server = start_server(sqlite_db)
    with Http(server.url) as http:
        ring = keyring(http)
        table = seated(http, ring, "private-chat", "private-ann", "private-bob")
        table.act(0, "resign")
        assert len(listed(http, ring, reference="private-chat")) == 2
        assert stats(http, ring, reference="private-ann")["games"] == 1
        texts = [table.get("/record").text, http.get("/metrics").text]
    server.stop()
    texts.append(durak("export", "--db", sqlite_db, "--key-file", server.key_file).output)
    texts += [server.log.read_text(), repr(sql(sqlite_db, "SELECT * FROM stored_events"))]
    assert table.id in texts[2] and "/v1/keyring/stats" in texts[3]
    assert not any("private-" in text for text in texts)


def counted(tables, chat=None, user=None):
    """From the games' own events."""
    total = Counter(games=0, wins=0, rounds=0, rounds_as_durak=0)
    for table, its_chat, users in tables:
        for seat in (s for s, its in enumerate(users) if user in (None, its)):
            for event in table.events() if chat in (None, its_chat) else ():
                if event["type"] == "round_ended":
                    total.update(rounds=1, rounds_as_durak=seat in event["data"]["losers"])
                if event["type"] == "game_ended":
                    total.update(games=1, wins=seat in event["data"]["winners"])
    return dict(total)


@pytest.fixture
def club(api):
    ring, tables = keyring(api), []
    for chat, *users in (("a", "ann", "bob"), ("a", "bob", "cem", "ann"), ("b", "ann", ODD)):
        tables.append((seated(api, ring, chat, *users), chat, users))
    tables[0][0].play()
    tables[1][0].act(0, "resign")
    tables[2][0].play(until=lambda view: view["last_result"])  # one round of a game that goes on
    cancelled = created_by(api, ring, hosted=True, reference="a")
    join_with(ring, cancelled, reference="dee")
    api.delete(cancelled.url, headers=ring)
    seated(api, keyring(api), "a", "ann", "bob").act(0, "resign")
    return ring, tables


def test_the_statistics_are_what_the_games_add_up_to(api, club):
    ring, tables = club
    for chat, users in ((None, ("ann", "bob", "cem", ODD)), ("b", ("ann", ODD)), ("z", ())):
        found = stats(api, ring, **({"table_reference": chat} if chat else {}))
        players = found.pop("players")
        assert found == counted(tables, chat) | {"next_cursor": None}
        assert {p.pop("reference"): p for p in players} == {
            user: counted(tables, chat, user) for user in users
        }
        losses = [player["rounds_as_durak"] for player in players]
        assert losses == sorted(losses, reverse=True)
    bob = counted(tables, user="bob")
    assert bob["games"] == 2
    assert stats(api, ring, reference="bob") == bob | {
        "players": [bob | {"reference": "bob"}],
        "next_cursor": None,
    }

    pages = [stats(api, ring, limit=1)]
    pages.append(stats(api, ring, limit=1, cursor=pages[-1]["next_cursor"]))
    pages.append(stats(api, ring, limit=2, cursor=pages[-1]["next_cursor"]))
    assert [p for each in pages for p in each["players"]] == stats(api, ring)["players"]
    assert pages[-1]["next_cursor"] is None


def all_it_sees(api, ring):
    return stats(api, ring), listed(api, ring), whole_feed(api, ring)


def test_an_audit_finds_wrong_statistics_and_a_rebuild_mends_them(api, db, club):
    before = all_it_sees(api, club[0])
    assert durak("audit", "--db", db).exit_code == 0
    sql(db, "UPDATE durak_keyring_stats SET wins = 99 WHERE reference = 'cem'")
    assert durak("audit", "--db", db).exit_code == 1
    for table in READ_MODELS:
        sql(db, f"DELETE FROM {table}")
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    assert all_it_sees(api, club[0]) == before


def test_a_copy_of_the_store_has_the_references(api, db, club, tmp_path):
    copy = str(tmp_path / "copy.db")
    result = durak("store", "copy", db, copy)
    assert result.exit_code == 0, result.output
    with Api(copy, tmp_path) as copied:
        assert all_it_sees(copied, club[0])[:2] == all_it_sees(api, club[0])[:2]
        assert list(map(references, whole_feed(copied, club[0]))) == list(
            map(references, whole_feed(api, club[0]))
        )


def test_the_migration_counts_the_games_that_a_store_has_already(db, tmp_path):
    with Api(db, tmp_path) as api:
        ring = keyring(api)
        tables = [api.create(rules={"deck_size": 24, "points_to_win": 2}) for _ in range(3)]
        for table in tables:
            join_with(ring, table)
            table.join("Rival")
        tables[0].play()
        tables[1].play(until=lambda view: view["last_result"])
        expected = counted([(table, None, [None]) for table in tables])
    as_format_2(db)
    with Api(db, tmp_path) as api:
        assert stats(api, ring) == expected | {"players": [], "next_cursor": None}
    assert expected["rounds"] > 2 and durak("audit", "--db", db).exit_code == 0


def as_format_2(db):
    """No keyring in the released fixture has played a round to its end."""
    for table in ("deadlines", "references", "keyring_stats", "names", "games"):
        sql(db, f"DROP TABLE durak_{table}")
    for column in ("reference", "table_reference"):
        sql(db, f"DROP INDEX durak_keyring_seats_by_{column}")
    for column in ("reference", "table_reference", "games", "wins", "rounds", "rounds_as_durak"):
        sql(db, f"ALTER TABLE durak_keyring_seats DROP COLUMN {column}")
    sql(db, "ALTER TABLE durak_feeds DROP COLUMN since")
    sql(db, "UPDATE durak_meta SET value = '2' WHERE name = 'format'")


@on_one_store
def test_a_read_does_the_same_work_at_ten_times_the_games(api, db):
    ring, work = keyring(api), []
    for games in (4, 36):
        for number in range(games):
            seated(api, ring, f"chat {number}", f"a {number}", f"b {number}").act(0, "resign")
        [(owner,)] = sql(db, "SELECT DISTINCT keyring FROM durak_keyring_stats")
        with closing(sqlite3.connect(db)) as connection:
            reads, steps = (counts_of(owner, "", ""), players_page(owner, "", None, 3)), []
            connection.execute(*reads[0]).fetchall()  # the first reads the schema too
            connection.set_progress_handler(lambda: steps.append(1), 1)
            assert [len(connection.execute(*read).fetchall()) for read in reads] == [1, 3]
        work.append(len(steps))
    assert work[0] == work[1] > 0

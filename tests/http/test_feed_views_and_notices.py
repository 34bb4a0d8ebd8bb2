"""What a keyring's feed has besides events: views, and notices of rematches."""

import json

from durak_api import verify
from tests.support.api import KNOWN_DEAL, Table, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import (
    bearer,
    created_by,
    free,
    hosted,
    invite,
    join_with,
    keyring,
    listed,
    page,
    start,
    whole_feed,
)
from tests.support.raw_sql import sql
from tests.support.streams import open_streams
from tests.support.together import eventually, together


def test_a_page_has_the_current_view_of_each_own_seat_in_its_games(start_api):
    api, other = start_api(), start_api()
    ring, quiet, table = keyring(api), api.create(), api.create(rules={"players": 3})
    join_with(ring, quiet)
    cursor = page(api, ring)["cursor"]
    join_with(ring, table)
    join_with(keyring(api), table)
    join_with(ring, table)
    table.through(other).play(3)
    first = page(api, ring, cursor=cursor, views="true", limit=1)
    assert first["views"] == [table.view(0), table.view(2)]
    assert page(api, ring, cursor="now", views="true")["views"] == []
    assert list(page(api, ring)) == ["events", "cursor"]
    problem(api.get("/v1/events?views=true"), 422, "invalid_field")


@on_one_store
def test_a_seat_that_was_given_up_has_no_view(api):
    ring, table = keyring(api), hosted(api, 2)
    invite(table, 0, ring)
    free(table, 0, ring)
    invite(table, 0)
    invite(table, 1)
    seen = page(api, ring, views="true")
    assert len(seen["events"]) == 3 and seen["views"] == []


@on_one_store
def test_a_page_with_views_covers_a_hundred_games_and_skips_a_damaged_one(start_api, db):
    api = start_api(cache_events=0)
    ring, tables = keyring(api), [api.create() for _ in range(101)]
    for table in tables:
        join_with(ring, table)
    for (trigger,) in sql(db, "SELECT name FROM sqlite_master WHERE type = 'trigger'"):
        sql(db, f"DROP TRIGGER {trigger}")
    damage = "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = 1"
    sql(db, damage, b"{", tables[0].id)
    first = page(api, ring, views="true")
    assert [view["id"] for view in first["views"]] == [table.id for table in tables[1:100]]
    rest = page(api, ring, views="true", cursor=first["cursor"])
    assert [view["id"] for view in rest["views"]] == [tables[100].id]


@on_one_store
def test_a_stream_with_views_sends_whole_pages(start_api):
    api = start_api(stream_seconds=1e-9)
    ring = keyring(api)
    join_with(ring, api.create())
    text = api.get("/v1/keyring/stream?views=true", headers=ring).text
    whole, (kind, cursor, data) = page(api, ring, views="true"), text.split("\n\n")[1].splitlines()
    assert (kind, cursor) == ("event: page", f"id: {whole['cursor']}")
    assert json.loads(data.removeprefix("data: ")) == whole


def ended(api, rings, **setup):
    table = created_by(api, rings[0], rules={"players": len(rings)}, reference="chat", **setup)
    for seat, ring in enumerate(rings):
        join_with(ring, table, reference=f"user {seat}")
    table.act(0, "resign")
    return table


def ask(table, headers):
    reply = table.http.post(f"{table.url}/rematch", headers=headers)
    assert reply.status_code == 201, reply.text
    return Table(table.http, reply.json()["game"])


def test_a_waiting_keyring_learns_of_a_rematch_and_of_its_end(start_api, db):
    api, other = start_api(), start_api()
    asker, waiter = keyring(api), keyring(api)
    table = ended(api, [asker, waiter])
    cursors = [page(api, ring, cursor="now")["cursor"] for ring in (asker, waiter)]
    news, rematch = together(
        lambda: page(api, waiter, cursor=cursors[1], wait=60),
        lambda: eventually(lambda: open_streams(api)) and ask(table.through(other), asker),
    )
    notice = {"id": rematch.id, "game": table.id, "seat": 1, "reference": "user 1"}
    assert (news["events"], news["rematches"]) == ([], [notice | {"status": "waiting"}])
    assert "rematches" not in page(api, asker, cursor=cursors[0])

    assert free(rematch, 0, asker).json()["game"]["status"] == "finished"
    assert [e["type"] for e in rematch.events()][-2:] == ["game_cancelled", "game_ended"]
    assert page(api, waiter, cursor=news["cursor"])["rematches"] == [
        notice | {"status": "cancelled"}
    ]
    assert verify(rematch.read("/record")).valid

    before = page(api, waiter)
    assert durak("audit", "--db", db).exit_code == 0
    sql(db, "DELETE FROM durak_feeds")
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    assert page(api, waiter) == before


@on_one_store
def test_a_notice_never_makes_an_empty_page_before_the_last(api):
    asker, waiter = keyring(api), keyring(api)
    ask(ended(api, [asker, waiter]), asker)
    join_with(waiter, api.create())
    whole = page(api, waiter)
    assert len(whole["rematches"]) == 1 and whole_feed(api, waiter, limit=1) == whole["events"]


@on_one_store
def test_a_rematch_stays_while_anyone_sits_and_can_be_asked_for_again(api):
    rings = [keyring(api) for _ in range(3)]
    table, keyed = ended(api, rings), rings[0] | {"Idempotency-Key": "a-key-for-the-first-try"}
    first = ask(table, keyed)
    ask(table, rings[1])
    assert free(first, 0, rings[0]).json()["game"]["status"] == "waiting"
    assert free(first, 1, rings[1]).json()["game"]["status"] == "finished"
    assert ask(table, keyed).id == first.id  # a repeat opens no new table

    planned = table.read("/rematch", 2)
    assert planned["game"] is None and planned["commitment"] != first.created["commitment"]
    assert {ask(table, ring).id for ring in rings} == {planned["id"]} != {first.id}
    assert table.read("/rematch", 0)["game"]["status"] == "playing"


@on_one_store
def test_a_refused_rematch_leaves_no_table(api):
    ring = keyring(api)
    table, keyed = ended(api, [ring, keyring(api)]), ring | {"Idempotency-Key": "a-key-used-twice"}
    url = f"{table.url}/rematch"
    problem(api.post(url, json={"commitment": "0" * 64}, headers=keyed), 409, "rule_violation")
    problem(api.post(url, json={}, headers=keyed), 409, "idempotency_key_reused")
    problem(api.post(url, json={"reference": "x"}, headers=table.auth(1)), 409, "not_applicable")
    assert table.read("/rematch", 0)["game"] is None
    assert listed(api, ring, status="waiting") == []


@on_one_store
def test_a_rematch_can_be_cancelled_twenty_times(api):
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "resign")
    for _ in range(20):
        joined = api.post(f"{table.url}/rematch", headers=table.auth(0)).json()
        assert free(Table(api, joined["game"]), 0, bearer(joined["token"])).is_success
    problem(api.post(f"{table.url}/rematch", headers=table.auth(1)), 409, "not_applicable")


def test_joining_a_rematch_as_its_last_person_leaves_always_gives_a_seat(start_api):
    api, other = start_api(), start_api()
    for _ in range(5):
        rings = [keyring(api) for _ in range(3)]
        table = ended(api, rings)
        first = ask(table, rings[0])
        _, joined = together(
            lambda: free(first, 0, rings[0]),
            lambda: ask(table.through(other), rings[1]),
        )
        assert (joined.view()["status"], len(joined.view()["players"])) == ("waiting", 1)


@on_one_store
def test_a_rematch_keeps_the_clock_and_the_references_of_a_game_that_started_early(api):
    ring = keyring(api)
    clock = {"seconds_per_move": 500, "on_timeout": "autoplay"}
    setup = {"rules": {"players": 6}, "hosted": True, "min_players": 2, "reference": "chat"}
    table = created_by(api, ring, **setup, **clock)
    for seat in (2, 4):
        join_with(
            ring, table, reference=f"user {seat}", invitation=table.created["invitations"][seat]
        )
    start(table, ring)
    table.act(2, "resign")
    for seat in (0, 1):
        game = api.post(f"{table.url}/rematch?seat={seat}", headers=ring).json()["game"]
    assert (game["status"], game["on_timeout"], game["min_players"]) == (
        "playing",
        "autoplay",
        None,
    )
    seats = listed(api, ring, game=game["id"])
    assert [(s["seat"], s["reference"], s["table_reference"]) for s in seats] == [
        (1, "user 4", "chat"),
        (0, "user 2", "chat"),
    ]

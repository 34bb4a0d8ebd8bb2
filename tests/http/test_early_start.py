"""Starting with whoever came, and saying whom to remove."""

import pytest

from durak_api import verify
from tests.support.api import Http, on_one_store, problem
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
    start,
    try_join,
    whole_feed,
)
from tests.support.streams import messages, open_streams
from tests.support.together import eventually, together


def for_six(api, *seats, min_players=2, **rules):
    table = hosted(api, rules={"players": 6, **rules}, min_players=min_players)
    for seat in seats:
        invite(table, seat)
    return table


def rule_of(reply):
    return problem(reply, 409, "rule_violation")["rule"]


def test_the_tokens_stay_and_the_seats_are_numbered_again(api):
    table = for_six(api, 5, 1, 3)
    started = start(table).json()
    assert (started["id"], started["status"], started["you"]) == (table.id, "playing", None)
    assert [p["name"] for p in started["players"]] == ["Guest 1", "Guest 3", "Guest 5"]
    assert [table.view(old)["you"]["seat"] for old in (1, 3, 5)] == [0, 1, 2]
    assert table.view(5, version=4)["you"]["seat"] == 5
    table.tokens = dict(enumerate(table.tokens[old] for old in (1, 3, 5)))
    table.play(until=lambda view: view["last_result"])
    assert verify(table.read("/record")).valid


@on_one_store
def test_who_may_start_and_with_how_many(api):
    table = for_six(api, 0, 1, min_players=3)
    assert rule_of(start(table)) == "host-starts-with-enough-players"
    invite(table, 2)
    problem(start(table, table.auth(0)), 403, "forbidden")
    problem(start(table, keyring(api)), 401, "unauthorized")
    keyed = bearer(table.created["host_token"], "start-once")
    assert start(table, keyed).json() == start(table, keyed).json()
    assert rule_of(start(table)) == "host-starts-with-enough-players"

    assert "team" in rule_of(start(for_six(api, 0, 1, 2, teams=True)))
    assert "min_players" in problem(start(hosted(api)), 409, "not_applicable")["detail"]


def test_a_start_races_with_a_join_and_a_leave(start_api):
    one, two = start_api(), start_api()
    for _ in range(6):
        table = for_six(one, 1, 3, 5)
        elsewhere, late = table.through(two), {"name": "Late", "invitation": table.invitations[0]}
        started, joined, left = together(
            lambda: start(table),
            lambda: try_join(elsewhere, **late),
            lambda: free(elsewhere, 3, table.auth(3)),
        )
        assert joined.is_success or rule_of(joined) == "hosted-seat-must-be-free"
        assert left.is_success or rule_of(left) == "seat-is-freed-before-deal"
        names = ["Late"] * joined.is_success + ["Guest 1"] + ["Guest 3"] * left.is_error
        assert [p["name"] for p in started.json()["players"]] == [*names, "Guest 5"]
        assert verify(table.read("/record")).valid


@on_one_store
def test_a_leave_that_comes_after_the_start_is_refused_by_the_rule(api):
    table = for_six(api, 1, 3)
    start(table)
    assert rule_of(free(table, 3, table.auth(3))) == "seat-is-freed-before-deal"


def test_a_keyring_never_sees_the_hand_that_gets_its_old_number(api, db):
    ring, table = keyring(api), for_six(api, 2)
    invite(table, 1, ring)
    query = {"seat": 1, "after": 3, "wait": 60}
    waited, _ = together(
        lambda: api.get(f"{table.url}/events", params=query, headers=ring).json()["events"],
        lambda: eventually(lambda: open_streams(api)) and start(table),
    )
    own = {"seat": 0, "cards": table.view(1)["you"]["hand"]}
    for events in (waited, whole_feed(api, ring)):
        [[hand]] = [e["private"]["hands"] for e in events if e["type"] == "cards_dealt"]
        assert (hand["seat"], set(hand["cards"])) == (own["seat"], set(own["cards"]))
    assert [each["seat"] for each in listed(api, ring)] == [0]
    problem(api.get(f"{table.url}?seat=1", headers=ring), 403, "forbidden")
    assert durak("audit", "--db", db).exit_code == 0


@on_one_store
def test_a_keyring_watches_a_table_that_it_named_but_does_not_host(api):
    ring = keyring(api)
    table = created_by(api, ring, reference="club")
    assert api.get(table.url, headers=ring).json()["you"] is None
    problem(api.get(table.url, headers=keyring(api)), 401, "unauthorized")


@pytest.mark.parametrize("query", ["", "?seat=0"])
def test_a_keyrings_streams_never_become_another_persons(shared_server, query):
    with Http(shared_server.url) as http:
        ring = keyring(http)
        table = created_by(http, ring, hosted=True, rules={"players": 3}, min_players=2)
        with http.stream("GET", f"{table.url}/stream", headers=ring) as spectators:
            join_with(ring, table, "Ann")
            with http.stream("GET", f"{table.url}/stream{query}", headers=ring) as anns:
                free(table, 0, ring)
                join_with(ring, table, "Bob")
                try_join(table, ring, bot="steady")
                start(table, ring)
                table.act(0, "resign")
                assert "cards_dealt" not in [event["type"] for event in messages(anns)]
            watched = list(messages(spectators))
    [dealt] = [event for event in watched if event["type"] == "cards_dealt"]
    assert "private" not in dealt and watched[-1]["type"] == "game_ended"


@on_one_store
def test_a_keyring_is_the_host_of_what_it_creates(api):
    ring = keyring(api)
    table = created_by(api, ring, hosted=True, rules={"players": 4}, min_players=2)
    assert [(each["seat"], each["host"]) for each in listed(api, ring)] == [(None, True)]
    assert api.get(table.url, headers=ring).json()["you"] is None
    assert try_join(table, ring, name="Own").is_success
    assert try_join(table, ring, bot="steady").is_success
    assert try_join(table, name="Guest", invitation=table.created["invitations"][3]).is_success
    assert "invitation" in free(table, 3, ring).json()
    assert [(each["seat"], each["host"]) for each in listed(api, ring)] == [(0, True)]
    assert [p["name"] for p in start(table, ring).json()["players"]] == ["Own", "steady"]


@on_one_store
@pytest.mark.parametrize("body", [{}, {"hosted": True}])
def test_another_bearer_of_a_create_is_ignored_as_before(api, body):
    for authorization in ("Bearer of-a-gateway", "Basic YTpi"):
        assert created_by(api, {"Authorization": authorization}, **body).id


@on_one_store
def test_a_replaced_keyring_hosts_nothing(api):
    old = keyring(api)
    table = created_by(api, old, hosted=True)
    new = bearer(api.post("/v1/keyring/token", headers=old).json()["token"])
    problem(api.post("/v1/games", json={"hosted": True}, headers=old), 401, "unauthorized")
    problem(api.delete(table.url, headers=old), 401, "unauthorized")
    assert api.delete(table.url, headers=new).json()["status"] == "finished"


def test_a_host_who_confirms_late_does_not_remove_the_next_guest(start_api):
    table = hosted(start_api())
    seen = invite(table, 1, name="First")["game"]["version"]
    elsewhere = table.through(start_api())
    free(elsewhere, 1, table.auth(1))
    try_join(elsewhere, name="Second", invitation=table.invitations[1])
    assert problem(free(table, 1, table.host, seen_version=seen), 409, "stale_version")
    assert [player["name"] for player in table.view()["players"]] == ["Second"]

    seen = table.view()["version"]
    invite(table, 0)  # another seat's change does not matter
    freed = free(table, 1, table.host, seen_version=seen).json()
    assert [player["name"] for player in freed["game"]["players"]] == ["Guest 0"]

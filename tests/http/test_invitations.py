"""What a view tells a host of its invitations, a guest of theirs, and a player of a rematch."""

from tests.support.api import Table, problem
from tests.support.hosting import bearer, created_by, free, hosted, invite, keyring, try_join


def look(table, headers, **query):
    return table.http.get(table.url, params=query, headers=headers)


def test_a_hosting_keyring_reads_the_current_invitations_on_any_server(start_api):
    api = start_api()
    ring = keyring(api)
    table = created_by(api, ring, hosted=True, rules={"players": 3})
    first = table.invitations = table.created["invitations"]
    assert len(set(first)) == 3 and "invitations" not in look(table, ring).json()
    assert look(table, ring, invitations=True).json()["invitations"] == first

    invite(table, 1)
    removing = ring | {"Idempotency-Key": "0123456789abcdef" * 2}
    new = free(table, 1, removing).json()["invitation"]
    invite(table, 2)
    free(table, 2, table.auth(2))  # leaving withdraws nothing
    assert free(table, 1, removing).json()["invitation"] == new != first[1]
    later = table.through(start_api())
    assert look(later, ring, invitations=True).json()["invitations"] == [first[0], new, first[2]]
    problem(try_join(later, name="Removed", invitation=first[1]), 403, "forbidden")
    assert try_join(later, name="Next", invitation=new).json()["seat"] == 1

    api.delete(table.url, headers=ring)
    assert look(table, ring, invitations=True).json()["invitations"] == []


def test_nobody_else_reads_them(api):
    ring, guests_ring = keyring(api), keyring(api)
    table = created_by(api, ring, hosted=True, rules={"players": 3})
    table.invitations = table.created["invitations"]
    invite(table, 0, guests_ring)
    for headers in ({}, table.auth(0), guests_ring, bearer(table.invitations[1])):
        problem(look(table, headers, invitations=True), 403, "forbidden")
    problem(look(table, keyring(api), invitations=True), 401, "unauthorized")
    plain = hosted(api)
    problem(look(plain, plain.host, invitations=True), 409, "not_applicable")


def test_an_invitation_tells_its_seat_and_neither_sees_nor_plays_it(api):
    table = hosted(api, players=2)
    invite(table, 1)
    withdrawn = bearer(table.invitations[1])
    table.invitations[1] = free(table, 1, table.host).json()["invitation"]
    problem(look(table, withdrawn), 401, "unauthorized")
    invite(table, 0), invite(table, 1)
    used = bearer(table.invitations[1])
    assert look(table, used, seat=1).json() == table.view() | {"invited_seat": 1}
    assert api.get(f"{table.url}/events", headers=used).json()["events"] == table.events()
    resigning = api.post(f"{table.url}/actions", json={"type": "resign"}, headers=used)
    problem(resigning, 401, "unauthorized")


def test_only_a_rematchs_players_are_told_the_game_before_it(api):
    old = api.table()
    old.act(0, "resign")
    joined = api.post(f"{old.url}/rematch", headers=old.auth(0)).json()
    rematch = Table(api, joined["game"], {0: joined["token"]})
    assert rematch.view(0, revision=3)["rematch_of"] == old.id
    assert rematch.view(revision=3)["rematch_of"] is None
    assert "rematch_of" not in rematch.view(0, revision=2) | old.view(0, revision=3)

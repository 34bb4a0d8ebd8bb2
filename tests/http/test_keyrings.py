import logging
from pathlib import Path

import pytest

from durak_api.service.access.tokens import token_hash
from durak_api.util.times import parse_time
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.hosting import bearer, free, hosted, invite, join_with, keyring, whole_feed


def games(api, ring, **query):
    reply = api.get("/v1/keyring/games", params=query, headers=ring)
    assert reply.status_code == 200, reply.text
    return reply.json()


def against_a_rival(api, ring, **body):
    table = api.create(deals=KNOWN_DEAL, **body)
    join_with(ring, table)
    table.join("Rival")
    return table


def test_a_keyring_acts_for_its_own_seats_and_for_no_other(start_api):
    api = start_api()
    ring, other = keyring(api), keyring(api)
    table, foreign = against_a_rival(api, ring), against_a_rival(api, other)
    elsewhere, move = start_api(), {"type": "attack", "card": "6C"}
    assert elsewhere.get(table.url, headers=ring).json() == table.view(0)
    assert elsewhere.post(f"{table.url}/actions", json=move, headers=ring).status_code == 200
    problem(api.get(foreign.url, headers=ring), 401, "unauthorized")
    problem(api.post(f"{foreign.url}/actions", json=move, headers=ring), 401, "unauthorized")
    problem(api.get(f"{table.url}?seat=1", headers=ring), 403, "forbidden")
    assert [each["id"] for each in games(api, ring)["games"]] == [table.id]
    assert {event["game"] for event in whole_feed(api, ring)} == {table.id}
    for wrong in (table.auth(0), bearer("keyring-" + "a" * 40), {}):
        for path in ("games", "events", "stream"):
            problem(api.get(f"/v1/keyring/{path}", headers=wrong), 401, "unauthorized")
    made_up = api.post(
        f"{api.create().url}/players", json={"name": "N"}, headers=bearer("keyring-")
    )
    problem(made_up, 401, "unauthorized")


@on_one_store
def test_with_two_seats_at_one_table_it_must_say_which(api):
    ring, table = keyring(api), api.create(deals=KNOWN_DEAL)
    join_with(ring, table)
    join_with(ring, table)
    resign = {"json": {"type": "resign"}}
    for method, path, sent in [
        *(("GET", path, {}) for path in ("", "/events", "/stream", "/rematch")),
        ("POST", "/actions", resign),
        ("POST", "/token", {}),
    ]:
        problem(api.request(method, table.url + path, headers=ring, **sent), 409, "ambiguous_seat")
    for seat in (0, 1):
        assert api.get(f"{table.url}?seat={seat}", headers=ring).json() == table.view(seat)
    assert [(g["seat"], g["your_turn"]) for g in games(api, ring)["games"]] == [(1, 0), (0, 1)]
    ended = api.post(f"{table.url}/actions?seat=1", headers=ring, **resign).json()
    assert ended["game"]["winners"] == [0]


def test_its_games_are_listed_with_whose_turn_it_is_filtered_and_paged(api):
    ring, tables = keyring(api), {}
    for name in ("mine", "theirs", "won"):
        tables[name] = against_a_rival(api, ring, seconds_per_move=60)
        api.skip(1)
    tables["theirs"].act(0, "attack 6C")
    tables["won"].act(1, "resign")
    tables["waiting"], left = hosted(api), hosted(api)
    invite(tables["waiting"], 2, ring)
    invite(left, 1, ring)
    free(left, 1, ring)
    name_of = {table.id: name for name, table in tables.items()}

    def listed(**query):
        return [name_of[each["id"]] for each in games(api, ring, **query)["games"]]

    assert listed() == ["waiting", "won", "theirs", "mine"]
    assert listed(your_turn="true") == ["mine"]
    assert listed(status="playing", your_turn="false") == ["theirs"]
    assert listed(status="finished", your_turn="true") == []
    assert listed(game=tables["won"].id) == ["won"]
    assert games(api, keyring(api), game=tables["won"].id)["games"] == []
    first = games(api, ring, limit=3)
    assert listed(cursor=first["next_cursor"]) == ["mine"]
    assert games(api, ring, limit=4)["next_cursor"] is None
    waiting, won, theirs = first["games"]
    assert (waiting["seat"], waiting["deadline"], won["winners"]) == (2, None, [0])
    assert (
        parse_time(theirs["deadline"]) == parse_time(tables["theirs"].events()[-1]["at"]) + 60_000
    )


def test_a_keyrings_token_can_be_replaced_and_keeps_its_seats_and_cursors(api):
    old = keyring(api)
    table = against_a_rival(api, old)
    cursor = whole_feed(api, old)[-1]["cursor"]
    keyed = old | {"Idempotency-Key": "0123456789abcdef"}
    first, repeat = (api.post("/v1/keyring/token", headers=keyed).json() for _ in range(2))
    assert first == repeat
    for reply in (api.get(table.url, headers=old), api.post("/v1/keyring/token", headers=old)):
        problem(reply, 401, "unauthorized")
    table.act(0, "attack 6C")
    assert [event["version"] for event in whole_feed(api, bearer(first["token"]), cursor)] == [8]


@on_one_store
def test_no_secret_is_in_the_store_the_log_or_a_record(api, db, caplog):
    caplog.set_level(logging.DEBUG, "durak")
    ring, table = keyring(api), hosted(api, players=2)
    keyed = {"Idempotency-Key": "0123456789abcdef"}
    invite(table, 0, ring | keyed)
    invite(table, 1)
    replaced = api.post(f"{table.url}/token", headers=table.auth(1) | keyed).json()["token"]
    table.act(0, "resign")
    new_ring = api.post("/v1/keyring/token", headers=ring | keyed).json()["token"]
    secrets = [table.created["host_token"], *table.invitations, *table.tokens.values(), replaced]
    secrets += [ring["Authorization"].removeprefix("Bearer "), new_ring]
    stored = b"".join(path.read_bytes() for path in Path(db).parent.glob("durak.db*"))
    shown = table.get("/record").text + repr(whole_feed(api, bearer(new_ring))) + caplog.text
    for secret in secrets:
        assert secret.encode() not in stored and token_hash(secret).encode() in stored
        assert secret not in shown and token_hash(secret) not in shown


@on_one_store
@pytest.mark.parametrize("what", ["keyrings", "invitations", "tokens", "freeing"])
def test_secrets_are_made_and_tried_no_faster_than_games_are(start_api, what):
    api = start_api(rate_limit=True, create_limit="4/minute", join_limit="4/minute")
    table = hosted(api)
    invite(table, 0)
    request = {
        "keyrings": lambda: api.post("/v1/keyrings"),
        "invitations": lambda: api.post(
            f"{table.url}/players", json={"name": "N", "invitation": "guess"}
        ),
        "tokens": lambda: api.post(f"{table.url}/token", headers=bearer("guess")),
        "freeing": lambda: free(table, 1, table.host),
    }[what]
    assert [request().status_code == 429 for _ in range(4)] == [False, False, False, True]

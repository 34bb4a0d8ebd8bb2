from functools import partial

from tests.support.api import KNOWN_DEAL, Table, problem
from tests.support.together import together

KEY = {"Idempotency-Key": "7d1f0c7e-5b1a-4c55-9d0e-0c6f3a1b2c3d"}


def test_a_repeated_create_gives_the_same_game_also_after_a_restart(start_api):
    first = start_api().post("/v1/games", json={"visibility": "public"}, headers=KEY)
    restarted = start_api()
    Table(restarted, first.json()).join("Meanwhile")
    again = restarted.post("/v1/games", json={"visibility": "public"}, headers=KEY)
    assert (again.status_code, again.content) == (201, first.content)
    assert len(restarted.get("/v1/games").json()["games"]) == 1
    problem(restarted.post("/v1/games", json={}, headers=KEY), 409, "idempotency_key_reused")


def test_a_lost_join_reply_is_recovered_by_its_sender_and_nobody_else(start_api):
    table = start_api().create()
    table.join("North")
    url, body = f"{table.url}/players", {"name": "South", "entropy": "s"}
    first = table.http.post(url, json=body, headers=KEY)
    restarted = start_api()
    again = restarted.post(url, json=body, headers=KEY)
    assert (again.status_code, again.content) == (201, first.content)
    table.tokens[1] = again.json()["token"]
    assert table.through(restarted).view(1)["you"]["seat"] == 1
    for headers in ({}, {"Idempotency-Key": "another-key-of-enough-length"}):
        problem(restarted.post(url, json=body, headers=headers), 409, "rule_violation")
    problem(restarted.post(url, json={"name": "X"}, headers=KEY), 409, "idempotency_key_reused")


def test_a_key_that_could_be_guessed_is_refused_where_it_would_unlock_a_seat(api):
    reply = api.post(
        f"{api.create().url}/players", json={"name": "A"}, headers={"Idempotency-Key": "1"}
    )
    assert problem(reply, 422, "invalid_field")["errors"][0]["field"] == "Idempotency-Key"


def test_a_repeated_action_gets_its_first_reply_however_far_the_game_has_gone(start_api):
    table = start_api().table(deals=KNOWN_DEAL, rules={"points_to_win": 1})
    table.act(0, "attack 6C")
    first = table.post(1, "take", key="k")
    version = table.play()["version"]
    restarted = table.through(start_api())
    assert restarted.post(1, "take", key="k").content == first.content
    problem(restarted.post(1, "end_attack", key="k"), 409, "idempotency_key_reused")
    assert restarted.view()["version"] == version


def test_a_repeat_of_a_refused_action_is_refused_though_it_would_now_be_legal(api):
    table = api.table(deals=KNOWN_DEAL)
    early = table.post(1, "take", key="k")
    table.act(0, "attack 6C", key="k")  # each seat has its own keys
    assert problem(table.post(1, "take", key="k"), 409, "rule_violation") == early.json()
    assert table.view()["version"] == 8


def test_repeats_in_flight_together_on_two_servers_take_effect_once(start_api):
    servers = [start_api(), start_api()] * 4

    def once(send):
        replies = together(*(partial(send, server) for server in servers))
        assert len({(reply.status_code, reply.content) for reply in replies}) == 1
        assert replies[0].is_success
        return replies[0].json()

    table = Table(
        servers[0], once(lambda s: s.post("/v1/games", json={"deals": KNOWN_DEAL}, headers=KEY))
    )
    joined = once(lambda s: s.post(f"{table.url}/players", json={"name": "A"}, headers=KEY))
    table.tokens[0] = joined["token"]
    assert table.join("B")["seat"] == 1
    once(lambda s: table.through(s).post(0, "attack 6C", key="k"))
    assert table.view()["version"] == 8


def test_a_doubled_take_or_end_attack_never_acts_on_the_next_bout(api):
    table = api.table(deals=KNOWN_DEAL)
    taken_at = table.act(0, "attack 6C")["game"]["version"]
    table.act(1, "take", expected_version=taken_at)
    now = table.act(0, "attack 8C")["game"]["version"]
    stale = problem(table.post(1, "take", expected_version=taken_at), 409, "stale_version")
    assert stale["version"] == now

    ended_at = table.act(1, "defend 9C")["game"]["version"]
    table.act(0, "end_attack", expected_version=ended_at)
    for seat, action in [(1, "attack 6C"), (0, "defend 10C"), (1, "end_attack"), (0, "attack QC")]:
        table.act(seat, action)
    table.act(1, "defend KC")
    assert {"type": "end_attack"} in table.view(0)["you"]["legal_actions"]
    problem(table.post(0, "end_attack", expected_version=ended_at), 409, "stale_version")

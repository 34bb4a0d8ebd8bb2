import random

import pytest

from durak.rules import CATALOGUE
from durak_api import verify
from scripts.random_play import random_rules
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.bounded import as_long_as
from tests.support.recorded import ROUNDS, deals, listed, losers, losers_in, steps
from tests.support.sizes import sized


def test_a_new_game_waits_and_the_last_seat_starts_the_deal(api):
    reply = api.post("/v1/games")
    assert (reply.status_code, reply.json()["status"]) == (201, "waiting")
    assert api.get(reply.headers["Location"]).json() == reply.json()
    table = api.create()
    first, second = table.join("North"), table.join("South")
    assert (first["seat"], first["game"]["status"], first["game"]["round"]) == (0, "waiting", None)
    assert (second["seat"], len(second["game"]["you"]["hand"])) == (1, 6)
    assert [event["type"] for event in table.events()] == [
        *("game_created", "player_joined", "player_joined", "dealer_chosen"),
        *("cards_dealt", "trump_revealed", "first_attacker_chosen"),
    ]


def test_an_action_is_one_event_followed_by_its_consequences(api):
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6♣")
    table.act(1, "defend 7c")
    events = table.act(0, "end_attack")["events"]
    assert [(e["version"], e["type"], e["rule"], e.get("private")) for e in events] == [
        (10, "attack_ended", None, None),
        (11, "bout_ended", "beaten-cards-are-discarded", None),
        (12, "cards_drawn", "draw-to-six", {"cards": ["9D"]}),
        (13, "cards_drawn", "draw-to-six", None),
    ]


def test_a_refusal_names_its_rule_lists_what_is_legal_and_changes_nothing(api):
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack QC")
    before = table.events(1)
    body = problem(table.post(1, "defend 7C"), 409, "rule_violation")
    assert body["type"] == "/rules#defense-must-beat"
    assert body["sentence"] == api.get(f"/v1/rules/{body['rule']}").json()["sentence"]
    assert body["legal_actions"] == [{"type": "defend", "card": "KC"}, {"type": "take"}]
    assert table.events(1) == before


@on_one_store
def test_every_past_version_is_shown_as_it_was(api):
    table, seen = api.table(rules={"points_to_win": 2, "deck_size": 24}), {}
    for _ in as_long_as(lambda: not seen or seen[max(seen)]["status"] == "playing"):
        view = table.view(0)
        seen[view["version"]] = view
        if view["status"] == "playing":
            table.act(*table.next_move())
    assert seen[max(seen)]["round"]["number"] >= 2
    for version, event in enumerate(table.events(), 1):
        then = table.view(0, version=version)
        assert (then["version"], then["hash"]) == (version, event["hash"])
        if version in seen:
            assert then == seen[version]
        elif then["round"]:
            assert (then["round"]["turn"], then["you"]["legal_actions"]) == (None, [])
    problem(table.get(version=max(seen) + 1), 404, "not_found")


@on_one_store
def test_cards_are_revealed_only_once_their_round_has_ended(api):
    table = api.table(deals=KNOWN_DEAL)
    problem(table.get(reveal=True), 409, "round_not_ended")
    now = table.play(until=lambda view: view["last_result"])["version"]
    assert table.view(version=7, reveal=True)["revealed"]["hands"][1] == "7C 9C JC KC 7D 8D".split()
    assert "revealed" not in table.view(version=7)
    for version in (now, now - 1, now - 2):  # back to the next round's cards_dealt
        problem(table.get(seat=0, version=version, reveal=True), 409, "round_not_ended")


def test_only_a_token_of_this_game_acts(api):
    table, other = api.table(deals=KNOWN_DEAL), api.table()
    for headers in (
        {},
        other.auth(0),
        {"Authorization": "Basic eDp5"},
        {"Authorization": "Bearer"},
    ):
        reply = api.post(f"{table.url}/actions", json={"type": "resign"}, headers=headers)
        problem(reply, 401, "unauthorized")
        assert reply.headers["WWW-Authenticate"] == "Bearer"
    problem(api.get(table.url, headers=other.auth(0)), 401, "unauthorized")
    assert table.view()["you"] is None and table.view()["version"] == 7


@on_one_store
def test_a_full_table_and_a_wrong_commitment_are_refused_by_rule(api):
    full = api.post(f"{api.table().url}/players", json={"name": "Third"})
    assert problem(full, 409, "rule_violation")["rule"] == "seat-must-be-free"
    table = api.create()
    wrong = api.post(f"{table.url}/players", json={"name": "A", "commitment": "0" * 64})
    assert problem(wrong, 409, "rule_violation")["rule"] == "commitment-must-match"
    assert table.join("A", commitment=table.created["commitment"])["seat"] == 0


def test_resigning_ends_the_game_and_reveals_the_seed_or_cancels_before_the_deal(api):
    events = api.table().act(1, "resign")["events"]
    assert [e["type"] for e in events] == ["resigned", "round_ended", "game_ended"]
    assert len(events[1]["data"]["seed"]) == 64 and events[2]["data"]["winners"] == [0]
    table = api.create()
    table.join("Alone")
    view = table.act(0, "resign")["game"]
    assert (view["status"], view["winners"]) == ("finished", [])
    late = api.post(f"{table.url}/players", json={"name": "Late"})
    assert problem(late, 409, "rule_violation")["rule"] == "game-must-not-be-over"


@pytest.mark.parametrize(
    ("body", "rule", "cause"),
    [
        ({"rules": {"players": 5, "deck_size": 24}}, "hands-must-fit-deck", "need 30 cards"),
        ({"rules": {"players": 3, "teams": True}}, "teams-need-four-or-six", "3 players"),
        (
            {"deals": [{"deck": KNOWN_DEAL[0]["deck"][1:]}]},
            "arranged-deal-must-be-whole",
            "lacks 6C",
        ),
        (
            {"deals": [{"deck": [*KNOWN_DEAL[0]["deck"], "th"]}]},
            "arranged-deal-must-be-whole",
            "repeats 10H",
        ),
        ({"deals": [{**KNOWN_DEAL[0], "dealer": 2}]}, "arranged-deal-must-be-whole", "dealer 2"),
    ],
)
@on_one_store
def test_what_cannot_go_together_is_refused_with_the_reason(api, body, rule, cause):
    refusal = problem(api.post("/v1/games", json=body), 409, "rule_violation")
    assert refusal["rule"] == rule and cause in refusal["detail"]


@on_one_store
def test_an_arranged_game_says_so_and_its_decks_are_public(api):
    table = api.table(deals=KNOWN_DEAL)
    assert table.view()["arranged"] and table.events()[0]["data"]["deals"] == KNOWN_DEAL


@on_one_store
def test_the_rules_route_gives_exactly_the_rules_in_force(api):
    def ids(**query):
        return {rule["id"] for rule in api.get("/v1/rules", params=query).json()["rules"]}

    game = api.create(rules={"defense": "any_card"}).id
    assert ids(revision=3) == set(CATALOGUE)
    assert ids(game=game) ^ ids(preset="basic") == {"any-card-blocks", "defense-must-beat"}
    assert "no-transfers" in ids(preset="podkidnoy") - ids(preset="perevodnoy")
    problem(api.get("/v1/rules", params={"game": "0" * 32}), 404, "game_not_found")
    presets = api.get("/v1/presets").json()
    assert [p["rules"]["transfer"] for p in presets["presets"]] == [False, False, True]
    assert {"name": "teams"}.items() <= presets["options"][2].items()


@pytest.mark.bulk
@pytest.mark.parametrize("seed", range(sized(3, full=6)))
@on_one_store
def test_a_client_that_only_posts_legal_actions_plays_any_variant(api, seed):
    table = api.table(rules={**random_rules(random.Random(seed)), "points_to_win": 1})
    assert table.play(seed=seed)["winners"]
    assert verify(table.get("/record").content).valid


def shortest_of_each_kind(rounds):
    longest_first = sorted(rounds, key=lambda case: -len(case.values[0]["steps"]))
    return list({case.id.partition("-")[0]: case for case in longest_first}.values())


# tests/rules plays them all in the library.
@pytest.mark.bulk
@on_one_store
@pytest.mark.parametrize("recorded", sized(shortest_of_each_kind(ROUNDS), full=ROUNDS))
def test_the_recorded_rounds_play_the_same_over_http(api, recorded):
    table = api.table(rules=recorded["rules"], deals=deals(recorded))
    for step in steps(recorded):
        views = [table.view(seat) for seat in range(table.players)]
        assert (views[0]["round"]["turn"], views[0]["last_result"]) == (step.turn, None)
        assert list(map(listed, views)) == step.legal
        table.act(step.seat, step.action)
    assert losers_in(table.events()) == losers(recorded)


@on_one_store
def test_a_browser_on_another_origin_may_call_and_read_errors(api):
    origin = {"Origin": "https://client.example"}
    asked = {"Access-Control-Request-Method": "POST"}
    preflight = api.options(f"/v1/games/{'0' * 32}/actions", headers=origin | asked)
    assert preflight.status_code == 200
    allowed = preflight.headers["Access-Control-Allow-Headers"]
    assert {"Authorization", "Content-Type", "Idempotency-Key"} <= set(allowed.split(", "))
    for reply in (preflight, api.get("/nowhere", headers=origin), api.post("/v1/games")):
        assert reply.headers["Access-Control-Allow-Origin"] == "*"

"""Open play over HTTP: several cards, races on two servers, bots, and players who leave."""

from functools import partial

import pytest

from durak_api import verify
from tests.support.api import deal_of, on_one_store, problem
from tests.support.sizes import sized
from tests.support.together import eventually, together

# Hearts are trumps. Seat 0 leads against seat 1, and everyone holds a seven.
HANDS = [
    "7S 7H 6H 10C JC QC",
    "8S 7C 8D 8H 9D KD",
    "7D 8C 10D JD QD AD",
    "6S 9S 10S JS QS KS",
]
DEAL = deal_of(HANDS, trump="AH")
FOUR = {"preset": "classic", "players": 4}
TRIES = sized(2, full=6)


@pytest.fixture
def servers(start_api):
    return start_api(), start_api()


def seated(servers, *moves, hands=HANDS, **rules):
    """One game, as each of two servers has it, after some moves."""
    table = servers[0].table(rules={**FOUR, **rules}, deals=deal_of(hands, trump="AH"))
    for move in moves:
        table.act(int(move[0]), move[2:])
    table.through(servers[1]).view()
    return table, table.through(servers[1])


def race(tables, *moves):
    """What each sender was told. The log then has exactly the accepted moves, and is legal."""
    before = tables[0].view()
    sent = (
        partial(tables[number % 2].post, int(move[0]), move[2:], expected_bout=1)
        for number, move in enumerate(moves)
    )
    replies = together(*sent)
    accepted = [e for r in replies if r.status_code == 200 for e in r.json()["events"]]
    logged = tables[1].events(after=before["version"])
    assert sorted((e["version"], e["hash"]) for e in accepted) == [
        (e["version"], e["hash"]) for e in logged
    ]
    assert {reply.status_code for reply in replies} <= {200, 409}
    tables[0].act(0, "resign")
    assert verify(tables[1].read("/record")).valid
    return tuple(r.json().get("rule") or r.json().get("code", "ok") for r in replies)


@pytest.mark.bulk
def test_of_three_cards_thrown_at_the_last_free_place_two_are_refused_by_the_limit(servers):
    hands = [HANDS[0], "8S 6D 8D 8H 9D KD", HANDS[2], "7C 9S 10S JS QS KS"]
    for _ in range(TRIES):
        tables = seated(servers, "0 attack 7S", hands=hands, max_attacks=2)
        told = race(tables, "0 attack 7H", "2 attack 7D", "3 attack 7C")
        assert sorted(told) == ["max-attacks", "max-attacks", "ok"]


@pytest.mark.parametrize(
    ("before", "rules", "rival", "possible"),
    [
        ([], {}, "1 take", {("ok", "ok")}),
        ([], {"throw_in_after_take": False}, "1 take", {("ok", "ok"), ("stale_version", "ok")}),
        (
            ["1 defend 8S", "3 end_attack"],
            {},
            "0 end_attack",
            {("ok", "ok"), ("ok", "pass-when-answered")},
        ),
        ([], {"transfer": True}, "1 transfer 7C", {("ok", "ok"), ("defender-cannot-attack", "ok")}),
    ],
    ids=["a take", "a take that ends the bout", "a pass", "a transfer"],
)
@pytest.mark.bulk
def test_a_throw_in_that_races_another_move_ends_in_a_legal_log(
    servers, before, rules, rival, possible
):
    for _ in range(TRIES):
        tables = seated(servers, "0 attack 7S", *before, **rules)
        assert race(tables, "2 attack 7D", rival) in possible


def test_a_delayed_action_cannot_land_on_the_next_bout_and_is_not_spoilt_within_its_own(servers):
    here, there = seated(servers, "0 attack 7S", throw_in_after_take=False)
    seen = here.view(2)
    here.act(0, "attack 7H")
    problem(there.post(1, "defend 8S", expected_version=seen["version"]), 409, "stale_version")
    there.act(1, "defend 8S", expected_bout=seen["round"]["bout"])
    here.act(1, "take")
    assert {"type": "attack", "card": "7D"} in here.view(2)["you"]["legal_actions"]
    late = problem(there.post(2, "attack 7D", expected_bout=1), 409, "stale_version")
    assert (late["detail"], late["version"]) == (
        "The game is at bout 2, not 1.",
        here.view()["version"],
    )


@on_one_store
def test_bouts_are_numbered_through_the_whole_game(api):
    table = api.table(rules={"order": "open", "deck_size": 24})
    view = table.play(until=lambda view: view["round"]["number"] == 2)
    kinds = [event["type"] for event in table.events()]
    ended_in_mid_bout = kinds[kinds.index("round_ended") - 1] in ("attacked", "defended")
    assert view["round"]["bout"] == kinds.count("bout_ended") + ended_in_mid_bout + 1


@on_one_store
def test_several_cards_are_played_all_or_none_and_a_defense_names_its_attack(api):
    table = api.table(rules=FOUR, deals=DEAL)
    refused = table.post(0, {"type": "attack", "cards": ["7S", "10C"]})
    assert problem(refused, 409, "rule_violation")["rule"] == "attack-must-match-rank"
    assert "7S" in table.view(0)["you"]["hand"]
    for wrong in ({"cards": []}, {"cards": ["7S"], "card": "7H"}, {"card": "7S", "against": "7H"}):
        problem(table.post(0, {"type": "attack", **wrong}), 422, "invalid_field")

    pair = {"type": "attack", "cards": ["7♠", "7h"]}
    led = table.act(0, pair, key="once")
    assert [event["data"]["card"] for event in led["events"]] == ["7S", "7H"]
    assert table.act(0, pair, key="once") == led
    beaten = table.act(1, {"type": "defend", "card": "8H", "against": "7H"})
    assert beaten["events"][0]["data"] == {"seat": 1, "card": "8H", "against": "7H"}
    assert beaten["game"]["you"]["legal_actions"] == [
        {"type": "defend", "card": "8S", "against": "7S"},
        {"type": "take"},
    ]
    assert table.act(1, "defend 8S")["events"][0]["data"]["against"] == "7S"


def against_a_bot_that_leads(api, **body):
    table = api.create(
        rules={"preset": "classic", "players": 3, "max_attacks": 2},
        deals=deal_of(["7S 7C 6H 10C JC QC", "8S 6D 8D 8H 9D KD", HANDS[2]], trump="AH"),
        **body,
    )
    table.join(bot="steady")
    table.join("Defender")
    table.join("Thrower")
    eventually(lambda: table.view()["round"]["table"])
    table.act(1, table.view(1)["you"]["legal_actions"][0])
    return table


@on_one_store
def test_a_bot_leaves_the_last_place_open_while_a_person_may_throw_in(start_api):
    table = against_a_bot_that_leads(start_api(bot_pause_seconds=3600))
    assert table.view()["round"]["turn"] == 0
    assert table.events(after=table.view()["version"], wait=0.5) == []
    table.act(2, "attack 7D", expected_bout=1)


@on_one_store
def test_a_bot_goes_on_when_people_have_passed_or_its_pause_is_over(start_api):
    patient = against_a_bot_that_leads(start_api(bot_pause_seconds=3600))
    version = patient.act(2, "end_attack")["game"]["version"]
    assert patient.events(after=version, wait=30)[0]["data"]["seat"] == 0
    # A third of the clock is the most that it waits.
    hurried = against_a_bot_that_leads(start_api(bot_pause_seconds=3600), seconds_per_move=1)
    eventually(lambda: len(hurried.view()["round"]["table"]) == 2)


@on_one_store
@pytest.mark.slow
def test_a_bot_plays_for_a_player_who_leaves_and_the_others_can_win(start_api):
    api = start_api(bot_pause_seconds=0)
    table = api.table(rules={**FOUR, "points_to_win": 1, "deck_size": 24}, visibility="public")
    table.play(1)
    defender = table.view()["round"]["defender"]
    left = table.act(defender, "resign")
    assert [event["type"] for event in left["events"]] == ["resigned"]
    assert [p["left"] for p in left["game"]["players"]] == [s == defender for s in range(4)]
    assert left["game"]["you"]["legal_actions"] == []
    assert (
        problem(table.post(defender, "take"), 409, "rule_violation")["rule"]
        == "leaver-acts-no-more"
    )

    def finished():
        view = table.play(until=lambda view: view["round"]["turn"] == defender)
        return view["status"] == "finished" and view

    end = eventually(finished)
    assert end["winners"] and defender not in end["winners"]
    assert end["players"][defender]["score"] == 0
    report = verify(table.read("/record"))
    assert report.valid and "leaver" in {finding.check for finding in report.not_proved}


def test_a_claim_against_a_late_thrower_only_passes_for_them(api):
    table = api.table(rules=FOUR, deals=DEAL, seconds_per_move=30)
    table.act(0, "attack 7S")
    table.act(1, "defend 8S")
    api.skip(31)
    [event] = table.act(1, "claim_timeout")["events"]
    assert (event["type"], event["rule"], event["data"]) == (
        "attack_ended",
        "late-thrower-passes",
        {"seat": 0, "claimed_by": 1},
    )
    assert table.view()["round"]["turn"] == 2 and not table.view()["players"][0]["left"]
    assert verify(table.read("/record")).valid


@on_one_store
def test_analysis_is_offered_at_a_larger_table(api):
    table = api.table(rules={"players": 3, "deck_size": 24, "points_to_win": 1})
    table.play()
    events = table.events()
    two_left = next(event["version"] for event in events if event["type"] == "went_out")
    [analysis] = table.read("/analysis")["rounds"]
    assert (
        analysis["endgame_moves"] == sum(event["rule"] is None for event in events[two_left:]) > 0
    )

import pytest

from durak.model.actions import ACTIONS
from durak.model.events import EVENT_CLASSES
from durak.rules import CATALOGUE
from durak_api import verify
from durak_api.testing import Sandbox
from tests.support.api import Http, Table
from tests.support.hosting import bearer
from tests.support.house_rules import FILES, MODULES
from tests.support.quick import TESTS

EXAMPLES = {(rule.id, each.title): each for rule in CATALOGUE.values() for each in rule.examples}
# These refuse only the server's own commands, or a claim in the instant before a bot moves.
NEVER_SENT = {"deadline-must-have-passed", "deserted-table-waits", "leaver-has-no-clock"}
ENDINGS = {
    "round_ended": {
        "no-cards-left-is-a-draw",
        "last-with-cards-is-durak",
        "endless-round-is-a-draw",
    },
    "game_ended": {
        *("first-to-points-wins", "position-is-one-round", "leaving-ends-game"),
        *("resigning-early-cancels", "host-cancels-before-deal", "deserted-game-is-abandoned"),
    },
}


def send(http, step):
    headers = bearer(step["token"]) if step["token"] else {}
    return http.request(step["method"], step["path"], json=step["body"], headers=headers)


def facts_in(table):
    """As an example's `then` states them, from what a client can read."""
    view = table.view()
    facts = {"status": view["status"], "winners": view["winners"]}
    facts["seated"] = [player["seat"] for player in view["players"]]
    facts["scores"] = [player["score"] for player in view["players"]]
    if round := view["round"]:
        facts |= {name: round[name] for name in ("turn", "attacker", "defender", "pile_count")}
        facts["table"] = " ".join("/".join(filter(None, p.values())) for p in round["table"])
    return facts


@pytest.fixture
def with_house_rules(example_packs):
    with Sandbox(rule_packs=FILES) as sandbox, Http(sandbox.url) as http:
        yield sandbox, http


def test_every_scenario_is_its_example_and_together_they_reach_everything(with_house_rules):
    sandbox, http = with_house_rules
    refusals, actions, cited = set(), set(), set()
    for entry in sandbox.scenarios():
        name = entry["name"]
        made = sandbox.scenario(name)
        table = Table(http, made["game"], dict(enumerate(made["tokens"])))
        events = table.events()
        if made["refused_by"]:
            assert send(http, made["next"]).json()["rule"] == entry["refused_by"], name
            refusals.add(made["refused_by"])
        else:
            assert made["next"] is None, name
            actions |= {word for step in entry["steps"] for word in step.split()}
        cited |= {(event["type"], event["rule"]) for event in events}

        example = EXAMPLES.get((entry["rule"], entry["title"]))
        has_a_bot = any(p["bot"] or p.get("left") or p.get("away") for p in made["game"]["players"])
        is_created = entry["steps"] or not entry["refused_by"]
        if example and is_created and not has_a_bot and "for_away" not in example.play:
            stated, found = example.then, facts_in(table)
            shared = stated.keys() & found.keys()
            assert {k: found[k] for k in shared} == {k: stated[k] for k in shared}, name
        if made["game"]["status"] == "finished":
            assert verify(table.read("/record"), packs=MODULES.values()).valid, name

    in_the_catalogue = {each.then.get("refused") for each in EXAMPLES.values()} - {None}
    assert in_the_catalogue - refusals == NEVER_SENT
    assert actions >= ACTIONS.keys()
    assert {kind for kind, _ in cited} == EVENT_CLASSES.keys()
    assert {(kind, rule) for kind, rules in ENDINGS.items() for rule in rules} <= cited


def test_no_name_is_ever_taken_away(sandbox):
    """Clients' tests use them. If an example's title must change, keep a scenario of that name."""
    released = (TESTS / "sandbox/scenario_names.txt").read_text().split()
    assert set(released) - {entry["name"] for entry in sandbox.scenarios()} == set()


@pytest.mark.parametrize(
    ("name", "table_cards", "card_counts", "winners"),
    [
        ("transfer", ["7S", "7H"], [5, 5], []),
        ("pair", ["7S", "7C"], [4, 6], []),
        ("take-with-throw-ins", [], [6, 9], []),
        ("hand-of-twenty", [], [20, 6], []),
        ("timeout", [], [6, 6], [1]),
        ("draw", [], [0, 0], [0, 1]),
        ("win", [], [0, 2], [0]),
    ],
)
def test_a_common_scenario(table_in, name, table_cards, card_counts, winners):
    view = table_in(name).view(0)
    assert [pair["attack"] for pair in view["round"]["table"]] == table_cards
    assert [player["card_count"] for player in view["players"]] == card_counts
    assert view["winners"] == winners


def test_a_full_lobby_has_a_second_page(sandbox, http):
    sandbox.scenario("full-lobby")
    first = http.get("/v1/games?status=waiting").json()
    second = http.get("/v1/games", params={"status": "waiting", "cursor": first["next_cursor"]})
    assert (len(first["games"]), len(second.json()["games"])) == (20, 10)


@pytest.mark.parametrize(("name", "steps"), [("draw", 1), ("timeout", 0)])
def test_a_scenario_can_stop_short_of_its_end_and_gives_the_next_step(sandbox, http, name, steps):
    made = sandbox.scenario(name, steps=steps)
    assert (made["game"]["status"], made["refused_by"]) == ("playing", None)
    assert send(http, made["next"]).status_code == 200
    assert Table(http, made["game"]).view()["status"] == "finished"
    assert sandbox.report()["findings"] == []


def test_setting_up_meets_no_fault_and_is_not_judged(sandbox):
    sandbox.fault("act", "bad_gateway")
    sandbox.scenario("transfer")
    report = sandbox.report()
    assert (report["request_count"], len(report["pending_faults"])) == (0, 1)


def test_a_new_rule_brings_its_own(write_pack):
    with Sandbox(rule_packs=[write_pack()]) as sandbox, Http(sandbox.url) as http:
        added = [each for each in sandbox.scenarios() if each["rule"] not in (None, *CATALOGUE)]
        [refused] = [each for each in added if each["refused_by"]]
        made = sandbox.scenario(refused["name"])
        assert made["game"]["rules"]["packs"] == ["spades"]
        assert send(http, made["next"]).json()["rule"] == refused["rule"]

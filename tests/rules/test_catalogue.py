import re
from dataclasses import replace

import pytest

from durak import Game
from durak.examples import mismatches, options_of, run
from durak.options import OPTION_SPECS, PRESETS
from durak.rules import CATALOGUE, rulebook
from durak.rules.book import NoRuleAnswers, Rulebook

RULES = [pytest.param(rule, id=rule.id) for rule in CATALOGUE.values()]
EXAMPLES = [
    pytest.param(example, id=f"{rule.id}: {example.title}")
    for rule in CATALOGUE.values()
    for example in rule.examples
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_worked_example_comes_out_as_it_says(example):
    assert example.then
    assert mismatches(example) == {}


@pytest.mark.parametrize("rule", RULES)
def test_switching_a_rule_off_makes_one_of_its_own_examples_fail(rule):
    others = [other for other in CATALOGUE.values() if other is not rule]

    def fails(example):
        try:
            return bool(mismatches(example, others))
        except NoRuleAnswers:
            return True

    assert any(map(fails, rule.examples))


@pytest.mark.parametrize("rule", RULES)
def test_the_engine_consults_a_rule_in_its_examples(rule):
    calls = []
    spy = replace(rule, code=lambda *facts: calls.append(facts) or rule.code(*facts))
    for example in rule.examples:
        assert rule in rulebook(options_of(example)).rules
        run(example, [spy if other is rule else other for other in CATALOGUE.values()])
    assert calls


@pytest.mark.parametrize("rule", [r for r in RULES if r.values[0].kind == "restriction"])
def test_a_restriction_has_an_accepted_and_a_refused_example(rule):
    assert {example.then.get("refused") for example in rule.examples} == {None, rule.id}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_one_sentence_under_a_plain_id(rule):
    assert re.fullmatch("[a-z]+(-[a-z]+)+", rule.id)
    assert rule.sentence.endswith(".") and ". " not in rule.sentence
    assert rule.replaces is None or rule.replaces in CATALOGUE


def test_a_variant_is_a_short_list_of_differences():
    basic, podkidnoy = (
        {r.id for r in rulebook(PRESETS[n].options).rules} for n in list(PRESETS)[:2]
    )
    assert basic - podkidnoy == {"take-ends-bout", "out-at-once"}
    assert podkidnoy - basic == {
        "max-attacks",
        "throw-in-after-take",
        "out-after-bout",
        "no-cards-left-is-a-draw",
    }


def test_a_rule_of_a_later_revision_leaves_older_games_alone():
    old = CATALOGUE["draw-to-six"]
    fix = replace(old, id="draw-to-seven", replaces=old.id, since_revision=2)
    books = [Rulebook(PRESETS["basic"].options, [*CATALOGUE.values(), fix], n) for n in (1, 2)]
    assert [book.draws.id for book in books] == ["draw-to-six", "draw-to-seven"]


def test_an_option_of_a_later_revision_is_not_in_an_older_games_log(monkeypatch):
    monkeypatch.setitem(OPTION_SPECS, "teams", OPTION_SPECS["teams"]._replace(since_revision=2))
    assert OPTION_SPECS.keys() - Game(seed=1).events()[0]["data"]["rules"].keys() == {"teams"}

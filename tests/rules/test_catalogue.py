import re
from dataclasses import replace
from functools import partial

import pytest

from durak.engine.examples import mismatches, run, steps_of
from durak.model.cards import ANY_CARD
from durak.model.options import PRESETS
from durak.rules import CATALOGUE, rulebook
from durak.rules import questions as q
from durak.rules.catalogue import Catalogue
from tests.rules.near_misses import NEAR_MISSES
from tests.support.catalogues import book_for, some_example_fails, with_code
from tests.support.rotation import rotated, rotations

RULES = [pytest.param(rule, id=rule.id) for rule in CATALOGUE.every_wording]
EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.id}: {example.title}")
    for rule in CATALOGUE.every_wording
    for example in rule.examples
]


def of_kind(kind):
    return [rule for rule in RULES if rule.values[0].kind == kind]


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_a_worked_example_comes_out_as_it_says_from_every_seat(rule, example):
    assert example.then
    assert mismatches(example, book_for(rule, example)) == {}
    for places in rotations(example):
        assert mismatches(rotated(example, places), book_for(rule, example)) == {}, places


@pytest.mark.parametrize("rule", of_kind("restriction"))
def test_a_restriction_that_allows_everything_fails_one_of_its_own_examples(rule):
    allowed = {q.CREATE: None} | dict.fromkeys(q.ABOUT_MOVE.values(), ANY_CARD)
    lenient = with_code(rule, lambda facts: allowed.get(rule.questions[0], True))
    if rule.id == "no-transfers":  # a transfer that gets through needs somewhere to go
        target = CATALOGUE["transfer-passes-attack"]
        wordings = lenient.every_wording
        lenient = Catalogue(replace(r, when=None) if r is target else r for r in wordings)
    refusals = [example for example in rule.examples if example.then.get("refused") == rule.id]
    assert refusals
    for example in refusals:
        assert mismatches(example, book_for(rule, example, lenient))


@pytest.mark.parametrize("rule", of_kind("permission"))
def test_without_a_permission_one_of_its_own_examples_fails(rule):
    others = (other for other in CATALOGUE.every_wording if other is not rule)
    assert some_example_fails(rule, Catalogue(others))


@pytest.mark.parametrize("rule", of_kind("procedure"))
def test_a_procedure_that_is_nearly_right_fails_one_of_its_own_examples(rule):
    assert NEAR_MISSES[rule.id]
    for number, wrong in enumerate(NEAR_MISSES[rule.id]):
        assert some_example_fails(rule, with_code(rule, partial(wrong, rule.code))), number


@pytest.mark.parametrize("rule", RULES)
def test_the_engine_consults_a_rule_in_its_examples(rule):
    calls = []
    spied_on = with_code(rule, lambda *facts: calls.append(facts) or rule.code(*facts))
    for example in rule.examples:
        assert rule in book_for(rule, example).rules
        run(example, book_for(rule, example, spied_on))
    assert calls


@pytest.mark.parametrize("rule", of_kind("restriction"))
def test_a_restriction_has_an_accepted_and_a_refused_example(rule):
    assert {example.then.get("refused") for example in rule.examples} == {None, rule.id}


def questions_put_by(example):
    """The names of the restrictions' questions that its last step asks."""
    words = " ".join(steps_of(example)[-1:]).split()
    names = {"free seat" if word == "free" else word for word in words} or {"create"}
    if names & q.ABOUT_MOVE.keys():
        names.add("move")
    return names | ({"signature"} if example.signers else set())


@pytest.mark.parametrize("rule", of_kind("restriction"))
def test_a_restriction_has_a_refused_example_for_each_question_that_it_answers(rule):
    """So dropping any one of its questions fails an example."""
    refusals = [example for example in rule.examples if example.then.get("refused") == rule.id]
    covered = set().union(*map(questions_put_by, refusals))
    assert {question.name for question in rule.questions} - covered == set()


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_one_sentence_under_a_plain_id(rule):
    assert re.fullmatch("[a-z]+(-[a-z]+)+", rule.id)
    assert rule.sentence.endswith(".") and ". " not in rule.sentence
    assert not re.search("[`_]", rule.sentence)  # it is for card players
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

"""The page has tables of its own. These tests fail until they have each new event or move."""

import re

import pytest

from durak.model import events as e
from durak.model.actions import ACTION_OF_EVENT, ACTIONS, ANY_MOVE, HOUSE, MOVES, Action
from durak.model.evolve import bout_after
from durak.model.movements import movements_of
from durak.model.state import new_bout
from tests.support.js_verifier import TODAYS, run_node
from tests.support.sample_events import sample_of, shown_samples

OPENINGS = {"dealer_chosen", "cards_dealt", "trump_revealed", "position_set"}
SAMPLE_ACTIONS = [
    Action(kind.type, "9C" if kind.has_card else None, move="swap" if kind.type == HOUSE else None)
    for kind in ACTIONS.values()
]


@pytest.fixture(scope="module")
def read():
    events = shown_samples()
    del events["attack_ended"]["data"]["claimed_by"]  # or it would record a claim
    job = {"events": list(events.values()), "words": list(map(str, SAMPLE_ACTIONS))}
    return run_node(script="tests/web/read_events.mjs", **job)


def test_the_pages_verifier_has_the_engines_account_of_the_cards(read):
    assert read["movements"] == {
        kind: [
            {"cards": list(each.cards), "source": each.source, "target": each.target}
            for each in movements_of(sample_of(event_class))
        ]
        for kind, event_class in e.EVENT_CLASSES.items()
        if kind not in OPENINGS
    }


def test_the_pages_verifier_knows_each_actions_words_and_its_event(read):
    assert read["signed"] == [action.to_json() for action in SAMPLE_ACTIONS]
    assert read["recorded"] == ACTION_OF_EVENT


def test_the_pages_verifier_knows_which_attacks_a_move_leaves_unbeaten(read):
    bout = bout_after(new_bout(0, 1), e.Attacked(0, "9H"))
    for event in (sample_of(kind.event_class) for kind in MOVES.values()):
        assert read["unbeaten"][event.type] == list(bout_after(bout, event).unbeaten)


def keys_of(table, file):
    entries = re.search(rf"{table} = {{(.*?)\n *}}", (TODAYS / file).read_text("utf-8"), re.DOTALL)
    return set(re.findall(r'(\w+)"?: ', entries[1]))


def test_the_page_has_words_for_every_move():
    assert keys_of("VERBS", "prompt.js") == set(ANY_MOVE)
    assert keys_of("labels", "prompt.js") >= {k.type for k in MOVES.values() if not k.has_card}
    assert keys_of("VERBS", "templates/example.html") == ACTIONS.keys()

"""The one account of where the cards go, and the readers that fold it."""

import io
import json
import random
import re
from collections import defaultdict

import pytest
from rich.console import Console

from durak import Game, InvalidInput, imagine, make_bot
from durak.library.game import log_of
from durak.model.cards import UNKNOWN, ordered_deck
from durak.model.events import EVENT_CLASSES
from durak.model.movements import movements_of
from durak.model.wire import event_json, parse_event
from durak_api import verify
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.story import Story
from scripts.random_play import random_move, random_rules
from tests.support.bounded import as_long_as
from tests.support.js_verifier import js_reports
from tests.support.records import first, forged, record
from tests.support.sample_events import sample_of, shown_samples

# For the sample events: the cards, from where, to where, and whether face up. Others move none.
ACCOUNT = {
    "attacked": [("10H", 1, "table", True)],
    "defended": [("10H", 1, "table", True)],
    "transferred": [("10H", 1, "table", True)],
    "shown": [("10H", 1, 1, True)],
    "house_moved": [("10H", 1, 1, True)],
    "cards_moved": [("6H", 1, "trump", True), ("AH", "trump", "discard", True)],
    "bout_ended": [("JS QS", "table", 5, True)],
    "cards_drawn": [("JS QS", "pile", 1, False)],
    "cards_dealt": [
        ("6C", "deck", 0, False),
        ("7C", "deck", 1, False),
        ("8C 9C", "deck", "pile", False),
    ],
    "trump_revealed": [("10H", 3, 3, True)],
    "position_set": [
        ("? ? ?", "deck", 0, False),
        ("? ? ? ?", "deck", 1, False),
        ("? ? ? ? ? ? ? ? ?", "deck", "pile", False),
        ("QC KC AC", "deck", "table", True),
        ("6S 7S", "deck", "discard", True),
        ("KD", "trump", "trump", True),
    ],
}
# Their cards are no round's: the cut's, and those that the creator arranged in the open.
OUTSIDE_A_ROUND = ("dealer_chosen", "game_created")
UNKNOWN_EVENT = {"version": 1, "type": "card_burned", "rule": None, "data": {"seat": 0}}


def cards_named_in(shown):
    return set(re.findall('"((?:10|[2-9JQKA])[CDHS])"', json.dumps(shown)))


@pytest.mark.parametrize("kind", EVENT_CLASSES)
def test_each_event_moves_these_cards(kind):
    movements = movements_of(sample_of(EVENT_CLASSES[kind]))
    found = [(" ".join(m.cards), m.source, m.target, m.is_face_up) for m in movements]
    assert found == ACCOUNT.get(kind, [])


@pytest.mark.parametrize("kind", sorted(EVENT_CLASSES.keys() - set(OUTSIDE_A_ROUND)))
@pytest.mark.parametrize("reader", [None, 0, 1])
def test_an_event_tells_a_reader_the_cards_that_they_see_move_and_no_other(kind, reader):
    event = sample_of(EVENT_CLASSES[kind])
    shown = event_json(event, 1, reader, revealed=False)
    shown["data"].pop("against", None)  # it is on the table already
    seen = {card for m in movements_of(event) if m.is_seen_by(reader) for card in m.cards}
    assert cards_named_in(shown) == seen - {UNKNOWN}


@pytest.mark.parametrize("seed", range(8))
def test_the_movements_alone_give_the_hands_that_the_players_see(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    game = Game(rules, seed=seed)
    for _ in as_long_as(lambda: not game.rounds_ended):
        zones = defaultdict(set, deck=set(ordered_deck(rules["deck_size"])))
        zones["trump"] = zones["pile"]
        for movement in (each for event in log_of(game) for each in movements_of(event)):
            if movement.source != movement.target:
                assert zones[movement.source] >= set(movement.cards)
                zones[movement.source] -= set(movement.cards)
                zones[movement.target] |= set(movement.cards)
        for seat in range(rules["players"]):
            assert zones[seat] == set(game.view(seat)["you"]["hand"])
        game.play(*random_move(game, rng))


@pytest.mark.parametrize(
    "read",
    [
        lambda view, events: parse_event(events[-1]),
        lambda view, events: imagine(view, events, seed=0),
        make_bot("expert"),
    ],
    ids=["replay", "imagine", "expert"],
)
def test_an_unknown_event_is_an_error(read):
    game = Game("podkidnoy", seed=1)
    view, events = game.view(game.turn), game.round_events(game.turn)
    view["version"] += 1
    with pytest.raises(InvalidInput, match="'card_burned' is unknown to this release"):
        read(view, [*events, {**UNKNOWN_EVENT, "version": view["version"]}])


def test_neither_verifier_skips_an_unknown_event():
    def insert(events):
        lead = first(events, "attacked")
        events.insert(events.index(lead), lead | UNKNOWN_EVENT)

    original = record()
    version, changed = first(original["events"], "attacked")["version"], forged(original, insert)
    for report in (verify(changed).to_json(), *js_reports([changed])):
        assert (report["failure"]["version"], report["failure"]["check"]) == (version, "rules")


@pytest.mark.parametrize("kind", [*EVENT_CLASSES, "card_burned"])
def test_the_terminal_tells_every_event_and_owns_up_to_an_unknown_one(kind):
    text, events = io.StringIO(), shown_samples() | {"card_burned": UNKNOWN_EVENT}
    story = Story(Painter(Console(file=text)))
    story.learn_names({"type": "player_joined", "data": {"seat": s, "name": "A"}} for s in range(6))
    story.tell(events[kind])
    assert ("cannot tell" in text.getvalue()) == (kind == "card_burned")

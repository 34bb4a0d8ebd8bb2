"""Games in the notation to test with. The example is the one in docs/notation.md, as it stands."""

import random
import re

from durak import Game
from scripts.generate import ROOT
from scripts.random_play import random_move, random_rules
from tests.support.bounded import as_long_as

PAGE = (ROOT / "docs/notation.md").read_text("utf-8")
TEXTS = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
EXAMPLE = TEXTS[0]


def example_with(words):
    return next(text for text in TEXTS if words in text)


def changed(old, new, text=EXAMPLE):
    assert old in text
    return text.replace(old, new)


def random_game(seed, names=None, **rules):
    """A game under random rules, played to its end, in which players sometimes resign."""
    rng = random.Random(seed)
    game = Game(random_rules(rng) | {"points_to_win": 2} | rules, seed=seed, names=names)
    for _ in as_long_as(lambda: not game.over):
        if rng.random() < 0.002 or game.rounds_ended > 2:
            game.play(
                "resign",
                rng.choice([p["seat"] for p in game.view()["players"] if not p.get("left")]),
            )
        else:
            game.play(*random_move(game, rng))
    return game


def cards_and_results(events):
    """All that happened to the cards, and who won, from events as the API shows them."""
    told = []
    for event in events:
        data = {key: value for key, value in event["data"].items() if key not in ("seed", "cuts")}
        if event["type"] not in ("game_created", "player_joined", "dealer_chosen", "attack_ended"):
            told.append((event["type"], data, event.get("private")))
    return told


def blanked(text, headers="Hand|Pile|Dealer"):
    return re.sub(f"(?m)^({headers}).*\n", "", text)

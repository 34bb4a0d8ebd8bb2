"""The rule packs in docs/examples/packs, as they stand, and games that reach all that they do."""

import random
import sys
from importlib import import_module

import pytest

from durak import Game
from durak.packs import Chapter, HouseMove, Pack
from durak.rules.packs import LOADED
from scripts.generate import ROOT
from tests.support.api import deal_of
from tests.support.bounded import as_long_as

FOLDER = ROOT / "docs/examples/packs"
MODULES = {"swap-trump": "swap_trump", "new-deal": "new_deal", "epaulettes": "epaulettes"}
FILES = [str(FOLDER / f"{module}.py") for module in MODULES.values()]
ALL_THREE = {"preset": "podkidnoy", "packs": list(MODULES), "points_to_win": 2}

ALONE_AND_TOGETHER = pytest.mark.parametrize(
    "names", [*([name] for name in MODULES), list(MODULES)], ids="+".join
)
# The rule that the log cites when each pack has had its effect.
EFFECT = {
    "swap-trump": "swap-takes-trump-card",
    "new-deal": "new-deal-voids-round",
    "epaulettes": "epaulettes",
}

# Hearts are trumps. Seat 0 leads and holds the six of trumps, and seat 1 holds five clubs.
_HANDS = ["6H 7D 8D 9S 10S JD", "6C 7C 8C 10C JC 7H", "9C QC 9D QD 8S QS"]
DEAL = deal_of(_HANDS[:2], trump="AH")
SWAP = {"type": "house", "move": "swap-trump", "card": "6H"}
NEW_DEAL = {"type": "house", "move": "new-deal"}


@pytest.fixture
def example_packs(monkeypatch):
    """The modules' names. They are loaded for this test alone, and one test has their trial."""
    monkeypatch.syspath_prepend(FOLDER)
    for module in MODULES.values():
        untried(import_module(module).pack)
    yield list(MODULES.values())
    LOADED.clear()
    for module in MODULES.values():
        sys.modules.pop(module, None)


def game_under(names, rules=None, **options):
    rules = {"preset": "podkidnoy", **(rules or {}), "packs": names}
    return Game(rules, packs=[MODULES[name] for name in names], **{"seed": 0, **options})


def eager_move(game, rng):
    """Any house move that there is. Otherwise the sixes are kept for last, to be epaulettes."""
    for seat in range(len(game.scores)):
        for action in game.view(seat)["you"]["legal_actions"]:
            if action["type"] == "house":
                return action, seat
    plays = [action for action in game.legal_actions if action.card]
    others = [action for action in plays if not action.card.startswith("6")]
    may_keep = len(game.view(game.turn)["you"]["hand"]) > 1 and game.legal_actions != tuple(plays)
    return rng.choice(others or (not may_keep and plays) or game.legal_actions[-1:]), game.turn


def eventful_game(names, rules=None):
    """The first seeded game, played to its end, in which each of these packs has its effect."""
    rules = {"points_to_win": 2, "players": 2, **(rules or {})}
    deals = deal_of(_HANDS[: rules["players"]], trump="AH")
    for seed in range(100):
        game = game_under(names, rules, seed=seed, deals=deals)
        rng = random.Random(seed)
        for _ in as_long_as(lambda: not game.over):
            game.play(*eager_move(game, rng))
        if {event["rule"] for event in game.events()} >= {EFFECT[name] for name in names}:
            return game
    raise AssertionError("no game had every effect")


def pack_with_move(effects, allowed=None, **options):
    """A pack that is not tried, whose move `odd` has these effects wherever it is allowed."""
    chapter, move = Chapter("Odd"), HouseMove("odd", "Odd move", **options)
    chapter.rule("odd-effects", "It is odd.", move.effects, examples=[])(effects)
    if allowed:
        chapter.rule("odd-allowed", "It is rare.", move.allowed, examples=[])(allowed)
    return Pack("odd", "1", [chapter])


def untried(pack):
    """Loads it without its trial, which takes time and might find the fault that is wanted."""
    LOADED[pack.id] = pack
    return [pack]


def tables_with_every_effect(http):
    """At a server with the three packs: a swap and a new deal, and then an epaulette."""
    dealt = http.table(rules=ALL_THREE, deals=DEAL)
    dealt.act(0, SWAP)
    dealt.act(1, NEW_DEAL)
    ending = http.table(rules=ALL_THREE, position={"hands": [["6S"], ["7C"]], "trump": "H"})
    ending.act(0, "attack 6S")
    ending.act(1, "take")
    return dealt, ending

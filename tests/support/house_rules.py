"""The rule packs in docs/examples/packs, as they stand, and games that reach all that they do."""

import sys

import pytest

from durak.rules.packs import LOADED
from scripts.generate import ROOT
from tests.support.api import deal_of

FOLDER = ROOT / "docs/examples/packs"
MODULES = {"swap-trump": "swap_trump", "new-deal": "new_deal", "epaulettes": "epaulettes"}
FILES = [str(FOLDER / f"{module}.py") for module in MODULES.values()]
ALL_THREE = {"preset": "podkidnoy", "packs": list(MODULES), "points_to_win": 2}

# Hearts are trumps. Seat 0 leads and holds the six of trumps, and seat 1 holds five clubs.
DEAL = deal_of(["6H 7D 8D 9S 10S JD", "6C 7C 8C 10C JC 7H"], trump="AH")
SWAP = {"type": "house", "move": "swap-trump", "card": "6H"}
NEW_DEAL = {"type": "house", "move": "new-deal"}


@pytest.fixture
def example_packs(monkeypatch):
    """The modules' names, which can now be imported. Nothing stays loaded after the test."""
    monkeypatch.syspath_prepend(FOLDER)
    yield list(MODULES.values())
    LOADED.clear()
    for module in MODULES.values():
        sys.modules.pop(module, None)


def tables_with_every_effect(http):
    """At a server with the three packs: a swap and a new deal, and then an epaulette."""
    dealt = http.table(rules=ALL_THREE, deals=DEAL)
    dealt.act(0, SWAP)
    dealt.act(1, NEW_DEAL)
    ending = http.table(rules=ALL_THREE, position={"hands": [["6S"], ["7C"]], "trump": "H"})
    ending.act(0, "attack 6S")
    ending.act(1, "take")
    return dealt, ending

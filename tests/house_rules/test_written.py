"""House moves and voided rounds in the notation."""

import re

import pytest

from durak import Game, notation
from durak.packs import questions
from tests.support.house_rules import ALONE_AND_TOGETHER, MODULES, eventful_game, untried
from tests.support.packs import pack_of
from tests.support.written import PAGE, blanked, cards_and_results, changed

pytestmark = pytest.mark.usefixtures("example_packs")
PACKS = list(MODULES.values())
[TEXT] = re.findall(r"```text\n(Rules: podkidnoy packs=.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
@ALONE_AND_TOGETHER
@pytest.mark.parametrize("rules", [{}, {"preset": "classic", "players": 3}], ids=["2", "open"])
def test_a_game_is_written_and_read_back(names, rules):
    game = eventful_game(names, rules)
    text = notation.write(game)
    again = notation.read(text, packs=PACKS)
    assert cards_and_results(again.events()) == cards_and_results(game.events())
    assert notation.write(again) == text
    assert notation.check(blanked(text, "Pile"), packs=PACKS).verdict == "legal"


def test_the_documented_text_is_legal_and_its_first_round_is_voided():
    report = notation.check(TEXT, packs=PACKS)
    assert report.verdict == "legal"
    assert report.notes == ("Round 1 is voided, by the rule new-deal-voids-round.",)


@pytest.mark.parametrize(
    ("old", "new", "verdict", "line", "reason"),
    [
        ("swap-trump 6H", "swap-trump 7H", "illegal", 10, "swap-needs-lowest-trump"),
        ("JC 7H", "JD 7H", "illegal", 6, "new-deal-needs-five"),
        ("attack AH", "attack 6H", "illegal", 11, "card-must-be-held"),
        ("North house swap-trump 6H, ", "", "illegal", 11, "card-must-be-held"),
        ("house swap-trump", "house swap", "unreadable", 10, "swap-trump, new-deal"),
        ("house swap-trump", "house", "unreadable", 10, "Name the move after house"),
        ("South house new-deal", "redeal", "unreadable", 6, "No rule of these packs voids"),
    ],
)
def test_a_fault_is_named(old, new, verdict, line, reason):
    report = notation.check(changed(old, new, TEXT), packs=PACKS)
    assert (report.verdict, report.fault.line) == (verdict, line)
    assert reason in repr(report.fault)


def test_a_deal_that_a_pack_voids_is_written_as_redeal():
    packs = untried(pack_of(questions.VOID_DEAL, lambda rules, round: round.deal.number < 3))
    game = Game({"packs": ["test"], "points_to_win": 1}, seed=1, packs=packs)
    game.play("resign")
    text = notation.write(game)
    assert text.splitlines().count("redeal") == 2
    again = notation.read(text, packs=packs)
    assert cards_and_results(again.events()) == cards_and_results(game.events())
    last_round = text[text.rindex("Rules:") :]
    assert "Voided: 2" in last_round and notation.check(last_round, packs=packs).verdict == "legal"

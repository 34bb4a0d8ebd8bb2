"""Texts that start from a position."""

import json
import random

import pytest

from durak import Game
from durak.notation import check, read, write
from scripts.random_play import random_move, random_rules
from tests.support.api import on_one_store, problem
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.written import cards_and_results, changed, example_with

POSITION = example_with("Lead:")


def test_the_documented_position_is_solved_and_played_out():
    solved = json.loads(durak("solve", "-", "--json", input=POSITION).output)
    assert (solved["value"], [move["card"] for move in solved["best_moves"]]) == (
        "win",
        ["KC", "KH"],
    )
    played = POSITION + "North leads KC KH, South takes\nNorth leads JS, South beats KS"
    report = check(played)
    assert (report.fault, report.winners, report.unchecked) == (None, (0,), ())
    assert report.rounds[0].hands == (("KC", "KH", "JS"), ("KS", "JC", "9D"))
    blunder = POSITION + "North leads JS, North resigns"
    told = durak("replay", "-", "--analyze", input=blunder).output
    assert "South holds K♠ J♣ 9♦" in told and "Better: attack K♣ K♥" in told


def test_a_position_may_be_in_the_middle_of_a_bout():
    text = POSITION + "Table: 7C/8C, 7H\nTaking: yes\nPile: 6C AD\nScore: 2, 1\n"
    expected = Game.from_position(
        {"preset": "perevodnoy", "order": "open"},
        hands=["KC KH JS", "KS JC 9D"],
        table="7C/8C 7H",
        taking=True,
        pile="6C AD",
        scores=[2, 1],
    )
    assert cards_and_results(read(text).events()) == cards_and_results(expected.events())
    assert read(text + "North attack KC").view(1)["you"]["hand"] == "7C 8C JC 9D 7H KS".split()


@pytest.mark.parametrize(
    ("old", "new", "verdict", "cause"),
    [
        ("9D", "?", "unreadable", "leave Lead out"),
        ("Hand South: KS JC 9D", "", "unreadable", "add Hand South"),
        ("Lead: North", "Lead: Nort", "unreadable", "Did you mean North?"),
        ("9D", "9D\nTaking: South", "unreadable", "Taking: yes"),
        ("9D", "9D\nTable: /7C", "unreadable", "attack first"),
        ("9D", "9D\nLeft: South", "unreadable", "leave Left out"),
        ("9D", "KC", "illegal", "repeats KC"),
        ("9D", "9D\nTable: 8C/7C", "illegal", "cannot have had"),
        ("9D", "9D\nNorth attack 6C", "illegal", "has 6C nowhere"),
        ("9D", "9D\nSouth attack 9D", "illegal", "waits for North"),
    ],
)
def test_a_faulty_position_names_the_cause(old, new, verdict, cause):
    report = check(changed(old, new, POSITION))
    assert report.verdict == verdict and cause in report.fault.detail


@pytest.mark.parametrize("seed", range(12))
def test_a_game_from_a_position_is_written_and_read_again_at_any_point(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) | {"deck_size": 36, "players": 3, "teams": False, "max_attacks": 6}
    rules |= {"opening_limit": "none", "points_to_win": 3}
    cards = rng.sample([rank + suit for rank in "789J" for suit in "DHS"], 12)
    game = Game.from_position(
        rules,
        hands=[cards[:2], cards[2:7], cards[7:10]],
        pile=cards[10:] if seed % 2 else (),
        trump=None if seed % 2 else rng.choice(["H", "AS"]),
        attacker=seed % 3,
        table=rng.choice(["", "7C", "7C/9C"]),
        scores=[0, 2, 1],
    )
    for step in as_long_as(lambda: not game.over):
        if rng.random() < 0.2:
            assert read(write(game)).events()[1:] == game.events()[1:], step
        game.play(*random_move(game, rng))
    assert cards_and_results(read(write(game)).events()) == cards_and_results(game.events())
    assert write(read(write(game))) == write(game)


@on_one_store
def test_the_route_writes_a_position_once_its_table_is_full(api):
    table = api.create(position={"hands": [["7C", "9D"], ["8C"]], "trump": "H"})
    table.join("A")
    problem(table.get("/record", format="notation"), 409, "round_not_ended")
    table.join("B")
    table.act(0, "attack 7C")
    assert table.get("/record", format="notation").text == (
        "Rules: basic\nPlayers: A, B\nLead: A\nTrump: H\nHand A: 7C 9D\nHand B: 8C\n\nA attack 7C\n"
    )

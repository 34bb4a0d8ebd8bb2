"""Moves on lines in any way, and a trump that is only a suit."""

import re

import pytest

from durak.notation import check, read, write
from tests.support.cli import durak
from tests.support.written import blanked, cards_and_results, example_with, random_game

HEADER = "Rules: {}\nPlayers: A, B\nLead: A\nTrump: S\nHand A: 7C 7D 7H 9C\nHand B: 8C 8D KC KD\n"


def text_of(moves, rules="podkidnoy"):
    """The moves start on line 7, and ` / ` is a new line."""
    return HEADER.format(rules) + moves.replace(" / ", "\n")


def table_after(moves, rules="podkidnoy"):
    return [pair["attack"] for pair in read(text_of(moves, rules)).view()["round"]["table"]]


@pytest.mark.parametrize(
    "relaid",
    [
        lambda text: re.sub(", (?=Player . [a-z])", "\n", text),
        lambda text: re.sub("(?<=[a-zA-Z])\n(?=Player . [a-z])", ", ", text),
    ],
    ids=["one move to a line", "one round to a line"],
)
def test_an_honest_game_is_itself_in_any_layout_or_else_ambiguous(relaid):
    games = [(game, write(game)) for game in map(random_game, range(200, 216))]
    unsettled = 0
    for game, text in (each for each in games if "resign" not in each[1]):
        assert relaid(text) != text
        if (report := check(relaid(text))).legal:
            assert cards_and_results(read(relaid(text)).events()) == cards_and_results(
                game.events()
            )
        else:
            unsettled += 1
            assert report.verdict == "unreadable" and "write done before it" in report.fault.detail
    assert unsettled <= 1
    assert "illegal" not in {check(blanked(relaid(text))).verdict for _, text in games}


def test_the_documented_text_with_one_move_to_a_line_is_legal():
    assert check(example_with("North: ")).legal


def test_the_moves_that_follow_tell_an_added_card_from_a_lead():
    assert table_after("A led 7C / B took / A led 7D / B beat 8D") == ["7D"]
    assert table_after("A led 7C / B took / A added 7D / A led 9C / B beat KC") == ["9C"]


def test_two_legal_readings_are_named_and_either_can_be_chosen():
    report = check(text_of("A attack 7C / B take / A attack 7D"))
    assert (report.verdict, report.fault.line, report.fault.move) == (
        "unreadable",
        9,
        "A attack 7D",
    )
    assert "both are legal" in report.fault.detail
    assert table_after("A attack 7C / B take / done / A attack 7D") == ["7D"]
    assert table_after("A attack 7C / B take, A attack 7D") == ["7C", "7D"]


def test_where_each_line_can_be_a_bout_it_is_one():
    assert table_after("A attack 7C, B take / A attack 7D") == ["7D"]


def test_very_many_readings_are_not_all_tried():
    hands = f"Hand A: {' '.join(rank + suit for rank in '6789JQK' for suit in 'CDH')} AC\n"
    text = f"Rules: classic\nPlayers: A, B\nLead: A\nTrump: S\n{hands}Hand B: AD AH AS\n"
    text += "".join(f"A led {r}C\nB took\nA led {r}D\nA led {r}H\nB took\n" for r in "6789JQK")
    fault = check(text).fault
    assert fault.line == 9 and "both are legal" in fault.detail


@pytest.mark.parametrize(
    ("rules", "rule"), [("basic", "take-ends-bout"), ("podkidnoy", "match-rank")]
)
def test_a_last_card_that_is_legal_only_as_a_lead_is_not_called_illegal(rules, rule):
    report = check(text_of("A attack 7C, B take, A attack 9C", rules))
    assert report.verdict == "unreadable" and rule in report.fault.detail
    assert table_after("A attack 7C, B take, done, A attack 9C", rules) == ["9C"]
    assert table_after("A attack 7C, B take, A attack 9C, B defend KC", rules) == ["9C"]


@pytest.mark.parametrize(
    ("moves", "line", "rule"),
    [
        ("A attack 7C / B defend 8D", 8, "defense-must-beat"),
        ("A attack 7C / B defend 8C / A attack 9C", 9, "attack-must-match-rank"),
        ("A attack 7C / B defend 8C / A attack 7D / B attack 8D", 10, "turn-order"),
        ("A attack 7C / done", 8, "turn-order"),
        ("A attack 7C / B take / done / B attack 8C", 10, "wait-your-turn"),
        ("A attack 7C, B defend 8C, B attack 8D, A defend 7D", 7, "defense-must-beat"),
        ("A attack 7C, B defend 8C KC", 7, "wait-your-turn"),
    ],
)
def test_a_move_that_no_layout_allows_is_illegal(moves, line, rule):
    fault = check(text_of(moves)).fault
    assert (fault.line, fault.rule) == (line, rule)


def test_a_pass_after_the_rules_have_closed_the_bout_does_no_harm():
    assert table_after("A attack 7C, B take, A passes, done / A attack 7D", "basic") == ["7D"]


def test_a_round_without_its_header_is_not_called_illegal():
    first, second = write(random_game(200, players=2)).split("Rules:")[1:3]
    report = check("Rules:" + first + second.partition("\n\n")[2])
    assert report.verdict == "unreadable" and "start the next with a header" in report.fault.detail


@pytest.mark.parametrize("seed", range(6))
def test_an_honest_game_is_legal_with_only_the_suit_of_each_trump(seed):
    text = write(game := random_game(seed))
    suits = re.sub("(?m)(?<=Trump: )..?(?=.$)", "", text)
    assert cards_and_results(read(suits).events()) == cards_and_results(game.events())
    report = check(blanked(suits))
    assert (report.fault, report.winners) == (None, game.winners)
    assert [round.trump for round in report.rounds] == [
        f"?{s}" for s in re.findall("Trump: (.)", suits)
    ]


def test_some_trump_must_be_left_to_lie_under_the_pile():
    text = "Rules: classic deck_size=24\nPlayers: A, B\nTrump: H\n{}"
    hand = "Hand A: 9H 10H JH QH KH ?\n"
    assert check(text.format(f"{hand}A attack 9H, B take\nA attack 9C")).legal
    assert check(text.format(f"{hand}A attack 9H, B defend AH")).fault[2:4] == (
        "B defend AH",
        "turn-up-trump",
    )
    assert check(text.format(f"Pile: {'? ' * 11}AS")).fault.rule == "turn-up-trump"


def test_a_replay_invents_no_trump_card():
    text = "Rules: basic\nPlayers: A, B\nTrump: ♥\nA attack 9C"
    for flags in ((), ("--at", 7)):
        assert set(re.findall(".♥", durak("replay", "-", *flags, input=text).output)) == {"?♥"}

"""Positions that Durak programs get wrong. Hearts are trumps."""

import pytest

from durak.model.options import PRESETS
from tests.support.positions import position

any_preset = pytest.mark.parametrize("preset", PRESETS)


def test_in_basic_the_last_card_wins_before_it_is_answered():
    table = position("basic", attacker="6S", defender="7S")
    table.play("attack 6S")
    assert (table["durak"], table["scores"]) == (1, [1, 0])


def test_in_podkidnoy_beating_the_last_card_with_the_last_card_draws():
    table = position("podkidnoy", attacker="6S", defender="7S")
    table.play("attack 6S", "defend 7S")
    assert (table["durak"], table["scores"], table["round"]) == (None, [0, 0], 2)


def test_taking_the_last_card_ends_the_round_with_nothing_left_hanging():
    table = position("podkidnoy", attacker="AS", defender="6C")
    table.play("attack AS", "take")
    assert (table["durak"], table["round"]) == (1, 2)


@any_preset
def test_an_attacker_who_must_still_draw_has_not_won(preset):
    table = position(preset, attacker="7S", defender="8S 9C", pile="6H")
    table.play("attack 7S", "defend 8S")
    assert (table["hands"], table["turn"], table["round"]) == (["6H", "9C"], 1, 1)


@any_preset
def test_a_defender_with_nothing_left_to_draw_wins(preset):
    table = position(preset, attacker="7S", defender="8S", pile="6H")
    table.play("attack 7S", "defend 8S")
    assert (table["durak"], table["scores"]) == (0, [0, 1])


def test_cards_thrown_in_after_a_take_stop_at_the_defenders_hand():
    table = position("podkidnoy", attacker="7S 7C 7D", defender="6C 8D")
    table.play("attack 7S", "take", "attack 7C")
    assert (table["table"], table["hands"]) == ("", ["7D", "6C 7C 8D 7S"])


@any_preset
def test_only_a_higher_trump_beats_a_trump(preset):
    table = position(preset, attacker="KH 6S", defender="AH 6C")
    table.play("attack KH")
    assert table.legal() == ["defend AH against KH" if preset == "classic" else "defend AH", "take"]
    assert table.refusal("defend 6C") == "defense-must-beat"


@any_preset
def test_an_ace_does_not_beat_the_lowest_trump(preset):
    table = position(preset, attacker="6H 6S", defender="AS 7C")
    table.play("attack 6H")
    assert table.legal() == ["take"]


def test_two_cards_cannot_be_transferred_to_a_hand_of_one():
    table = position("perevodnoy", attacker="7S 9C", defender="7D 8C")
    table.play("attack 7S")
    assert table.legal() == ["take"]
    assert table.refusal("transfer 7D") == "transfer-must-fit"


def test_a_last_card_may_transfer_since_the_new_defenders_hand_counts():
    table = position("perevodnoy", attacker="7S 9C 9D", defender="7D")
    table.play("attack 7S")
    assert table.legal() == ["transfer 7D", "take"]


@any_preset
def test_a_card_cannot_be_played_twice(preset):
    table = position(preset, attacker="9C 7D", defender="JC 8D")
    table.play("attack 9C", "defend JC")
    assert table.refusal("attack 9C") == "card-must-be-held"


@any_preset
def test_no_card_is_played_after_the_game(preset):
    table = position(preset, attacker="7S 6C", defender="8S", points_to_win=1)
    table.play("attack 7S", "defend 8S")
    assert table.refusal("attack 6C", seat=0) == "game-must-not-be-over"

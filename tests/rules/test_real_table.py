"""Positions of open play and the house options, and actions as programs write them."""

import pickle
from copy import deepcopy

import pytest

from durak import Action, Game, InvalidInput, Refusal
from durak.model.cards import ordered_deck
from tests.support.api import deal_of
from tests.support.positions import position

OPEN = {"order": "open"}
SIX_PAIRS = ["6C 7C", "6D 7D", "6S 8H", "8C 9C", "8S 9S"]
FIVE_BEATEN = [
    f"{verb} {card}"
    for pair in SIX_PAIRS
    for verb, card in zip(("attack", "defend"), pair.split(), strict=True)
]


def test_a_pair_is_led_as_two_attacks():
    table = position("basic", "9C 9D 6S", "10C 10D", **OPEN)
    table.play("attack 9C", "0 attack 9D")
    assert (table["table"], table["turn"]) == ("9C 9D", 1)


def test_a_pair_cannot_be_led_against_one_card():
    table = position("basic", "9C 9D 6S", "10C", **OPEN)
    table.play("attack 9C")
    assert table.refusal("0 attack 9D") == "attack-limit"


def test_two_ranks_cannot_be_led_together():
    game = Game(OPEN, seed=1, deals=deal_of(["9C 9D 6S 6H 7C 8C", "10C 10D JC JD QC QD"], "AH"))
    with pytest.raises(Refusal, match="attack-must-match-rank"):
        game.play({"type": "attack", "cards": ["9C", "6S"]})
    assert "9C" in game.view(0)["you"]["hand"] and game.view()["round"]["table"] == []


def test_the_transferred_card_may_be_beaten_first():
    table = position("perevodnoy", "7S 8D 9C", "7D 6C", **OPEN)
    table.play("attack 7S", "transfer 7D", "defend 8D against 7D")
    assert (table["table"], table["turn"]) == ("7S 7D/8D", 0)


def test_a_third_player_adds_a_card_before_the_leader_has_passed():
    table = position("basic", "7S 6C", "8S 9C", "7D 10C", **OPEN)
    table.play("attack 7S", "defend 8S", "2 attack 7D")
    assert table["table"] == "7S/8S 7D"


def test_nobody_passes_while_an_attack_awaits_an_answer():
    table = position("basic", "7S 6C", "8S 9C", "7D 10C", **OPEN)
    table.play("attack 7S")
    assert table.refusal("2 end_attack") == "pass-when-answered"


@pytest.mark.parametrize(
    ("limit", "discarded", "legal"),
    [
        ("until_discard", 10, ["attack 9D", "attack AS"]),
        ("first_bout", 0, ["attack 8D", "end_attack"]),
    ],
)
def test_five_attacks_are_beaten_after_a_first_bout_that_was_taken(limit, discarded, legal):
    table = position("podkidnoy", "AS 6C 6D 6S 8C 8S 8D", "7C 7D 8H 9C 9S 9D", opening_limit=limit)
    table.play("attack AS", "take", "end_attack", *FIVE_BEATEN)
    assert (table["discard_count"], table.legal()) == (discarded, legal)


def test_the_opening_limit_also_limits_transfers():
    rules = {"opening_limit": "first_bout", "max_attacks": None}
    table = position("perevodnoy", "7S 7C 9C 9D 9S 10C 10D 10S", "7D JC JD JS QC QD QS", **rules)
    table.play("attack 7S", "transfer 7D", "transfer 7C")
    assert table.view()["round"]["attack_limit"] == 5


def test_only_neighbours_are_asked():
    table = position("basic", "7S 6C", "8S 9C", "10C JC", "7D QC", throw_in_by="neighbours")
    table.play("attack 7S", "defend 8S", "0 end_attack", "2 end_attack")
    assert (table["discard_count"], table["turn"]) == (2, 1)


def test_a_shown_trump_transfers_and_stays_in_hand():
    table = position("perevodnoy", "7S 6C", "7H", transfer_by_showing=True)
    table.play("attack 7S", "show 7H")
    assert (table["defender"], table["table"], table["hands"]) == (0, "7S", ["6C", "7H"])
    assert table.view()["round"]["shown"] == [{"seat": 1, "card": "7H"}]


@pytest.mark.parametrize("winner", [0, 2, 3])
def test_when_one_of_four_resigns_in_mid_bout_any_of_the_others_can_win(winner):
    def winners(seed):
        game = Game({"players": 4, "leaving": "plays_on", "points_to_win": 1}, seed=seed)
        game.play(game.legal_actions[0])
        game.play("resign", 1)
        assert game.view()["round"]["number"] == 1 and not game.over
        for _ in range(10_000):
            if game.over:
                return game.winners
            assert game.turn != 1 and game.scores[1] == 0
            game.play(game.legal_actions[0])
        raise AssertionError("the game does not end")

    assert (winner,) in map(winners, range(30))


def test_a_leaver_does_not_win_at_the_round_limit():
    table = position("basic", "6S", "7S", "", leaving="plays_on", round=256, scores=[1, 0, 3])
    table.play("2 resign", "attack 6S")
    assert table["winners"] == [0]


def test_cards_played_together_cannot_run_into_the_next_bout_or_round():
    table = position("podkidnoy", "7S 7C 7D 9C", "6C 8D")
    table.play("attack 7S", "take")
    assert table.refusal("attack 7C 7D") == "attack-limit"
    assert position("basic", "7S", "8S 9S", **OPEN).refusal("attack 7S 7C") == "card-must-be-held"
    assert position("basic", "7S 7C", "8S 9S").refusal("attack 7S 7C") == "wait-your-turn"


def test_the_deck_of_32_starts_at_seven():
    assert [
        card for card in ordered_deck(32) if card.endswith("S")
    ] == "7S 8S 9S 10S JS QS KS AS".split()
    assert Game({"deck_size": 32}, seed=1).view()["round"]["pile_count"] == 20


def test_a_defense_that_names_its_attack_is_still_a_pair():
    aimed = Action("defend", "8D", against="7D")
    kind, card = aimed
    assert (kind, card, aimed.against, str(aimed)) == ("defend", "8D", "7D", "defend 8D against 7D")
    assert aimed.to_json() == {"type": "defend", "card": "8D", "against": "7D"}
    assert (
        aimed
        == Action("defend", "8D", "7D")
        == pickle.loads(pickle.dumps(aimed))
        == deepcopy(aimed)
    )
    others = [Action("defend", "8D"), Action("defend", "8D", "6D")]
    assert aimed not in others and all(other != aimed for other in others)
    assert len({aimed, *others, Action("defend", "8D", "7D")}) == 3
    assert Action("take") == ("take", None) and Action("take")._asdict() == {
        "type": "take",
        "card": None,
    }


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("defend 8D 9D", "only an attack or transfer may have several"),
        ("attack 8D against 7D", "only a defense"),
        ("defend 8D against 1X", "not a card"),
        ({"type": "attack", "card": "8D", "cards": ["8C"]}, "either a card, or a list"),
        ({"type": "attack", "cards": "8C 8D"}, "either a card, or a list"),
        ({"type": "attack", "cards": []}, "needs a card"),
    ],
)
def test_a_malformed_action_is_named(action, cause):
    with pytest.raises(InvalidInput, match=cause):
        Game("classic", seed=1).play(action)

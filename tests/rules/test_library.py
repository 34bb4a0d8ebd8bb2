import json
import pickle

import pytest

import durak
import durak_api
from durak import Action, Game, InvalidInput, Refusal
from durak.model.cards import parse_card
from tests.support.api import KNOWN_DEAL


def test_the_public_surface_is_what_was_promised():
    assert set(durak.__all__) == {
        *("Action", "Bot", "DurakError", "EventJson", "Game"),
        *("InvalidInput", "PackError", "Refusal", "View", "make_bot"),
        *("Solved", "imagine", "solve"),
    }
    assert {name for name in durak_api.__all__ if getattr(durak_api, name)} == {
        *(
            *("DurakApplication", "DurakEvent"),
            "ApiError",
            "Client",
            "DurakApplication",
            "DurakEvent",
            "Report",
            "Seat",
            "Unreachable",
            "UnreadableRecord",
            "verify",
        ),
        *("InconsistentReply", "Keyring"),
    }


@pytest.mark.parametrize("text", ["10H", "10h", "TH", "th", "10♥", "T♥\ufe0f"])
def test_a_card_can_be_written_in_several_ways(text):
    assert parse_card(text) == "10H"


@pytest.mark.parametrize(
    "action", ["attack 6c", Action("attack", "6♣"), {"type": "attack", "card": "6C"}]
)
def test_an_action_can_be_text_an_action_or_a_mapping(action):
    game = Game(seed=1, deals=KNOWN_DEAL)
    game.play(action)
    assert game.view()["round"]["table"] == [{"attack": "6C", "defense": None}]


@pytest.mark.parametrize("action", ["attack 1X", "attack", "take 6C", "fold", "", None, 7, {}])
def test_an_unreadable_action_is_not_a_refusal(action):
    with pytest.raises(InvalidInput):
        Game(seed=1).play(action)


def test_a_refusal_names_its_rule_and_survives_pickling():
    with pytest.raises(Refusal) as refused:
        Game(seed=1, deals=KNOWN_DEAL).play("attack 7C")
    assert pickle.loads(pickle.dumps(refused.value)).rule == "card-must-be-held"
    assert "only cards from their own hand" in str(refused.value)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("poker", "not a preset"),
        ({"jokers": True}, "not an option"),
        ({"players": 7}, "2 to 6"),
        ({"players": True}, "2 to 6"),
        ({"teams": 1}, "false, true"),
        ({"deck_size": None}, "24, 32, 36, 52"),
    ],
)
def test_a_bad_option_is_named(rules, cause):
    with pytest.raises(InvalidInput, match=cause):
        Game(rules, seed=1)


def test_the_seed_fixes_the_game():
    assert Game(seed=1).events(0) == Game(seed=1).events(0) != Game(seed=2).events(0)


def test_hidden_cards_go_to_their_seat_until_the_round_ends_and_then_to_all():
    game = Game(seed=1, deals=KNOWN_DEAL)

    def dealt(seat):
        return next(e for e in game.events(seat) if e["type"] == "cards_dealt").get("private")

    assert dealt(None) is None
    assert dealt(1) == {"hands": [{"seat": 1, "cards": "7C 9C JC KC 7D 8D".split()}]}
    game.play("resign", seat=1)
    assert len(dealt(None)["hands"]) == 2 and dealt(None)["pile"][-1] == "6H"
    assert game.winners == (0,)


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_seat_must_exist(seat):
    for look in (Game(seed=1).view, Game(seed=1).events, lambda s: Game(seed=1).play("resign", s)):
        with pytest.raises(InvalidInput, match="Nobody sits"):
            look(seat)


class Index:
    """A whole number that is no `int`, as NumPy's are."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_any_whole_number_names_a_seat_and_only_plain_ones_reach_events():
    plain = Game(seed=1, deals=KNOWN_DEAL)
    other = Game(seed=1, deals=[{**KNOWN_DEAL[0], "dealer": Index(1)}])
    plain.play("attack 6C", 0)
    other.play("attack 6C", Index(0))
    assert json.dumps(other.events(Index(1))) == json.dumps(plain.events(1))
    assert json.dumps(other.view(Index(1))) == json.dumps(plain.view(1))
    assert Game.from_position(hands=["6C", "7C"], trump="H", attacker=Index(1)).turn == 1


def test_a_misspelt_key_in_a_deal_is_still_ignored_and_is_warned_of_at_the_callers_line():
    deck = KNOWN_DEAL[0]["deck"]
    with pytest.warns(UserWarning, match="'delaer' in deals is ignored") as caught:
        game = Game(seed=1, deals=iter([{"deck": deck, "delaer": 0}]))
    assert caught[0].filename == __file__
    assert game.events(0) == Game(seed=1, deals=[{"deck": deck}]).events(0)


def test_no_seed_still_deals_one_fixed_game_and_is_warned_of_at_the_callers_line():
    with pytest.warns(UserWarning, match="same cards every time") as caught:
        game = Game(seed=None)
    assert caught[0].filename == __file__
    assert game.events(0) == Game(seed="None").events(0)

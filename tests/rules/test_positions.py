import random

import pytest

from durak import Action, Game, InvalidInput, Refusal, make_bot, solve
from durak.engine.views import all_cards
from durak.library.game import state_of
from scripts.random_play import random_move, random_rules
from tests.bots.test_solver import Exhaustive, book_for
from tests.support.bounded import as_long_as

FOUR_CARDS = {"hands": ["7C 9D", "7D 8C"], "pile": "", "trump": "H", "attacker": 0}


def legal(game):
    return [str(action) for action in game.legal_actions]


def test_a_four_card_endgame_is_set_up_and_ends_with_its_round():
    game = Game.from_position("podkidnoy", **FOUR_CARDS)
    assert legal(game) == ["attack 7C", "attack 9D"]
    assert game.view()["round"]["discard_count"] == 32
    for move in ("attack 9D", "take", "end_attack", "attack 7C", "defend 8C"):
        game.play(move)
    assert (game.over, game.scores, game.winners) == (True, (1, 0), (0,))
    assert game.events()[-1]["rule"] == "position-is-one-round"


def test_a_position_may_have_a_table_a_pile_a_discard_and_scores():
    game = Game.from_position(
        "podkidnoy",
        hands=[["7d", "A♠"], "JS 10C", "8S"],
        pile="KC 6H",
        attacker=1,
        table="9C/QC 9S",
        discard="6C 6D",
        scores=[4, 0, 2],
    )
    round = game.view()["round"]
    assert (round["trump_card"], round["defender"], game.scores) == ("6H", 2, (4, 0, 2))
    assert round["table"] == [{"attack": "9C", "defense": "QC"}, {"attack": "9S", "defense": None}]
    assert legal(game) == ["take"]
    game.play("take")
    assert game.view(1)["you"]["hand"] == ["10C", "KC", "6H", "JS"]


def test_the_events_of_its_round_show_no_hand_and_of_the_pile_only_the_trump():
    game = Game.from_position(hands=["7C 9D", "7D 8C"], pile="KC 6H")
    seen = str(game.round_events(0))
    assert [c for c in "7C 9D 7D 8C KC 6H".split() if f"'{c}'" in seen] == ["6H"]


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"hands": "7C 9D"}, InvalidInput, "not a list of hands"),
        ({"hands": ["7C"]}, InvalidInput, "players cannot be 1"),
        ({"hands": ["7C", "7X"]}, InvalidInput, "'7X' is not a card"),
        ({"trump": None}, InvalidInput, "give a suit"),
        ({"trump": "hearts"}, InvalidInput, "give a suit"),
        ({"attacker": "0"}, InvalidInput, "not a seat"),
        ({"table": [7]}, InvalidInput, "not an attack"),
        ({"taking": 1}, InvalidInput, "true or false"),
        ({"hands": ["7C", "7C"]}, Refusal, "repeats 7C"),
        ({"discard": "9D"}, Refusal, "repeats 9D"),
        ({"hands": ["2C", "7C"]}, Refusal, "36 cards has no 2C"),
        ({"pile": "6H 6S"}, Refusal, "ends with 6S"),
        ({"attacker": 2}, Refusal, "no such seat"),
        ({"rules": {"players": 3}}, Refusal, "3 players need as many hands"),
        ({"scores": [5, 0]}, Refusal, "from 0 to 4"),
        ({"scores": [1]}, Refusal, "Each of the 2 seats"),
        ({"hands": ["", "7C"]}, Refusal, "no card to lead"),
        ({"hands": ["7C", ""]}, Refusal, "Nobody has cards"),
        ({"hands": ["7C", "8C", ""], "pile": "6H"}, Refusal, "would have drawn"),
        ({"hands": ["", "7C"], "table": "6C"}, Refusal, "round is over"),
        ({"table": "AS/KS"}, Refusal, "defense-must-beat"),
        ({"table": "6S/7S KS"}, Refusal, "attack-must-match-rank"),
        ({"table": "6S 6D"}, Refusal, "answered before the next"),
        ({"table": "6S 6D/8D"}, Refusal, "oldest first"),
        ({"table": "6S 6D 6C", "rules": "perevodnoy"}, Refusal, "its limit is 2"),
        ({"taking": True}, Refusal, "no attack to take"),
        ({"table": "6S", "taking": True}, Refusal, "bout is over"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(change, error, cause):
    with pytest.raises(error, match=cause):
        Game.from_position(**FOUR_CARDS | change)


def test_a_discard_lifts_the_opening_limit():
    def limit(pile):
        hands = ["9C 10C JC QC KC AC", "9D 10D JD QD KD AD"]
        game = Game.from_position({"preset": "classic", "deck_size": 24}, hands=hands, pile=pile)
        return game.view()["round"]["attack_limit"]

    assert limit("9S 10S JS QS KS AS 9H 10H JH QH KH AH") == 5
    assert limit("AH") == 6


@pytest.mark.parametrize("seed", range(25))
def test_a_position_that_play_reached_is_accepted_and_offers_the_same_moves(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) | {"leaving": "ends_game", "opening_limit": "none"}
    game = Game(rules, seed=seed)
    for _ in as_long_as(lambda: not game.rounds_ended):
        round = game.view()["round"]
        is_stated_in_full = not round["passed"] and not round.get("shown")
        if is_stated_in_full and rng.random() < 0.3:
            twin = Game.from_position(
                rules,
                **all_cards(state_of(game).round),
                trump=round["trump_card"],
                **{name: round[name] for name in ("attacker", "table", "taking")},
            )
            assert (twin.turn, twin.legal_actions) == (game.turn, game.legal_actions)
            assert twin.view()["round"]["defender"] == round["defender"]
        game.play(*random_move(game, rng))


@pytest.mark.parametrize("name", ["random", "steady", "expert"])
def test_a_built_in_bot_plays_on_from_a_position(name):
    hands = ["7C 9D AS", "7D 8C KS", "6S JH"]
    game = Game.from_position("perevodnoy", hands=hands, pile="QD 6H", table="10C")
    for _ in as_long_as(lambda: not game.over):
        game.play(make_bot(name)(game.view(game.turn), game.round_events(game.turn)))
    assert game.rounds_ended == 1 and game.winners


def test_solving_gives_the_value_and_the_only_move_that_wins():
    solved = solve(Game.from_position("podkidnoy", **FOUR_CARDS))
    assert solved == ("win", (Action("attack", "9D"),), 0, None)


def test_solving_agrees_with_plain_minimax_on_the_value_and_on_every_best_move():
    rng, values = random.Random(1), set()
    for _ in range(60):
        cards = rng.sample([rank + suit for rank in "6789" for suit in "CDH"], 5)
        hands = [cards[: rng.choice([2, 3])], cards[3:]]
        game = Game.from_position("podkidnoy", hands=hands, trump="H")
        minimax, round = Exhaustive(book_for("podkidnoy")), state_of(game).round
        worth = {move: minimax.move_value(round, 0, move) for move in game.legal_actions}
        solved, best = solve(game), max(worth.values())
        assert solved.value == ("loss", "draw", "win")[best + 1]
        assert set(solved.best_moves) == {move for move in worth if worth[move] == best}
        values.add(solved.value)
    assert values == {"win", "draw", "loss"}


def test_what_cannot_be_solved_is_unknown_with_the_reason(write_pack):
    write_pack()
    ended = Game.from_position(**FOUR_CARDS)
    ended.play("resign")
    for reason, game, nodes in [
        ("rule pack", Game.from_position(**FOUR_CARDS, packs=["spades"]), 1000),
        ("more than two", Game.from_position(hands=["6C", "7C", "8C"], trump="H"), 1000),
        ("more than 50 nodes", Game(seed=1), 50),
        ("over", ended, 1000),
    ]:
        solved = solve(game, nodes=nodes)
        assert (solved.value, solved.best_moves) == ("unknown", ()) and reason in solved.reason

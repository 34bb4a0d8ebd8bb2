import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from durak import Game, InvalidInput
from durak.notation import check, read, write
from tests.support.written import cards_and_results, random_game


@pytest.mark.parametrize("seed", [*range(100, 110), 1032, 1057])
def test_a_game_written_and_read_again_has_the_same_cards_and_result(seed):
    game = random_game(seed)
    text = write(game)
    assert cards_and_results(read(text).events()) == cards_and_results(game.events())

    alone = ["Rules:" + round for round in text.split("Rules:")[1:]]
    assert tuple(check(round).rounds[0] for round in alone) == check(text).rounds
    assert write(read(alone[-1])) == alone[-1]


_AWKWARD = [
    *("a, b", "#1", "Hand", "Trump: AS", "9C", "?", " ", "\u200b", "\u3164", "take", "A", "a"),
    *("A attack", "A end", "end", "attack", "A (1)", "Seat 1", '"', "\\", "A against", "x" * 300),
    *("\x1b[2J\n", "A take", "A attack 9C", "A claim", "\ud800", "\u202e" * 40),
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(_AWKWARD) | st.text(max_size=5), min_size=3, max_size=3))
@example(["A", "a", "A (1)"])
@example(["A", "A attack", "A end"])
@example(["A", "A end", "A take"])
@example(["", " ", "Seat 1"])
def test_any_names_can_be_written_and_read_again(names):
    game = Game({"players": 3, "deck_size": 24}, seed=1, names=names)
    for _ in range(12):
        game.play(game.legal_actions[0])
    game.play("resign", 1)
    text = write(game)
    assert text.replace("\n", "").isprintable()
    assert cards_and_results(read(text.encode()).events()) == cards_and_results(game.events())


def test_ordinary_names_come_back_as_they_were():
    names = ["Smith, J. #1", "Мария О'Нил"]
    game = Game(seed=1, names=names)
    game.play("resign")
    assert check(write(game)).players == tuple(names)


def test_a_round_in_play_is_never_written_and_a_text_can_be_played_on():
    game = Game(seed=1)
    with pytest.raises(InvalidInput, match="No round of this game has ended"):
        write(game)
    for _ in range(1000):
        if not game.rounds_ended:
            game.play(game.legal_actions[0])
    assert write(game).count("Trump:") == 1
    resumed = read(write(game))
    assert (resumed.scores, resumed.turn) == (game.scores, game.turn)
    assert resumed.view()["round"]["number"] == 2
    assert [event["type"] for event in resumed.round_events()][:2] == [
        "dealer_chosen",
        "cards_dealt",
    ]
    assert len(resumed.round_events()) == 4

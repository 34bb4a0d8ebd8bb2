import pytest

from durak import Game
from tests.support.recorded import ROUNDS, deals, steps


def test_the_whole_suite_is_there():
    assert len(ROUNDS) == 92


@pytest.mark.parametrize("recorded", ROUNDS)
def test_a_recorded_round_has_the_same_turns_legal_actions_and_durak(recorded):
    game = Game(recorded["rules"], seed=0, deals=deals(recorded))
    for seat, action, legal in steps(recorded):
        assert (game.rounds_ended, game.turn) == (0, seat)
        assert sorted(map(str, game.legal_actions)) == legal
        game.play(action)
    assert game.view()["last_result"]["durak"] == recorded["durak"]

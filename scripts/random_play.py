"""Random rule sets and moves, for the soak and the tests."""

import random
from typing import Any

from durak import Action, Game
from durak.engine.referee import Referee, book_of
from durak.library.game import state_of
from durak.model.actions import RESIGN
from durak.model.cards import HAND_SIZE
from durak.model.options import OPTION_SPECS, PRESETS

_CHANCE_OF_LEAVING = 0.001


def random_rules(rng: random.Random) -> dict[str, Any]:
    """Any options that can go together."""
    rules: dict[str, Any] = {"preset": rng.choice(list(PRESETS))}
    for name, spec in OPTION_SPECS.items():
        rules[name] = rng.choice([*spec.values[:7], *([None] * 3 if spec.nullable else [])])
    rules["players"] = min(rules["players"], rules["deck_size"] // HAND_SIZE)
    rules["teams"] = rules["teams"] and rules["players"] in (4, 6)
    rules["transfer_by_showing"] = rules["transfer_by_showing"] and rules["transfer"]
    return rules


def random_move(game: Game, rng: random.Random) -> tuple[Action, int | None]:
    """The arguments of `game.play`: a move by any seat that has one, or rarely a resignation."""
    state = state_of(game)
    options = state.setup.rules
    if options.outlives_leavers and rng.random() < _CHANCE_OF_LEAVING:
        return Action(RESIGN), rng.choice(state.staying)
    referee = Referee(book_of(state))
    if options.order == "open" or referee.book.house_moves:
        for seat in rng.sample(range(options.players), options.players):
            if legal := referee.legal_actions(state, seat):
                return rng.choice(legal), seat
    return rng.choice(game.legal_actions), None

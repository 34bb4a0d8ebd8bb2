"""Plays seeded random rounds across all the options: `python -m scripts.soak [ROUNDS]`."""

import random
import sys
from collections import Counter

from durak import Game
from durak.engine.invariants import every_card_is_in_one_place
from durak.library.game import log_of, state_of
from durak.model.evolve import replay
from scripts.random_play import random_move, random_rules

_MOST_MOVES_IN_A_ROUND = 50_000


def soak(rounds: int) -> Counter[str]:
    """Raises at the first stuck state, lost card or exception, naming the seed."""
    totals: Counter[str] = Counter()
    while totals["rounds"] < rounds:
        seed = totals["games"]
        try:
            _play(seed, totals)
        except Exception as error:
            raise AssertionError(f"seed {seed}: {error!r}") from error
    return totals


def _play(seed: int, totals: Counter[str]) -> None:
    rng = random.Random(seed)
    game, moves = Game(random_rules(rng), seed=seed), 0
    while state_of(game).status == "playing":
        if not game.legal_actions or moves > _MOST_MOVES_IN_A_ROUND * (game.rounds_ended + 1):
            raise RuntimeError("stuck")
        game.play(*random_move(game, rng))
        moves += 1
        if not every_card_is_in_one_place(state_of(game)):
            raise RuntimeError("a card is lost or doubled")
    if replay(log_of(game)) != state_of(game):
        raise RuntimeError("replay differs from live state")
    totals.update(games=1, rounds=game.rounds_ended, moves=moves)
    totals.update(event.rule for event in log_of(game) if event.type == "round_ended")


if __name__ == "__main__":
    for name, count in soak(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000).items():
        print(f"{count:>12,}  {name}")
    print("No stuck state, lost card or exception.")

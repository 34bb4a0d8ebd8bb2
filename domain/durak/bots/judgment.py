"""The expert's liking for each move, without search: a small network learned by playing."""

from collections.abc import Sequence
from operator import mul

from durak.bots.features import Features
from durak.bots.memory import Memory
from durak.bots.weights import UNITS
from durak.model.actions import SHOW, Action

_UNITS = [[int(weight) / 1000 for weight in line.split()] for line in UNITS.splitlines()]


def best_first(memory: Memory, moves: Sequence[Action]) -> list[Action]:
    """Rank the legal moves, which are given cheapest first."""
    features = Features(memory)
    position = features.of_position(moves)
    split = 1 + len(position)
    units = [(unit[0], sum(map(mul, unit[1:split], position)), unit[split:]) for unit in _UNITS]

    def liking(move: Action) -> float:
        values = features.of_move(move, moves[0])
        total = 0.0
        for share, from_position, weights in units:
            level = from_position + sum(map(mul, weights, values))
            if level > 0:
                total += share * level
        return total

    # The network never met a transfer that costs no card.
    return sorted(moves, key=lambda move: (move.type == SHOW, liking(move)), reverse=True)

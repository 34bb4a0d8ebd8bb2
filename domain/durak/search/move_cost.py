"""Which moves give up least. The solver tries those first, and the bots prefer them."""

from collections.abc import Callable
from functools import cache

from durak.model.actions import SHOW, Action
from durak.model.cards import RANK, RANKS, CardSet, contains


@cache
def move_cost(trumps: CardSet) -> Callable[[Action], int]:
    """A card costs its rank, and any trump more than an ace.

    Showing a card is free, since it stays in hand. A move with no card comes last.
    """

    @cache
    def cost(move: Action) -> int:
        if move.card is None:
            return 2 * len(RANKS)
        if move.type == SHOW:
            return -1
        return RANK[move.card] + (len(RANKS) if contains(trumps, move.card) else 0)

    return cost

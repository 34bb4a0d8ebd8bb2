"""The `steady` bot: sheds its cheapest cards and saves its trumps. It remembers nothing."""

from collections.abc import Sequence

from durak.bots.seat import Chooser, to_move, understood
from durak.engine.views import View
from durak.model.actions import ATTACK, Action, ActionJson
from durak.model.cards import NO_CARD, RANKS, SAME_SUIT
from durak.model.wire import EventJson
from durak.search.move_cost import move_cost

_DEAREST_THROW_IN = RANKS.index("Q")  # while the pile lasts


def steady_bot(seed: int) -> Chooser:
    return _choose


def _choose(view: View, events: Sequence[EventJson]) -> ActionJson:
    _, round, legal = to_move(view)
    moves = understood(legal)
    cost_of = move_cost(SAME_SUIT.get(round["trump_card"] or "", NO_CARD))

    def cost(move: ActionJson) -> int:
        return cost_of(Action(move["type"], move["card"]))

    with_card = [move for move in moves if "card" in move]
    without_card = [move for move in moves if "card" not in move]
    if not with_card:
        return without_card[0]
    cheapest = min(with_card, key=cost)
    throwing_in = cheapest["type"] == ATTACK and without_card
    if throwing_in and round["pile_count"] and cost(cheapest) > _DEAREST_THROW_IN:
        return without_card[0]
    return cheapest

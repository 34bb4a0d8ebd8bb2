"""Reading the parts of a view that exist only for a seat that must move."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from durak.engine.views import RoundView, SeatView, View
from durak.errors import InvalidInput
from durak.model.actions import ANY_MOVE, MOVES, ActionJson
from durak.model.wire import EventJson

Chooser: TypeAlias = Callable[[View, Sequence[EventJson]], ActionJson]


def to_move(view: View) -> tuple[SeatView, RoundView, list[ActionJson]]:
    you, round = view["you"], view["round"]
    moves = [a for a in you["legal_actions"] if a["type"] in ANY_MOVE] if you else []
    if you is None or round is None or not moves:
        raise InvalidInput("A bot needs the view of a seat that has a move.")
    return you, round, moves


def understood(moves: list[ActionJson]) -> list[ActionJson]:
    """A bot cannot tell what a house move is good for, so it makes one only when it must."""
    return [move for move in moves if move["type"] in MOVES] or moves

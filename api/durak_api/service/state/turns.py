"""Who has the turn, as the read models and the server's bots need to know it."""

from durak.bots import STAND_IN
from durak.engine.referee import Referee, book_of, built_in_book
from durak.errors import PackError
from durak.model.state import State


def turn_in(state: State) -> int | None:
    try:
        return Referee(book_of(state)).turn(state)
    except PackError:  # the read models must be the same with or without the pack
        return Referee(built_in_book(state)).turn(state)


def bot_in(state: State, seat: int) -> str | None:
    """The name of the bot that plays a seat's cards, if one does."""
    return STAND_IN if seat in state.left else state.players[seat].bot


def bot_to_move(state: State) -> int | None:
    if not state.left and not any(player.bot for player in state.players):
        return None
    turn = turn_in(state)
    return turn if turn is not None and bot_in(state, turn) else None

"""Who has the turn and for how long, as the server's lists, bots and clocks need to know it."""

from durak.bots import STAND_IN
from durak.engine.referee import Referee, book_of, built_in_book
from durak.errors import PackError
from durak.model.options import CLAIM
from durak.model.state import State


def turn_in(state: State) -> int | None:
    try:
        return Referee(book_of(state)).turn(state)
    except PackError:  # the read models must be the same with or without the pack
        return Referee(built_in_book(state)).turn(state)


def clock_seconds(state: State) -> int | None:
    """From the last event to the deadline, or `None` if no clock is running."""
    if state.setup.on_timeout == CLAIM:  # the same for every turn, so no rule need be asked
        return state.setup.seconds_per_move if state.status == "playing" else None
    try:
        return Referee(book_of(state)).seconds_allowed(state)
    except PackError:
        return Referee(built_in_book(state)).seconds_allowed(state)


def bot_in(state: State, seat: int) -> str | None:
    """The name of the bot that plays a seat's cards, if one does."""
    return STAND_IN if state.has_stand_in(seat) else state.players[seat].bot


def bot_to_move(state: State) -> int | None:
    has_bots = state.left or state.away or any(player.bot for player in state.players)
    if not has_bots or state.is_deserted:
        return None
    turn = turn_in(state)
    return turn if turn is not None and bot_in(state, turn) else None

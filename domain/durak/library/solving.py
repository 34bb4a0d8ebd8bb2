"""The solver as the library offers it: one answer for a game's present position."""

from typing import Literal, NamedTuple

from durak.engine.referee import built_in_book
from durak.errors import InvalidInput
from durak.library.game import Game, state_of
from durak.model.actions import Action
from durak.model.integers import plain_int
from durak.search.solver import Solver, cheapest_first, rival_of, two_remain, why_not_exact

DEFAULT_NODES = 1_000_000


class Solved(NamedTuple):
    """`value` is for `seat`, which has the turn. `reason` says why it is unknown, if it is."""

    value: Literal["win", "draw", "loss", "unknown"]
    best_moves: tuple[Action, ...]
    seat: int | None
    reason: str | None = None


def solve(game: Game, *, nodes: int = DEFAULT_NODES) -> Solved:
    """The result of the round under perfect play with every card known, the pile's order too.

    `best_moves` are all that keep the value, cheapest first. At most `nodes` moves are tried.
    """
    if (budget := plain_int(nodes, "a number of nodes")) < 0:
        raise InvalidInput(f"nodes cannot be {budget}: use a whole number, 0 or more.")
    state, seat = state_of(game), game.turn
    book, round = built_in_book(state), state.open_round

    def unknown(reason: str) -> Solved:
        return Solved("unknown", (), seat, reason)

    if round is None or seat is None:
        return unknown("the round is over")
    if reason := why_not_exact(book):
        return unknown(reason)
    if not two_remain(round):
        return unknown("more than two players are still in the round")

    solver, moves = Solver(book, budget), cheapest_first(book, round, seat)
    wins = {move: solver.wins_after(seat, round, seat, move) for move in moves}
    rival = rival_of(round, seat)
    losses = {}
    if not any(wins.values()):
        losses = {move: solver.wins_after(rival, round, seat, move) for move in moves}
    if None in (*wins.values(), *losses.values()):
        return unknown(f"the search needs more than {budget:,} nodes")
    if winning := tuple(move for move in moves if wins[move]):
        return Solved("win", winning, seat)
    if drawing := tuple(move for move in moves if not losses[move]):
        return Solved("draw", drawing, seat)
    return Solved("loss", tuple(moves), seat)

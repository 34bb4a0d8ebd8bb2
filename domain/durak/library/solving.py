"""The solver as the library offers it: one answer for a game's present position."""

from typing import Literal, NamedTuple

from durak.engine.referee import built_in_book
from durak.errors import InvalidInput
from durak.library.game import Game, state_of
from durak.model.actions import Action
from durak.model.integers import plain_int
from durak.search.choices import WAIT, is_early, rival_of, two_remain
from durak.search.solver import Solver, Value, why_not_exact

DEFAULT_NODES = 1_000_000
_WORDS: dict[Value, Literal["win", "draw", "loss"]] = {
    Value.WIN: "win",
    Value.DRAW: "draw",
    Value.LOSS: "loss",
}


class Solved(NamedTuple):
    """`value` is for `seat`, which is to move. `reason` says why it is unknown, if it is."""

    value: Literal["win", "draw", "loss", "unknown"]
    best_moves: tuple[Action, ...]
    seat: int | None
    reason: str | None = None


def solve(game: Game, *, nodes: int = DEFAULT_NODES) -> Solved:
    """The result of the round under perfect play with every card known, the pile's order too.

    `best_moves` are all that keep the value, cheapest first. At most `nodes` moves are tried.

    `seat` is the one with the turn, unless it is open play and the attacker gains by adding a card
    before the defender answers. Then it is the attacker, and `best_moves` are such cards.
    """
    return solve_with_added_cards(game, nodes)[0]


def solve_with_added_cards(game: Game, nodes: int) -> tuple[Solved, list[Action]]:
    """Also the attacks that must go down with the first of the best moves."""
    if (budget := plain_int(nodes, "a number of nodes")) < 0:
        raise InvalidInput(f"nodes cannot be {budget}: use a whole number, 0 or more.")
    state, seat = state_of(game), game.turn
    book, round = built_in_book(state), state.open_round

    def unknown(reason: str) -> tuple[Solved, list[Action]]:
        return Solved("unknown", (), seat, reason), []

    if round is None or seat is None:
        return unknown("the round is over")
    if reason := why_not_exact(book):
        return unknown(reason)
    if not two_remain(round):
        return unknown("more than two players are still in the round")

    solver, attacker = Solver(book, budget), rival_of(round, seat)
    mover, best = seat, solver.best_choices(round, seat)
    if best is not None and best.value > Value.LOSS and is_early(book, round, attacker):
        early = solver.best_choices(round, attacker)
        if early is None or WAIT not in early.moves:
            mover, best = attacker, early
    if best is None:
        return unknown(f"the search needs more than {budget:,} nodes")
    added = solver.cards_to_add(round, mover, best.moves[0])
    return Solved(_WORDS[best.value], best.moves, mover), added or []

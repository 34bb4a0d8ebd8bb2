"""The `expert` bot: learned judgment while the pile is deep, search once it is nearly gone."""

import random
from collections.abc import Sequence

from durak.actions import Action, ActionJson, parse_action
from durak.bots.judgment import best_first
from durak.bots.memory import Memory, possible_rounds, remember
from durak.bots.seat import Chooser, to_move
from durak.solver import Solver, Value, move_costs
from durak.state import Round
from durak.views import View
from durak.wire import EventJson

DEFAULT_NODES = 20_000

_SEARCHED_PILE = 3  # with more cards to draw, too few deals can be solved to outvote judgment
_MOST_DEALS = 12
_FEWEST_DEALS = 3
_CANDIDATES = 3
_CONVINCING_LEAD = 0.25  # in average value, from -1 to 1


def expert_bot(seed: int, nodes: int = DEFAULT_NODES) -> Chooser:
    def choose(view: View, events: Sequence[EventJson]) -> ActionJson:
        _, _, legal = to_move(view)
        if len(legal) == 1:
            return legal[0]
        memory = remember(view, events)
        cheapest_first = sorted(
            map(parse_action, legal), key=move_costs(memory.deal.trumps).__getitem__
        )
        moves = best_first(memory, cheapest_first)
        if memory.book.options.players > 2 or memory.pile_count > _SEARCHED_PILE:
            return moves[0].to_json()
        rng = random.Random(f"{seed} {view['version']}")
        rounds = possible_rounds(memory, _MOST_DEALS, rng)
        if len(rounds) == 1:
            return _endgame_move(memory, rounds[0], moves, nodes).to_json()
        return _best_over_deals(memory, rounds, moves[:_CANDIDATES], nodes).to_json()

    return choose


def _endgame_move(memory: Memory, round: Round, moves: list[Action], nodes: int) -> Action:
    """The best-liked move of the best value; short of a win, one that sets a trap."""
    seat, solver = memory.seat, Solver(memory.book, nodes)
    for move in moves:
        if solver.wins_after(seat, round, seat, move):
            return move
    # A move that the budget left unknown is a better hope than one that is known to lose.
    safe = [move for move in moves if not solver.wins_after(1 - seat, round, seat, move)]
    equals = safe or moves
    trapper = Solver(memory.book, solver.nodes_left, _cheapest_only)
    traps = (move for move in equals if trapper.wins_after(seat, round, seat, move))
    return next(traps, equals[0])


def _cheapest_only(moves: list[Action]) -> list[Action]:
    return moves[:1]


def _best_over_deals(
    memory: Memory, rounds: list[Round], moves: list[Action], nodes: int
) -> Action:
    """Solve each deal as if it were open, and overrule judgment only for a clear gain."""
    solver = Solver(memory.book, nodes)
    solved: list[list[Value]] = []
    for round in rounds:
        values = [solver.value_of(round, memory.seat, move) for move in moves]
        if None in values:
            break
        solved.append([value for value in values if value is not None])
    if len(solved) < _FEWEST_DEALS:
        return moves[0]
    averages = [sum(values) / len(solved) for values in zip(*solved, strict=True)]
    best = max(averages)
    return moves[averages.index(best) if best - averages[0] >= _CONVINCING_LEAD else 0]

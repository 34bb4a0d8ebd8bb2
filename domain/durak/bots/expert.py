"""The `expert` bot: learned judgment while the pile is deep, search once it is nearly gone."""

import random
from collections.abc import Sequence
from functools import partial

from durak.bots.judgment import best_first
from durak.bots.memory import Memory, possible_rounds, remember
from durak.bots.seat import Chooser, to_move, understood
from durak.engine.views import View
from durak.model.actions import Action, ActionJson, parse_action
from durak.model.state import Round
from durak.model.wire import EventJson
from durak.search.move_cost import move_cost
from durak.search.solver import Solver, rival_of

DEFAULT_NODES = 15_000

_SEARCHED_PILE = 4  # with more cards to draw, too few deals can be searched to outvote judgment
_MOST_DEALS = 12
_FEWEST_DEALS = 3
_CANDIDATES = 3
_FEWEST_SEARCHES = 15  # so that one hard deal cannot use up the budget
_CONVINCING_LEAD = 0.2  # in the share of deals won


def expert_bot(seed: int, nodes: int = DEFAULT_NODES) -> Chooser:
    return partial(_choose, seed, nodes)  # unlike a closure, this pickles


def _choose(seed: int, nodes: int, view: View, events: Sequence[EventJson]) -> ActionJson:
    _, _, offered = to_move(view)
    legal = understood(offered)
    if len(legal) == 1:
        return legal[0]
    memory = remember(view, events)
    cheapest_first = sorted(map(parse_action, legal), key=move_cost(memory.deal.trumps))
    moves = best_first(memory, cheapest_first)
    if memory.book.options.packs or len(memory.rivals) > 1 or memory.pile_count > _SEARCHED_PILE:
        return moves[0].to_json()
    rng = random.Random(f"{seed} {view['version']}")
    rounds = possible_rounds(memory, _MOST_DEALS, rng)
    if len(rounds) == 1:
        return _endgame_move(memory, rounds[0], moves, nodes).to_json()
    return _best_over_deals(memory, rounds, moves[:_CANDIDATES], nodes).to_json()


def _endgame_move(memory: Memory, round: Round, moves: list[Action], nodes: int) -> Action:
    """The best-liked move of the best value; short of a win, one that sets a trap."""
    seat, solver = memory.seat, Solver(memory.book, nodes)
    for move in moves:
        if solver.wins_after(seat, round, seat, move):
            return move
    # A move that the budget left unknown is a better hope than one that is known to lose.
    safe = [
        move for move in moves if not solver.wins_after(rival_of(round, seat), round, seat, move)
    ]
    equals = safe or moves
    trapper = Solver(memory.book, solver.nodes_left, _cheapest_only)
    traps = (move for move in equals if trapper.wins_after(seat, round, seat, move))
    return next(traps, equals[0])


def _cheapest_only(moves: list[Action]) -> list[Action]:
    return moves[:1]


def _best_over_deals(
    memory: Memory, rounds: list[Round], moves: list[Action], nodes: int
) -> Action:
    """Overrule judgment for a move that wins clearly more of the deals that the rival may hold.

    The rival is taken to play its cheapest card: against every reply, the budget would rarely
    last for even three deals.
    """
    seat, nodes_left = memory.seat, nodes
    searched: list[list[float]] = []
    for round in rounds:
        solver, wins = Solver(memory.book, 0, _cheapest_only), []
        for move in moves:
            solver.nodes_left = allowed = min(nodes // _FEWEST_SEARCHES, nodes_left)
            won = solver.wins_after(seat, round, seat, move)
            nodes_left -= allowed - solver.nodes_left
            wins.append(0.5 if won is None else won)
        if not nodes_left:
            break
        searched.append(wins)
    if len(searched) < _FEWEST_DEALS:
        return moves[0]
    shares = [sum(wins) / len(searched) for wins in zip(*searched, strict=True)]
    best = max(shares)
    return moves[shares.index(best) if best - shares[0] >= _CONVINCING_LEAD else 0]

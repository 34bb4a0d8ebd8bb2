"""The `expert` bot: learned judgment while the pile is deep, search once it is nearly gone."""

import random
from collections.abc import Sequence
from functools import partial

from durak.bots.judgment import best_first
from durak.bots.memory import Memory, possible_rounds, remember
from durak.bots.pairs import with_mates
from durak.bots.seat import Chooser, to_move, understood
from durak.engine.play import Outcome, advance
from durak.engine.views import View
from durak.model.actions import Action, ActionJson, actions_json, parse_action
from durak.model.state import Round
from durak.model.wire import EventJson
from durak.search.choices import WAIT, rival_of
from durak.search.move_cost import move_cost
from durak.search.solver import Solver

DEFAULT_NODES = 15_000

_SEARCHED_PILE = 4  # with more cards to draw, too few deals can be searched to outvote judgment
_MOST_DEALS = 12
_FEWEST_DEALS = 3
_CANDIDATES = 3
_FEWEST_SEARCHES = 15  # so that one hard deal cannot use up the budget
_SHARE_FOR_PAIRS = 0.2  # of the budget in open play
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
        return actions_json(with_mates(memory, moves[0]))
    rng = random.Random(f"{seed} {view['version']}")
    rounds = possible_rounds(memory, _MOST_DEALS, rng)
    if len(rounds) == 1:
        return actions_json(_endgame_play(memory, rounds[0], moves, nodes))
    best = _best_over_deals(memory, rounds, moves[:_CANDIDATES], nodes)
    return actions_json(with_mates(memory, best))


def _endgame_play(memory: Memory, round: Round, moves: list[Action], nodes: int) -> list[Action]:
    """A move, with the cards that must go down with it and any mates that keep its win."""
    seat, kept_back = memory.seat, int(nodes * _SHARE_FOR_PAIRS) if memory.book.is_open else 0
    solver = Solver(memory.book, nodes - kept_back)
    move = _endgame_move(solver, round, seat, moves)
    solver.nodes_left += kept_back
    needed = [move, *(solver.cards_to_add(round, seat, move) or ())]
    whole = with_mates(memory, *needed)
    return whole if len(whole) > len(needed) and _wins(solver, round, seat, whole) else needed


def _wins(solver: Solver, round: Round, seat: int, play: list[Action]) -> bool | None:
    """Whether these cards win, if nothing is added before the answer."""
    for move in play:
        round, result = advance(solver.book, round, seat, move, [])
        if isinstance(result, Outcome):
            return result.durak not in (None, seat)
    return solver.wins_after(seat, round, seat, WAIT)


def _endgame_move(solver: Solver, round: Round, seat: int, moves: list[Action]) -> Action:
    """The best-liked move of the best value; short of a win, one that sets a trap."""
    rival = rival_of(round, seat)
    for move in moves:
        if solver.wins_after(seat, round, seat, move):
            return move
    # A move that the budget left unknown is a better hope than one that is known to lose.
    safe = [move for move in moves if not solver.wins_after(rival, round, seat, move)]
    equals = safe or moves
    trapper = Solver(solver.book, solver.nodes_left, naive_seat=rival)
    traps = (move for move in equals if trapper.wins_after(seat, round, seat, move))
    chosen, solver.nodes_left = next(traps, equals[0]), trapper.nodes_left
    return chosen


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
        solver, wins = Solver(memory.book, 0, naive_seat=rival_of(round, seat)), []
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

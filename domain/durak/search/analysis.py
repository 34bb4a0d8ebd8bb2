"""Where an ended round was thrown away, once the pile was empty and two players remained."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict

from durak.engine.play import legal_moves
from durak.engine.referee import book_of, built_in_book
from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.actions import Action, ActionJson, move_in
from durak.model.evolve import evolve
from durak.model.options import SELF_RUNNING_SINCE_REVISION
from durak.model.state import Round, State
from durak.search.solver import Solver, Value, two_remain, why_not_exact

DEFAULT_NODES = 150_000


class Mistake(TypedDict):
    """A move that made the result of perfect play worse for the seat that played it."""

    version: int
    seat: int
    played: ActionJson
    better: ActionJson
    before: Literal["win", "draw"]
    after: Literal["draw", "loss"]


class RoundAnalysis(TypedDict):
    """`complete` is false if the budget left some endgame move unjudged."""

    round: int
    complete: bool
    endgame_moves: int
    judged_moves: int
    mistakes: list[Mistake]


class _Played(NamedTuple):
    version: int
    round: Round
    seat: int
    move: Action


def require_exact(state: State) -> None:
    """Raise `InvalidInput`, with the reason, if this game's rounds cannot be judged exactly."""
    if reason := why_not_exact(built_in_book(state)):
        raise InvalidInput(f"This game cannot be analysed: {reason}.")


def analyze_round(
    start: State, events: Sequence[e.Event], nodes: int = DEFAULT_NODES
) -> RoundAnalysis:
    """Judge each move of the last two players with an empty pile, trying at most `nodes` moves.

    `events` run from the round's first event through its `round_ended`, and `start` is the
    state before them. Raises `InvalidInput` unless they are an ended round that can be
    judged exactly.
    """
    require_exact(start)
    book = book_of(start)
    solver = Solver(book, nodes)
    endings = [event for event in events if event.type == "round_ended"]
    if len(endings) != 1:
        raise InvalidInput("Analysis needs the events of exactly one round that has ended.")
    endgame = list(_endgame_moves(start, events))
    mistakes: list[Mistake] = []
    unjudged = 0
    # Late positions are the cheapest, and what they prove is reused for the earlier ones.
    for version, round, seat, move in reversed(endgame):
        if len(legal_moves(book, round, seat)) == 1:
            continue
        after = solver.value_of(round, seat, move)
        if after is Value.WIN:
            continue
        best = solver.solve(round, seat)
        if after is None or best is None:
            unjudged += 1
        elif best.value > after:
            mistakes.append(
                {
                    "version": version,
                    "seat": seat,
                    "played": move.to_json(),
                    "better": best.move.to_json(),
                    "before": "win" if best.value is Value.WIN else "draw",
                    "after": "draw" if after is Value.DRAW else "loss",
                }
            )
    return {
        "round": endings[0].round,
        "complete": not unjudged,
        "endgame_moves": len(endgame),
        "judged_moves": len(endgame) - unjudged,
        "mistakes": mistakes[::-1],
    }


def _endgame_moves(state: State, events: Sequence[e.Event]) -> Iterator[_Played]:
    for event in events:
        round = state.open_round
        state = evolve(state, event)
        if (
            round is not None
            and not round.pile
            and two_remain(round)
            and isinstance(event, e.MoveEvent)
            and not _was_made_for_player(state, event)
        ):
            yield _Played(state.version, round, event.seat, move_in(event))


def _was_made_for_player(state: State, move: e.MoveEvent) -> bool:
    """A stand-in's move, or the pass of a late seat, is no mistake of the player's."""
    if state.setup.rules_revision < SELF_RUNNING_SINCE_REVISION:  # they keep their analysis
        return False
    return state.has_stand_in(move.seat) or move.rule is not None

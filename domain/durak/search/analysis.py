"""Where an ended round was thrown away, once the pile was empty and two players remained."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from durak.engine.referee import book_of, built_in_book
from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.actions import END_ATTACK, Action, ActionJson
from durak.model.state import State
from durak.search.choices import WAIT, choices_of
from durak.search.endgame_moves import Played, endgame_moves
from durak.search.solver import Solution, Solver, Value, why_not_exact

DEFAULT_NODES = 150_000


class Mistake(TypedDict):
    """A move that made the result of perfect play worse for the seat that played it."""

    version: int
    version_before: int  # at which `better` could be played
    seat: int
    played: ActionJson
    better: ActionJson
    better_cards: NotRequired[list[str]]  # if several must go down at once, starting with its card
    wait: NotRequired[bool]  # the card that was played should have waited for the answer
    before: Literal["win", "draw"]
    after: Literal["draw", "loss"]


class RoundAnalysis(TypedDict):
    """`complete` is false if the budget left some endgame move unjudged."""

    round: int
    complete: bool
    endgame_moves: int
    judged_moves: int
    mistakes: list[Mistake]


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
    endgame = endgame_moves(book, start, events)
    mistakes: list[Mistake] = []
    unjudged = 0
    # Late positions are the cheapest, and what they prove is reused for the earlier ones.
    for played in reversed(endgame):
        round, seat = played.round, played.seat
        if len(choices_of(book, round, seat)) == 1:
            continue
        after = solver.value_of(round, seat, played.move)
        if after is Value.WIN:
            continue
        best = solver.solve(round, seat)
        if after is None or best is None:
            unjudged += 1
        elif best.value > after:
            added = solver.cards_to_add(round, seat, best.move)
            if added is None:
                unjudged += 1
            else:
                mistakes.append(_mistake(played, after, best, added))
    return {
        "round": endings[0].round,
        "complete": not unjudged,
        "endgame_moves": len(endgame),
        "judged_moves": len(endgame) - unjudged,
        "mistakes": mistakes[::-1],
    }


def _mistake(played: Played, after: Value, best: Solution, added: Sequence[Action]) -> Mistake:
    better = [move for move in (*played.earlier, best.move, *added) if move is not WAIT]
    mistake: Mistake = {
        "version": played.version,
        "version_before": played.version_before,
        "seat": played.seat,
        "played": played.move.to_json(),
        "better": (better[0] if better else Action(END_ATTACK)).to_json(),
        "before": "win" if best.value is Value.WIN else "draw",
        "after": "draw" if after is Value.DRAW else "loss",
    }
    if len(better) > 1:
        mistake["better_cards"] = [str(move.card) for move in better]
    if best.move is WAIT:
        mistake["wait"] = True
    return mistake

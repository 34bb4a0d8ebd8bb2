"""Exact play for the last two players of a round, who know where every card is.

The rules give each move and result.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from durak.engine.play import Outcome, advance, legal_moves
from durak.errors import InvalidInput
from durak.model.actions import Action
from durak.model.cards import CardSet
from durak.model.events import Cards
from durak.model.state import Round, Tally
from durak.rules.book import Rulebook, stage_of
from durak.search.move_cost import move_cost

# Narrows the moves, given cheapest first, that the search tries for the side that resists a win.
Resistance: TypeAlias = Callable[[list[Action]], list[Action]]

# The seat that tries to win, trumps, hands, pile, attacker and stage, at the start of a bout.
_Key: TypeAlias = tuple[int, CardSet, tuple[CardSet, ...], Cards, int, tuple[bool, bool]]

# A search gives this or, for a win, the highest count of idle bouts that the win has to survive.
_NO_WIN = -1


class Value(IntEnum):
    """What perfect play on both sides brings a seat. To win is to make the other the durak."""

    LOSS = -1
    DRAW = 0
    WIN = 1


class Solution(NamedTuple):
    value: Value
    move: Action


class _OutOfNodes(Exception):
    pass


@dataclass(slots=True)
class _Frame:
    """A position on the line being searched."""

    round: Round
    turn: int
    untried: list[Action]
    key: _Key | None
    first_failure: int
    idle_bouts: int
    peak: int


@dataclass(slots=True)
class _Line:
    """An explicit stack: circling transfers make lines longer than Python's own allows."""

    frames: list[_Frame] = field(default_factory=list)
    came_round: dict[_Key, bool] = field(default_factory=dict)  # for each bout on the line
    provisional: list[_Key] = field(default_factory=list)  # failures that may rest on a repeat


def why_not_exact(book: Rulebook) -> str | None:
    """Why the solver's values would not be the true ones at this table, if they would not."""
    if book.options.packs:
        return "a rule pack may depend on things that the solver does not keep track of"
    if book.is_open:
        return "in open play the result can depend on who is quicker, and the solver takes turns"
    return None


def two_remain(round: Round) -> bool:
    return len(round.hands) - len(round.out.seats) == 2


def rival_of(round: Round, seat: int) -> int:
    _require_two(round)
    return next(other for other in range(len(round.hands)) if other not in (seat, *round.out.seats))


def _require_two(round: Round) -> None:
    if not two_remain(round):
        raise InvalidInput("Only a round in which two players remain can be solved.")


class Solver:
    """Answers until `nodes` moves have been tried in all, and then with `None` for "unknown".

    A line that repeats a position is no win, because a shortest win never repeats one. Failures
    found that way are withdrawn if the repeated position turns out to be won after all.
    """

    def __init__(self, book: Rulebook, nodes: int, resistance: Resistance | None = None) -> None:
        self.nodes_left = nodes
        self._book = book
        self._resistance = resistance
        self._wins: dict[_Key, int] = {}  # the idle bouts that the win adds
        self._failures: dict[_Key, int] = {}  # the idle bouts that had passed already
        self._idle_limit = 0  # the bouts in a row with no progress that draw a round
        self._met_idle_limit = False  # until then, no failure depends on the count

    def solve(self, round: Round, seat: int) -> Solution | None:
        """The value for the seat that has the turn, and a move that keeps it."""
        moves = cheapest_first(self._book, round, seat)
        try:
            for move in moves:
                if self._search(seat, round, seat, move):
                    return Solution(Value.WIN, move)
            for move in moves:
                if not self._search(rival_of(round, seat), round, seat, move):
                    return Solution(Value.DRAW, move)
        except _OutOfNodes:
            return None
        return Solution(Value.LOSS, moves[0])

    def wins_after(self, winner: int, round: Round, seat: int, move: Action) -> bool | None:
        """Whether `winner` can force a win once `seat` has made this move."""
        try:
            return self._search(winner, round, seat, move)
        except _OutOfNodes:
            return None

    def value_of(self, round: Round, seat: int, move: Action) -> Value | None:
        """The value of one move for the seat that makes it."""
        try:
            if self._search(seat, round, seat, move):
                return Value.WIN
            return (
                Value.LOSS if self._search(rival_of(round, seat), round, seat, move) else Value.DRAW
            )
        except _OutOfNodes:
            return None

    def _search(self, winner: int, round: Round, seat: int, move: Action) -> bool:
        _require_two(round)
        self._idle_limit = self._book.bouts_left.code(replace(round, tally=Tally(0, 0, 0)))
        idle = self._idle_bouts(round)
        line = _Line([_Frame(round, seat, [move], None, 0, idle, peak=idle)])
        frames = line.frames
        while True:
            if self.nodes_left <= 0:
                self._withdraw(line, 0)
                raise _OutOfNodes
            self.nodes_left -= 1
            frame = frames[-1]
            round, result = advance(self._book, frame.round, frame.turn, frame.untried.pop(), [])
            found = self._enter(line, winner, round, result)
            while found is not None:
                frame = frames[-1]
                won = found != _NO_WIN
                if found > frame.peak:
                    frame.peak = found
                if frame.untried and won != (frame.turn == winner):
                    break
                frames.pop()
                if not frames:
                    return won
                if frame.key is not None:
                    self._record(line, frame.key, frame, won)
                    if won and not frame.idle_bouts:
                        frame.peak = 0  # the count restarted here, so earlier bouts are safe
                found = frame.peak if won else _NO_WIN

    def _enter(self, line: _Line, winner: int, round: Round, result: int | Outcome) -> int | None:
        """What is known of a position; if nothing is, it goes on the line."""
        if isinstance(result, Outcome):
            if result.rule == self._book.bouts_left.id:
                self._met_idle_limit = True
            return 0 if result.durak not in (None, winner) else _NO_WIN
        key, idle = None, self._idle_bouts(round)
        if not round.bout.attacks:
            key = (
                winner,
                round.deal.trumps,
                round.hands,
                round.pile,
                result,
                stage_of(round.tally),
            )
            if (added := self._wins.get(key)) is not None:
                if not idle and not added:
                    return 0
                if idle + added < self._idle_limit:
                    return idle + added if idle else 0
            failed_at = self._failures.get(key)
            if failed_at is not None and (failed_at <= idle or not self._met_idle_limit):
                return _NO_WIN
            if key in line.came_round:
                line.came_round[key] = True
                return _NO_WIN
            line.came_round[key] = False
        moves = cheapest_first(self._book, round, result)
        if self._resistance is not None and result != winner:
            moves = self._resistance(moves)
        first_failure = len(line.provisional)
        line.frames.append(_Frame(round, result, moves[::-1], key, first_failure, idle, peak=idle))
        return None

    def _idle_bouts(self, round: Round) -> int:
        return self._idle_limit - self._book.bouts_left.code(round)

    def _record(self, line: _Line, key: _Key, frame: _Frame, won: bool) -> None:
        idle = frame.idle_bouts
        if line.came_round.pop(key) and won:
            self._withdraw(line, frame.first_failure)
        if won:
            self._wins[key] = frame.peak - idle
        else:
            self._failures[key] = idle
            line.provisional.append(key)
        if not idle:  # cards have just left play, so no earlier position can come round again
            del line.provisional[frame.first_failure :]

    def _withdraw(self, line: _Line, first: int) -> None:
        for key in line.provisional[first:]:
            self._failures.pop(key, None)
        del line.provisional[first:]


def cheapest_first(book: Rulebook, round: Round, seat: int) -> list[Action]:
    """The legal moves: low cards, high cards, trumps, and last the move that needs no card."""
    moves = list(legal_moves(book, round, seat))
    if len(moves) > 1:
        moves.sort(key=move_cost(round.deal.trumps))
    return moves

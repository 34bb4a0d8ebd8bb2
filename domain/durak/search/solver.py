"""Exact play for the last two players of a round, who know where every card is.

The rules give each move and result.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from durak.engine.play import Outcome, advance
from durak.model.actions import Action
from durak.model.state import Round, Tally
from durak.rules.book import Rulebook
from durak.search.choices import WAIT, choices_of, is_early, rival_of
from durak.search.situations import Hands, Situation, Situations, Step, packed, possible, step_of

_Position: TypeAlias = tuple[int, Hands]  # a situation's number, and the hands

# Who is proved to win, and the highest count of idle bouts that the win has to survive.
_Proof: TypeAlias = tuple[int, int]
_NOBODY = -1
_NO_PROOF = (_NOBODY, 0)


class Value(IntEnum):
    """What perfect play on both sides brings a seat. To win is to make the other the durak."""

    LOSS = -1
    DRAW = 0
    WIN = 1


class Solution(NamedTuple):
    value: Value
    move: Action


class BestChoices(NamedTuple):
    value: Value
    moves: tuple[Action, ...]


class _OutOfNodes(Exception):
    pass


@dataclass(slots=True)
class _Frame:
    """A position on the line being searched."""

    situation: Situation
    hands: Hands
    untried: list[Step]
    idle_bouts: int
    in_bout: dict[_Position, _Proof]  # what is known of this bout's later positions
    first_failure: int = 0
    proof: _Proof | None = None  # what all the moves that were tried agree on


@dataclass(slots=True)
class _Line:
    """An explicit stack: circling transfers make lines longer than Python's own allows."""

    seeker: int  # the seat that tries to win
    rival: int
    failures: dict[_Position, int]  # where it cannot, with the idle bouts that had passed already
    frames: list[_Frame] = field(default_factory=list)
    came_round: dict[_Position, bool] = field(default_factory=dict)  # for each bout on the line
    provisional: list[_Position] = field(default_factory=list)  # failures that may rest on a repeat

    def withdraw(self, first: int) -> None:
        for key in self.provisional[first:]:
            self.failures.pop(key, None)
        del self.provisional[first:]


def why_not_exact(book: Rulebook) -> str | None:
    """Why the solver's values would not be the true ones at this table, if they would not."""
    if book.options.packs:
        return "a rule pack may depend on things that the solver does not keep track of"
    return None


class Solver:
    """Answers until `nodes` moves have been tried in all, and then with `None` for "unknown".

    Each search asks whether one seat can force a win. Where it finds on the way that the other seat
    can, it keeps that too, so a loss is seldom searched twice.

    A line that repeats a position is no win, because a shortest win never repeats one. Failures
    found that way are withdrawn if the repeated position turns out to be won after all.

    A `naive_seat` always makes its cheapest move.
    """

    def __init__(self, book: Rulebook, nodes: int, naive_seat: int | None = None) -> None:
        self.book, self.nodes_left = book, nodes
        self._naive_seat = naive_seat
        self._situations = Situations(book)
        self._wins: dict[_Position, tuple[int, int]] = {}  # the winner, and the idle bouts added
        self._failures: dict[int, dict[_Position, int]] = {}  # by seeker
        self._idle_limit = 0  # the bouts in a row with no progress that draw a round
        self._met_idle_limit = False  # until then, no failure depends on the count

    def solve(self, round: Round, seat: int) -> Solution | None:
        """The value for a seat that is to choose, and the cheapest choice that keeps it."""
        moves = choices_of(self.book, round, seat)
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

    def best_choices(self, round: Round, seat: int) -> BestChoices | None:
        """The same, with every choice that keeps the value."""
        moves, rival = choices_of(self.book, round, seat), rival_of(round, seat)
        try:
            if winning := [move for move in moves if self._search(seat, round, seat, move)]:
                return BestChoices(Value.WIN, tuple(winning))
            if drawing := [move for move in moves if not self._search(rival, round, seat, move)]:
                return BestChoices(Value.DRAW, tuple(drawing))
        except _OutOfNodes:
            return None
        return BestChoices(Value.LOSS, tuple(moves))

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

    def cards_to_add(self, round: Round, seat: int, move: Action) -> list[Action] | None:
        """The attacks that must follow a move, before any answer, for it to have its value."""
        added: list[Action] = []
        while move is not WAIT:
            round, turn = advance(self.book, round, seat, move, [])
            if isinstance(turn, Outcome) or not is_early(self.book, round, seat):
                return added
            if (best := self.solve(round, seat)) is None:
                return None
            added.append(move := best.move)
        return added[:-1]

    def _search(self, seeker: int, round: Round, seat: int, move: Action) -> bool:
        line = _Line(seeker, rival_of(round, seeker), self._failures.setdefault(seeker, {}))
        bouts_left, frames = self.book.bouts_left.code, line.frames
        self._idle_limit = bouts_left(replace(round, tally=Tally(0, 0, 0)))
        root, idle = self._situations.start_at(round), self._idle_limit - bouts_left(round)
        frames.append(_Frame(root, packed(round.hands), [step_of(seat, move)], idle, {}))
        while True:
            proof = self._try_next(line, frames[-1])
            while proof is not None:
                frame = frames[-1]
                is_decisive = (proof[0] == seeker) == (frame.untried.pop().seat == seeker)
                if not is_decisive:
                    if frame.proof is not None:
                        proof = max(proof, frame.proof) if proof[0] == frame.proof[0] else _NO_PROOF
                    if frame.untried:
                        frame.proof = proof
                        break
                frames.pop()
                if not frames:
                    return proof[0] == seeker
                if frame.situation.starts_bout:
                    proof = self._record(line, frame, proof)
                else:
                    frame.in_bout[frame.situation.number, frame.hands] = proof

    def _try_next(self, line: _Line, frame: _Frame) -> _Proof | None:
        """What is known after the frame's next step. If nothing is, that goes on the line."""
        step, situation, hands = frame.untried[-1], frame.situation, frame.hands
        idle, in_bout = frame.idle_bouts, frame.in_bout
        if step.move is WAIT:
            answers = self._worth_trying(possible(situation.steps, hands))
            line.frames.append(_Frame(situation, hands, answers, idle, in_bout))
            return None
        while True:
            if self.nodes_left <= 0:
                line.withdraw(0)
                raise _OutOfNodes
            self.nodes_left -= 1
            effect = situation.effects.get(step)
            then, changes, is_idle = effect or self._situations.effect_of(step, situation, hands)
            if isinstance(then, Outcome):
                if then.durak is None:
                    return _NO_PROOF
                return line.rival if then.durak == line.seeker else line.seeker, 0
            situation, hands = then, hands ^ changes
            if situation.starts_bout:
                idle, in_bout = idle + 1 if is_idle else 0, {}
                proof = self._known_of_bout(line, (situation.number, hands), idle)
            else:
                proof = in_bout.get((situation.number, hands))
            if proof is not None:
                return proof
            untried = self._worth_trying(situation.choices(hands))
            if len(untried) > 1 or situation.starts_bout or untried[0].move is WAIT:
                first_failure = len(line.provisional)
                line.frames.append(_Frame(situation, hands, untried, idle, in_bout, first_failure))
                return None
            [step] = untried  # a forced move needs no frame

    def _worth_trying(self, steps: list[Step]) -> list[Step]:
        return steps[-1:] if steps[-1].seat == self._naive_seat else steps

    def _known_of_bout(self, line: _Line, start: _Position, idle: int) -> _Proof | None:
        if idle >= self._idle_limit:
            self._met_idle_limit = True
            return _NO_PROOF
        if (win := self._wins.get(start)) is not None:
            winner, added = win
            if idle + added < self._idle_limit:
                return winner, idle + added if idle else 0
        failed_at = line.failures.get(start)
        if failed_at is not None and (failed_at <= idle or not self._met_idle_limit):
            return _NO_PROOF
        if start in line.came_round:
            line.came_round[start] = True
            return _NO_PROOF
        line.came_round[start] = False
        return None

    def _record(self, line: _Line, frame: _Frame, proof: _Proof) -> _Proof:
        """Keep what was found of the start of a bout. Returns it as the bout before needs it."""
        start, winner, idle = (frame.situation.number, frame.hands), proof[0], frame.idle_bouts
        peak = max(proof[1], idle)
        if line.came_round.pop(start) and winner == line.seeker:
            line.withdraw(frame.first_failure)
        if winner == _NOBODY:
            line.failures[start] = idle
            line.provisional.append(start)
        else:
            self._wins[start] = winner, peak - idle
        if idle:
            return winner, peak
        # Cards have just left play: no earlier position can come round, and the count starts again.
        del line.provisional[frame.first_failure :]
        return winner, 0

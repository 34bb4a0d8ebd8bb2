"""The rules in force at one table, arranged so that the engine can ask them quickly."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from durak.actions import MOVES
from durak.cards import ANY_CARD, CARDS, CardSet
from durak.errors import DurakError
from durak.events import Seats
from durak.options import Options
from durak.rules.rule import Gate, Question, Rule, Topic
from durak.state import Bout, Round, Status


class Sight(NamedTuple):
    """All that a restriction on a move is shown. No hidden card is here, so none can leak."""

    book: "Rulebook"
    seat: int
    hand: CardSet
    bout: Bout
    trumps: CardSet
    card_counts: Sequence[int]


Check = Callable[[Sight], CardSet]


def _anything(sight: Sight) -> CardSet:
    return ANY_CARD


class Standing(NamedTuple):
    """All that a restriction on a whole command is shown."""

    status: Status
    seat: int | None = None
    turn: int | None = None
    overdue: bool = False
    opposes_turn: bool = False
    commitment_differs: bool = False


class NoRuleAnswers(DurakError):
    """The catalogue has a gap. This is a fault in the rules, never in a player's action."""


class Rulebook:
    def __init__(self, options: Options, catalogue: Iterable[Rule], revision: int) -> None:
        chosen = [r for r in catalogue if r.since_revision <= revision and r.when(options)]
        replaced = {rule.replaces for rule in chosen}
        self.options = options
        self.rules = tuple(rule for rule in chosen if rule.id not in replaced)
        topics: list[Topic] = [*Gate, *Question, *MOVES]
        self.about = {t: tuple(rule for rule in self.rules if t in rule.topics) for t in topics}

        # Moves are grouped under their first restriction, which often rules out a whole group.
        groups: dict[Check, list[tuple[str, list[Check]]]] = {}
        for move in MOVES:
            checks: list[Check] = [rule.code for rule in self.about[move]]
            first, *rest = checks or [_anything]
            groups.setdefault(first, []).append((move, rest))
        self.move_checks = list(groups.items())

        # What depends on the options alone is asked once, here.
        seats = range(options.players)
        self.sides: Seats = self.ask(Question.SIDES, options)[1]
        self.clockwise = [tuple((seat + step) % len(seats) for step in seats) for seat in seats]
        self.opponents = [
            tuple(other for other in self.clockwise[seat] if self.sides[other] != self.sides[seat])
            for seat in seats
        ]
        self.limits: list[int] = [
            self.ask(Question.LIMIT, options, held)[1] for held in range(len(CARDS) + 1)
        ]
        self.open_after_take: bool = self.ask(Question.OPEN_AFTER_TAKE)[1]

        # These are asked on every move or bout, and have one rule each.
        self.turn: Callable[[Rulebook, Round], int | None] = self._only(Question.TURN).code
        self.defender: Callable[[Rulebook, Sequence[int], int], int | None]
        self.defender = self._only(Question.DEFENDER).code
        self.taken_table = self._only(Question.TAKEN_TABLE)
        self.beaten_table = self._only(Question.BEATEN_TABLE)
        self.draws = self._only(Question.DRAWS)
        self.lead_after_take = self._only(Question.LEAD_AFTER_TAKE)
        self.lead_after_defense = self._only(Question.LEAD_AFTER_DEFENSE)
        self.going_out = self._only(Question.GOING_OUT)
        self.stalled = self._only(Question.STALLED)

    def answer(self, question: Question, *facts: object) -> tuple[str, Any] | None:
        """The id of the first rule that answers and its answer, or `None` if all defer."""
        for rule in reversed(self.about[question]):
            answer = rule.code(*facts)
            if answer is not None:
                return rule.id, answer
        return None

    def ask(self, question: Question, *facts: object) -> tuple[str, Any]:
        """Like `answer`, for a question that some rule must answer."""
        answer = self.answer(question, *facts)
        if answer is None:
            raise NoRuleAnswers(question.name)
        return answer

    def side_of(self, seat: int) -> Seats:
        return tuple(other for other, side in enumerate(self.sides) if side == self.sides[seat])

    def _only(self, question: Question) -> Rule:
        if len(self.about[question]) != 1:
            raise NoRuleAnswers(question.name)
        return self.about[question][0]

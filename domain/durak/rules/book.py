"""The rules in force at one table. The engine, and the rules themselves, ask them only here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from durak.errors import DurakError, InvalidInput
from durak.model.actions import HOUSE, Action
from durak.model.cards import ANY_CARD, NO_CARD, CardSet, size_of
from durak.model.events import Seats
from durak.model.options import Options
from durak.model.state import Bout, Round, Tally
from durak.rules import questions as q
from durak.rules.house_move import HouseMove, HouseQuestion
from durak.rules.questions import (
    BoutStart,
    CardCounts,
    Check,
    Code,
    Gate,
    Question,
    Sight,
    Standing,
)
from durak.rules.rule import Rule, never

Facts = ParamSpec("Facts")
T = TypeVar("T")


class NoRuleAnswers(DurakError):
    """The catalogue has a gap. This is a fault in the rules, never in a player's action."""

    def __init__(self, question: Question[Any]) -> None:
        super().__init__(f"No one rule in force answers the question '{question.name}'.")


class Answer(NamedTuple, Generic[T]):
    rule: str
    value: T


def stage_of(tally: Tally) -> tuple[bool, bool]:
    """All that a limit may know of earlier bouts: that there were none, and that one was beaten."""
    return tally.bouts == 0, tally.at_last_discard > 0


class Rulebook:
    def __init__(
        self,
        options: Options,
        revision: int,
        rules: Iterable[Rule[Any]],
        for_players: Callable[[int], "Rulebook"],
    ) -> None:
        """`for_players` gives the rules of the same table with another number of seats."""
        self.options, self.revision, self.rules = options, revision, tuple(rules)
        self.for_players = for_players
        self._about: dict[Question[Any], list[Rule[Any]]] = defaultdict(list)
        for rule in self.rules:
            for question in rule.questions:
                self._about[question].append(rule)

        # What depends on the options alone is asked once, here.
        seats = range(options.players)
        self.sides = self.only(q.SIDES).code(options)
        self.clockwise = [tuple((seat + step) % len(seats) for step in seats) for seat in seats]
        self.opponents = [
            tuple(other for other in self.clockwise[seat] if self.sides[other] != self.sides[seat])
            for seat in seats
        ]
        self._limits = cache(self._lowest_limit)
        self.is_open = options.order == "open"
        if self.is_open:  # in turn order, nobody has the turn to pass a limit
            self._about[q.ATTACK] += map(self._as_restriction, self.about(q.LIMIT))

        self.house_moves = {
            question.move.name: question.move
            for question in self._about
            if isinstance(question, HouseQuestion) and question is question.move.effects
        }

        # These are asked on every move or bout, so they are looked up once.
        self.move_checks = self._grouped_checks()
        self.passed = self.only(q.PASSED).code
        self.taken_table = self.only(q.TAKEN_TABLE)
        self.beaten_table = self.only(q.BEATEN_TABLE)
        self.draws = self.only(q.DRAWS)
        self.going_out = self.only(q.GOING_OUT)
        self.bouts_left = self.only(q.BOUTS_LEFT)
        self._defender = self.only(q.DEFENDER).code
        self._attackers = self.only(q.ATTACKERS).code
        self._closed_by_take = self.only(q.CLOSED_BY_TAKE).code
        self._turn = self.only(q.TURN).code
        self._lead_after_take = self.only(q.LEAD_AFTER_TAKE).code
        self._lead_after_defense = self.only(q.LEAD_AFTER_DEFENSE).code

    def _grouped_checks(self) -> list[tuple[Check, list[tuple[str, list[Check]]]]]:
        """Each move's restrictions, under the first: it often rules out several moves at once."""
        groups: dict[Check, list[tuple[str, list[Check]]]] = defaultdict(list)
        for kind, question in q.ABOUT_MOVE.items():
            first, *rest = (rule.code for rule in self.all_of(question))
            if never not in (first, *rest):
                groups[first].append((kind, rest))
        return list(groups.items())

    def _lowest_limit(self, held: int, stage: tuple[bool, bool]) -> int:
        limits = [rule.code(self.options, BoutStart(held, *stage)) for rule in self.about(q.LIMIT)]
        return min((limit for limit in limits if limit is not None), default=held)

    def _is_reached(self, rule: Rule[Any], bout: Bout, counts: CardCounts, tally: Tally) -> bool:
        held = counts[bout.defender] + len(bout.defenses)
        limit = rule.code(self.options, BoutStart(held, *stage_of(tally)))
        return limit is not None and len(bout.attacks) >= limit

    def _as_restriction(self, rule: Rule[Any]) -> Rule[Any]:
        """A limit as a restriction on attacks, so that a refusal cites the limit's own rule."""

        def has_room(sight: Sight) -> CardSet:
            is_full = self._is_reached(rule, sight.bout, sight.card_counts, sight.tally)
            return NO_CARD if is_full else ANY_CARD

        return replace(rule, code=has_room)

    def about(self, question: Question[Code]) -> Sequence[Rule[Code]]:
        return self._about.get(question, ())

    def all_of(self, question: Question[Code]) -> Sequence[Rule[Code]]:
        """Like `about`, for a question that must have a rule."""
        if not self.about(question):
            raise NoRuleAnswers(question)
        return self.about(question)

    def only(self, question: Question[Code]) -> Rule[Code]:
        rule, *others = self.all_of(question)
        if others:
            raise NoRuleAnswers(question)
        return rule

    def answer(
        self,
        question: Question[Callable[Facts, T | None]],
        *facts: Facts.args,
        **named: Facts.kwargs,
    ) -> Answer[T] | None:
        """The answer of the last-declared rule that gives one, or `None` if all defer."""
        for rule in reversed(self.about(question)):
            value = rule.code(*facts, **named)
            if value is not None:
                return Answer(rule.id, value)
        return None

    def ask(
        self,
        question: Question[Callable[Facts, T | None]],
        *facts: Facts.args,
        **named: Facts.kwargs,
    ) -> Answer[T]:
        """Like `answer`, for a question that some rule must answer."""
        answer = self.answer(question, *facts, **named)
        if answer is None:
            raise NoRuleAnswers(question)
        return answer

    def house_move(self, action: Action) -> HouseMove:
        """Raises `InvalidInput` unless the action has the name and shape of one at this table."""
        move = self.house_moves.get(action.move or "")
        if move is None:
            known = ", ".join(self.house_moves) or "it has none"
            raise InvalidInput(f"Name one of the house moves of this table: {known}.")
        if move.has_card != (action.card is not None):
            raise InvalidInput(f"{move.name} {'needs a' if move.has_card else 'takes no'} card.")
        return move

    def restrictions_on(self, action: Action) -> Sequence[Rule[Check]]:
        if action.type == HOUSE:
            return self.house_restrictions(self.house_move(action))
        return self.about(q.ABOUT_MOVE[action.type])

    def house_restrictions(self, move: HouseMove) -> Sequence[Rule[Check]]:
        return [*self.about(q.EVERY_HOUSE_MOVE), *self.about(move.allowed)]

    def closed_gate(self, gate: Gate, standing: Standing) -> Rule[Any] | None:
        """The first restriction that forbids a whole command."""
        for rule in self.about(gate):
            if not rule.code(standing):
                return rule
        return None

    def left_of(self, seat: int) -> int:
        return self.clockwise[seat][1]

    def side_of(self, seat: int) -> Seats:
        return tuple(other for other, side in enumerate(self.sides) if side == self.sides[seat])

    def defender(self, card_counts: CardCounts, attacker: int) -> int | None:
        return self._defender(self, card_counts, attacker)

    def new_defender(self, card_counts: CardCounts, transferrer: int) -> int | None:
        return self.only(q.NEW_DEFENDER).code(self, card_counts, transferrer)

    def next_leader(self, card_counts: CardCounts, defender: int, taken: bool) -> int | None:
        lead = self._lead_after_take if taken else self._lead_after_defense
        return lead(self, card_counts, defender)

    def attackers(self, bout: Bout, out: Seats) -> Sequence[int]:
        return self._attackers(self, bout, out)

    def limit(self, held: int, tally: Tally) -> int:
        """The most attacks in a bout whose defender began it with this many cards."""
        return self._limits(held, stage_of(tally))

    def attack_limit(self, round: Round) -> int:
        bout = round.bout
        return self.limit(size_of(round.hands[bout.defender]) + len(bout.defenses), round.tally)

    def full_limit(self, round: Round) -> Rule[Any] | None:
        """The first limit that this bout has reached."""
        facts = round.bout, round.card_counts(), round.tally
        return next((rule for rule in self.about(q.LIMIT) if self._is_reached(rule, *facts)), None)

    def next_to_add(self, round: Round) -> int | None:
        """The first attacker who has cards and has not passed, if the table has room."""
        bout = round.bout
        if len(bout.attacks) < self.attack_limit(round):
            passed = self.passed(bout)
            for seat in self._attackers(self, bout, round.out.seats):
                if round.hands[seat] and seat not in passed:
                    return seat
        return None

    def turn(self, round: Round) -> int | None:
        """The seat that the table waits for, or `None` if the bout closes."""
        return None if self._closed_by_take(self, round) else self._turn(self, round)

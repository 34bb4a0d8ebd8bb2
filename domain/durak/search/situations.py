"""The rules' answers, kept so that a search asks each question once.

A *situation* is a position without its hands: the table, the pile and how many cards each seat
holds. The built-in rules look at a hand only to count it and to see that a played card is in it. So
all positions of one situation have the same moves, less the cards that are not held, and each move
does the same in all of them.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, TypeAlias

from durak.engine.play import Outcome, advance, legal_moves
from durak.model.actions import Action
from durak.model.cards import ANY_CARD, CARDS, JUST, NO_CARD, CardSet, card_set, union
from durak.model.state import Round, Tally
from durak.rules.book import Rulebook, stage_of
from durak.search.choices import WAIT, ends_chance_to_add, rival_of
from durak.search.move_cost import move_cost

Hands: TypeAlias = int  # every seat's `CardSet`, side by side, so that one `^` makes a move


def packed(hands: Sequence[CardSet]) -> Hands:
    return union([hand << seat * len(CARDS) for seat, hand in enumerate(hands)])


def _unpacked(hands: Hands, seats: int) -> tuple[CardSet, ...]:
    return tuple([hands >> seat * len(CARDS) & ANY_CARD for seat in range(seats)])


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """A seat's move."""

    seat: int
    move: Action
    needs: Hands  # its card, in its seat's hand


@cache
def step_of(seat: int, move: Action) -> Step:
    return Step(seat, move, NO_CARD if move.card is None else JUST[move.card] << seat * len(CARDS))


class Effect(NamedTuple):
    """What a step does in one situation."""

    then: "Situation | Outcome"
    changes: Hands
    is_idle: bool  # it closes a bout in which no card was discarded or drawn


@dataclass(slots=True, eq=False)
class Situation:
    """Steps are listed for popping: the cheapest comes last."""

    number: int
    round: Round  # one of its positions
    starts_bout: bool
    steps: list[Step]  # of the seat that has the turn
    # In open play, what the attacker may do first, and the answers that make that worth trying.
    early_steps: Sequence[Step] = ()
    threats: Sequence[Step] = ()
    effects: dict[Step, Effect] = field(default_factory=dict)  # of the steps tried so far

    def choices(self, hands: Hands) -> list[Step]:
        """The steps of whoever acts first."""
        if self.threats and possible(self.threats, hands):
            early = possible(self.early_steps, hands)
            if len(early) > 1:  # there is more to do than to wait
                return early
        return possible(self.steps, hands)


def possible(steps: Sequence[Step], hands: Hands) -> list[Step]:
    return [step for step in steps if hands & step.needs or not step.needs]


class Situations:
    """Those that one solver has met."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._in_play = NO_CARD
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[int, Situation] = {}

    def start_at(self, round: Round) -> Situation:
        """Only cards that are in play get steps. Others renew each situation, under its number."""
        in_play = union(round.hands) | card_set((*round.pile, *round.bout.table))
        if in_play & ~self._in_play:
            self._known, self._in_play = {}, self._in_play | in_play
        turn = self._book.turn(round)
        assert turn is not None
        return self._of(round, turn)

    def effect_of(self, step: Step, situation: Situation, hands: Hands) -> Effect:
        """Have the rules make the move, and keep what it did."""
        book, known = self._book, situation.round
        before = replace(known, hands=_unpacked(hands, len(known.hands)))
        after, turn = advance(book, before, step.seat, step.move, [])
        situation.effects[step] = effect = Effect(
            turn if isinstance(turn, Outcome) else self._of(after, turn),
            changes=hands ^ packed(after.hands),
            is_idle=book.bouts_left.code(after) < book.bouts_left.code(before),
        )
        return effect

    def _of(self, round: Round, turn: int) -> Situation:
        book, bout = self._book, round.bout
        public_facts = (
            round.deal.trumps,
            round.pile,
            *round.card_counts(),
            stage_of(round.tally),
            bout.attacker,
            bout.defender,
            card_set(bout.table),
            card_set(bout.unbeaten) if book.is_open or bout.taken else bout.unbeaten,
            bout.taken,
            card_set([move.card for move in bout.moves if move.type == "shown"]),
            *book.passed(bout),
        )
        number = self._numbers.setdefault(public_facts, len(self._numbers))
        if number not in self._known:
            self._known[number] = self._new(number, round, turn)
        return self._known[number]

    def _new(self, number: int, round: Round, turn: int) -> Situation:
        book, tally = self._book, round.tally
        if tally.at_last_draw != tally.bouts:  # positions differ in idle bouts: the solver counts
            round = replace(round, tally=Tally(tally.bouts, tally.at_last_discard, tally.bouts))
        situation = Situation(number, round, not round.bout.attacks, self._steps(round, turn))
        if book.is_open and round.bout.awaits_answer:
            situation.threats = [s for s in situation.steps if ends_chance_to_add(book, s.move)]
        if situation.threats:
            attacker = rival_of(round, turn)
            situation.early_steps = [*self._steps(round, attacker), step_of(attacker, WAIT)]
        return situation

    def _steps(self, round: Round, seat: int) -> list[Step]:
        may_hold = self._in_play & ~card_set(round.bout.table) if round.hands[seat] else NO_CARD
        moves = legal_moves(self._book, round, seat, may_hold)
        cheapest_first = sorted(moves, key=move_cost(round.deal.trumps))
        return [step_of(seat, move) for move in reversed(cheapest_first)]

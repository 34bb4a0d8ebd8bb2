"""Checking round after round, and finding where one game ends and the next starts."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from durak.engine.referee import book_of
from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.state import State
from durak.notation.faults import FaultyGame, IllegalGame, illegal, unreadable
from durak.notation.judging.dealing import NextDeal, rule_named, seated
from durak.notation.judging.dealt_round import DealtRoundCheck
from durak.notation.judging.played_round import PlayedRound
from durak.notation.judging.positions import PositionCheck, position_in
from durak.notation.judging.rounds import played_round
from durak.notation.syntax.parsing import WrittenGame
from durak.notation.syntax.round_header import WrittenRound
from durak.notation.words import Pause
from durak.packs import Pack
from durak.packs.loading import chosen_packs
from durak.rules import questions as q
from durak.rules import rulebook


class Reading(NamedTuple):
    """A written game as far as it is legal."""

    opening: list[e.Event]
    undealt: State | None  # after the opening, with the score that the text starts from
    rounds: list[PlayedRound]
    fault: FaultyGame | None
    notes: tuple[str, ...] = ()

    @property
    def log(self) -> list[e.Event]:
        return [*self.opening, *(event for round in self.rounds for event in round.events)]


def readings_of(game: WrittenGame, packs: Sequence[Pack], pause: Pause) -> Iterator[Reading]:
    """Each game among rounds that have the same rules and players, up to the first fault."""
    judge, rounds, notes = _Judge(game, packs, pause), game.rounds, tuple[str, ...]()
    while True:
        reading = judge.best_reading(rounds)
        count = sum(played.fault is None for played in reading.rounds)
        notes += tuple(_doubts(rounds[1:count]))
        if count in (0, len(rounds)) or not judge.starts_a_game(rounds[count], reading):
            yield reading._replace(notes=notes)
            return
        yield reading._replace(rounds=reading.rounds[:count], fault=None, notes=notes)
        rounds, notes = rounds[count:], tuple(_why_a_new_game(rounds[count], reading, count))


class _Judge:
    def __init__(self, game: WrittenGame, packs: Sequence[Pack], pause: Pause) -> None:
        self._game, self._pause = game, pause
        try:
            self._packs = chosen_packs(game.rules.value.packs, packs)
        except InvalidInput as error:
            raise unreadable(game.rules.line, f"{error} Load it with --rule-pack.") from None

    def best_reading(self, rounds: Sequence[WrittenRound]) -> Reading:
        """If the first dealer is not named, anyone may have been. The best attempt counts."""
        stated, readings = rounds[0].dealer, []
        for dealer in range(len(self._game.names)) if stated is None else [stated.value]:
            readings.append(reading := self._reading(rounds, dealer))
            faults = (reading.fault, _fault_by_lines(reading))
            if not any(self._may_depend_on_dealer(fault, rounds[0]) for fault in faults):
                break
        return max(readings, key=_merit)

    def starts_a_game(self, written: WrittenRound, before: Reading) -> bool:
        """`before` is the game whose next round this has failed to be."""
        last = next(played for played in reversed(before.rounds) if played.fault is None)
        assert last.state.round is not None
        if written.number and written.number.value == last.state.round.deal.number + 1:
            return False
        if last.next_deal is None:
            return written.repeats_table or last.state.winners is not None
        if written.number or not written.repeats_table:
            return False
        alone, as_next = self.best_reading([written]), before.rounds[-1]
        so_far = 0 if as_next is last else as_next.moves_made
        return alone.fault is None or sum(each.moves_made for each in alone.rounds) > so_far

    def _may_depend_on_dealer(self, fault: FaultyGame | None, first: WrittenRound) -> bool:
        if not isinstance(fault, IllegalGame) or first.lead is not None:
            return False
        book = rulebook(self._game.rules.value, None, self._packs)
        about_the_deal = [rule.id for rule in book.about(q.DEALER)]
        about_the_deal += (rule.id for rule in book.about(q.FIRST_ATTACKER))
        dealer_may_hold_trump = book.only(q.TRUMP).id != "turn-up-trump"
        return dealer_may_hold_trump or fault.fault.rule in about_the_deal

    def _reading(self, rounds: Sequence[WrittenRound], dealer: int) -> Reading:
        reading = Reading([], None, [], None)
        try:
            position = position_in(rounds[0], self._game.rules.value.deck_size)
            opening, undealt = seated(self._game, rounds[0], self._packs, position)
            reading, deal = Reading(opening, undealt, [], None), NextDeal(undealt, dealer)
            for written in rounds:
                if reading.rounds:
                    deal = _next_deal(written, reading.rounds[-1])
                reading.rounds.append(played := self._played(written, deal))
                if played.fault is not None:
                    raise played.fault
        except FaultyGame as fault:
            return reading._replace(fault=fault)
        return reading

    def _played(self, written: WrittenRound, deal: NextDeal) -> PlayedRound:
        if written.lead is not None:
            return played_round(written, partial(PositionCheck, written, deal.undealt, self._pause))
        return played_round(written, partial(DealtRoundCheck, written, deal, self._pause))


def _fault_by_lines(reading: Reading) -> FaultyGame | None:
    return next(filter(None, (played.fault_by_lines for played in reading.rounds)), None)


def _merit(reading: Reading) -> tuple[int, ...]:
    """How far it gets, and then whether it keeps to one bout on each line."""
    return (
        sum(played.fault is None for played in reading.rounds),
        not isinstance(reading.fault, IllegalGame),
        sum(played.moves_made for played in reading.rounds),
        0 if reading.fault is None else reading.fault.fault.line,
        _fault_by_lines(reading) is None,
    )


def _next_deal(written: WrittenRound, last: PlayedRound) -> NextDeal:
    if last.next_deal is not None:
        return last.next_deal
    if last.state.winners is not None:
        detail = "This header starts another round, but the game is over."
        raise illegal(
            written.line, detail, rule_named(book_of(last.state), "game-must-not-be-over")
        )
    detail = (
        "This header starts another round, but the last has not ended: write its other bouts. "
        "If this is another game, add a line such as Game: 2."
    )
    raise unreadable(written.line, detail)


def _doubts(later_rounds: Sequence[WrittenRound]) -> Iterator[str]:
    """A whole header, with nothing that ties it to the round before, could open a game."""
    for written in later_rounds:
        if written.repeats_table and written.number is None and written.scores is None:
            yield (
                f"Line {written.line} is read as the next round of this game. If it starts another "
                "game, add a line such as Game: 2."
            )
            return


def _why_a_new_game(written: WrittenRound, before: Reading, count: int) -> Iterator[str]:
    if before.rounds[count - 1].next_deal is not None and before.fault is not None:
        yield (
            f"Line {written.line} is read as the start of a game, since it cannot be the next "
            "round of the one before. To check it as that, add Round with its number."
        )

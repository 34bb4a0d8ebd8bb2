"""Checking one written round, however its moves are spread over lines."""

from collections.abc import Callable
from typing import Protocol

from durak.notation.faults import FaultyGame, IllegalGame
from durak.notation.judging.bout_breaks import (
    Breaks,
    Division,
    added_or_led,
    breaks_by_lines,
    find_divisions,
    first_difference,
    two_readings,
)
from durak.notation.judging.played_round import PlayedRound
from durak.notation.judging.table import Table
from durak.notation.syntax.round_header import WrittenRound


class RoundCheck(Protocol):
    """A round from a deal or a position. Each instance serves for one call."""

    def trial_table(self) -> Table: ...

    def played(self, breaks: Breaks, count: int | None = None) -> PlayedRound:
        """With `count`, only so many of the moves."""


def played_round(written: WrittenRound, new_check: Callable[[], RoundCheck]) -> PlayedRound:
    """Each line is a bout, if the round is legal so. Otherwise any one legal division will do."""
    if (breaks := breaks_by_lines(written)) is None:
        return _in_any_layout(written, new_check)
    by_lines = new_check().played(breaks)
    if not isinstance(by_lines.fault, IllegalGame):
        return by_lines
    return _in_any_layout(written, new_check)._replace(fault_by_lines=by_lines.fault)


def _in_any_layout(written: WrittenRound, new_check: Callable[[], RoundCheck]) -> PlayedRound:
    def stopped(division: Division, index: int, fault: FaultyGame) -> PlayedRound:
        played = new_check().played(division.breaks, count=index)
        return played._replace(fault=played.fault or fault)

    divisions, undecided_at = find_divisions(written, new_check().trial_table())
    if undecided_at is not None:
        return stopped(divisions[0], undecided_at, two_readings(written.moves[undecided_at]))
    tried = [(division, new_check().played(division.breaks)) for division in divisions]
    legal = [(division, played) for division, played in tried if played.fault is None]
    if not legal:
        return max((played for _, played in tried), key=lambda played: played.moves_made)
    best, played = legal[0]
    if (index := first_difference([division for division, _ in legal])) is not None:
        return stopped(best, index, two_readings(written.moves[index]))
    if (lead := best.doubtful_lead) is not None and best.oddities == 1:
        as_added = new_check().played(best.breaks - {lead})
        if as_added.fault is not None:
            return stopped(best, lead, added_or_led(written.moves[lead], as_added.fault))
    return played

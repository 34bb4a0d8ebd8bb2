"""Finding where the bouts end, in a round that is not written one bout to a line.

Most moves can only belong to the bout before them. An attack may add to that bout or lead the next,
so both are tried, and the moves after it nearly always refute one of them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from durak.model.actions import ATTACK, DEFEND, END_ATTACK, SHOW, TAKE, TRANSFER
from durak.notation.faults import FaultyGame, unreadable
from durak.notation.judging.table import Table
from durak.notation.syntax.move_words import WrittenMove
from durak.notation.syntax.round_header import WrittenRound
from durak.notation.syntax.verbs import DONE

Breaks: TypeAlias = frozenset[int]  # the indexes of the moves before which a bout ends

_ANSWERS = (DEFEND, TRANSFER, SHOW, TAKE)
_NEVER_FIRST = (*_ANSWERS, END_ATTACK, DONE)
_MOST_DIVISIONS = 8


class Division(NamedTuple):
    """One way to divide a round's moves into bouts."""

    breaks: Breaks = frozenset()
    oddities: int = 0  # how often it goes against the lines of the text
    # A lead in the middle of a line, which nobody has answered: it may well be an added card.
    doubtful_lead: int | None = None


class Found(NamedTuple):
    divisions: list[Division]  # under which every move passed, or else the one that got furthest
    undecided_at: int | None = None  # the search gave up, with too many that differ from here on


def breaks_by_lines(written: WrittenRound) -> Breaks | None:
    """Each line as a bout, unless some line starts with a move that no bout can."""
    first = 1 if written.table else 0  # the first line goes on with a position's bout
    starts = [at for at, move in enumerate(written.moves) if move.starts_line and at >= first]
    return (
        None if any(written.moves[at].verb in _NEVER_FIRST for at in starts) else frozenset(starts)
    )


def find_divisions(written: WrittenRound, table: Table) -> Found:
    """The least odd come first."""
    is_bout_a_line = breaks_by_lines(written) is not None
    live, furthest = [(Division(), table)], Division()
    for index, move in enumerate(written.moves):
        following, failed = [], []
        for division, before in live:
            tries = list(_tries(division, index, move, before, is_bout_a_line))
            for each in tries:
                after = before if len(tries) == 1 else before.fork()
                try:
                    after.play(move, index in each.breaks)
                    following.append((each, after))
                except FaultyGame:
                    failed += [each] * (each.doubtful_lead is None)
        furthest, live = [*failed, furthest][0], _without_needless_oddities(following)
        if not live:
            return Found([furthest])
        if len(live) > _MOST_DIVISIONS:
            best = [division for division, _ in live]
            if best[_MOST_DIVISIONS].oddities == best[0].oddities:
                return Found(best, first_difference(best))
            del live[_MOST_DIVISIONS:]
    return Found([division for division, _ in live])


def first_difference(divisions: Sequence[Division]) -> int | None:
    """The first move that the least odd of these disagree about."""
    first, *others = (each.breaks for each in divisions if each.oddities == divisions[0].oddities)
    return min((index for other in others for index in first ^ other), default=None)


def two_readings(move: WrittenMove) -> FaultyGame:
    detail = (
        "This may belong to the bout before it or start the next, and both are legal. If it starts "
        f"the next, write {DONE} before it. If not, write it on the line of the move before it."
    )
    return unreadable(move.line, detail, move.text)


def added_or_led(move: WrittenMove, as_added: FaultyGame) -> FaultyGame:
    detail = (
        f"If this leads the next bout, start a new line with it, or write {DONE} before it. "
        f"In the bout before, it would break the rule {as_added.fault.rule}."
    )
    return unreadable(move.line, detail, move.text)


def _tries(
    division: Division, index: int, move: WrittenMove, table: Table, is_bout_a_line: bool
) -> Iterator[Division]:
    """With the likelier first, so that its fault is the one reported if neither is legal."""
    if move.verb in _ANSWERS:
        division = division._replace(doubtful_lead=None)
    if move.verb in _NEVER_FIRST or table.defender is None:
        yield division
        return
    staying, breaking = division, division._replace(breaks=division.breaks | {index})
    only_leads = move.verb == ATTACK and move.seat == table.defender
    if not move.starts_line:
        # A resignation, say, between two bouts of one line belongs to the first.
        breaking = breaking._replace(oddities=division.oddities + (1 if move.verb == ATTACK else 2))
        if not only_leads and division.doubtful_lead is None:
            breaking = breaking._replace(doubtful_lead=index)
    elif move.verb != ATTACK:
        staying = staying._replace(oddities=division.oddities + 1)
    is_break_likelier = move.starts_line and (only_leads or is_bout_a_line)
    yield from (breaking, staying) if is_break_likelier else (staying, breaking)


def _without_needless_oddities(
    live: Sequence[tuple[Division, Table]],
) -> list[tuple[Division, Table]]:
    """A division is dropped if one that is less odd has come to the same state."""
    kept: list[tuple[Division, Table]] = []
    for division, table in sorted(live, key=lambda each: each[0].oddities):
        if not any(other.oddities < division.oddities and its.is_at(table) for other, its in kept):
            kept.append((division, table))
    return kept

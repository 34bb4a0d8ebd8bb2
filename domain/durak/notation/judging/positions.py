"""Checking the one round of a game that starts from a position."""

from durak.engine.positions import lay_out
from durak.engine.referee import book_of
from durak.model.cards import UNKNOWN
from durak.model.events import Position
from durak.model.evolve import evolve
from durak.model.position_input import parse_position
from durak.model.state import State
from durak.notation.faults import unreadable
from durak.notation.judging.bout_breaks import Breaks
from durak.notation.judging.played_round import PlayedRound, timeouts_on_trust
from durak.notation.judging.table import Table
from durak.notation.syntax.round_header import WrittenRound
from durak.notation.words import Pause


def position_in(written: WrittenRound, deck_size: int) -> Position | None:
    if written.lead is None:
        return None
    assert written.trump is not None
    given = {
        "hands": [hand.value for _, hand in sorted(written.hands.items())],
        "pile": () if written.pile is None else written.pile.value,
        "trump": written.trump.value.removeprefix(UNKNOWN),
        "attacker": written.lead.value,
        "table": [{"attack": attack, "defense": defense} for attack, defense in written.table],
        "taking": written.taking,
        "scores": () if written.scores is None else written.scores.value,
    }
    return parse_position(given, deck_size)


class PositionCheck:
    def __init__(self, written: WrittenRound, seated: State, pause: Pause) -> None:
        if written.redeal_line is not None:
            raise unreadable(written.redeal_line, "A position has no deal: leave this line out.")
        assert seated.setup.position is not None
        self._written, self._pause = written, pause
        self._opening = lay_out(book_of(seated), seated.setup.position)
        self._start = evolve(seated, self._opening)

    def trial_table(self) -> Table:
        return Table(self._start, self._pause)

    def played(self, breaks: Breaks, count: int | None = None) -> PlayedRound:
        table = self.trial_table()
        fault = table.play_all(self._written.moves[:count], breaks)
        if fault is None and count is None:
            table.finish()
        unchecked = list(timeouts_on_trust(self._written, number=1))
        return PlayedRound.at(table, [self._opening], self._opening.trump, unchecked, fault)

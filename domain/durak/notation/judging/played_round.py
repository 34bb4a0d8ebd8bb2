"""What checking one round gives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from durak.model.actions import CLAIM_TIMEOUT
from durak.model.cards import Card
from durak.model.events import Event
from durak.model.state import State
from durak.notation.faults import FaultyGame
from durak.notation.judging.dealing import NextDeal
from durak.notation.judging.table import Table
from durak.notation.syntax.round_header import WrittenRound
from durak.notation.syntax.verbs import TIMEOUT


class PlayedRound(NamedTuple):
    """A round as far as it is legal, on a deal that fits that much."""

    events: list[Event]
    state: State
    next_deal: NextDeal | None
    moves_made: int
    trump: str  # the card that was turned up, or `?H` if the events have only a guess
    unchecked: list[str]
    fault: FaultyGame | None
    unknown: frozenset[Card] = frozenset()  # the cards whose places in the deal are a guess
    fault_by_lines: FaultyGame | None = None  # which made it divide the bouts in another way

    @classmethod
    def at(
        cls,
        table: Table,
        opening: Sequence[Event],
        trump: str,
        unchecked: list[str],
        fault: FaultyGame | None,
    ) -> "PlayedRound":
        events = [*opening, *table.events]
        return cls(events, table.state, table.next_deal, table.moves_made, trump, unchecked, fault)


def timeouts_on_trust(written: WrittenRound, number: int) -> Iterator[str]:
    if any(move.verb in (CLAIM_TIMEOUT, TIMEOUT) for move in written.moves):
        trusted = "a text has no times, so it is taken on trust that a player was late."
        yield f"Round {number}: {trusted}"

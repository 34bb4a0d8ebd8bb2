"""What checking a written game has found."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from durak.model.events import Cards, Seats
from durak.notation.faults import Fault

Verdict: TypeAlias = Literal["legal", "illegal", "unreadable"]


class RoundReport(NamedTuple):
    """One round, as far as it is legal. An unknown card of the deal is `?`."""

    number: int
    hands: tuple[Cards, ...]
    pile: Cards
    trump: str
    ended: bool
    losers: Seats
    scores: tuple[int, ...]  # after it


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    fault: Fault | None = None
    players: tuple[str, ...] = ()
    rounds: tuple[RoundReport, ...] = ()
    winners: Seats | None = None  # until the game is over
    unchecked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def legal(self) -> bool:
        return self.verdict == "legal"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "fault": None if self.fault is None else self.fault._asdict(),
            "players": self.players,
            "rounds": [round._asdict() for round in self.rounds],
            "winners": self.winners,
            "unchecked": self.unchecked,
            "notes": self.notes,
        }

"""What the server did on its own word, at a table where it keeps the time."""

from collections import Counter
from collections.abc import Iterator

from durak.model import events as e
from durak.rules.chapters.turns import AWAY_MOVE_RULE
from durak_api.audit.report import Finding


class MissedDeadlines:
    """It is also told of events taken on trust, since it only ever says what is not proved."""

    def __init__(self) -> None:
        self.away_moves = Counter[int]()  # by seat
        self._enforced = 0

    def note(self, event: e.Event) -> None:
        if event.type == "deadline_passed":
            self._enforced += 1
        elif isinstance(event, e.AnyMoveEvent) and event.rule == AWAY_MOVE_RULE:
            self.away_moves[event.seat] += 1

    def not_proved(self) -> Iterator[Finding]:
        if self._enforced:
            yield Finding(
                "deadline",
                f"The server enforced {_counted(self._enforced, 'deadline')}. The dates are its "
                "own word, and it could have held back a move that came in time.",
            )
        if self.away_moves:
            made = " and ".join(
                f"{_counted(count, 'move')} for seat {seat}"
                for seat, count in sorted(self.away_moves.items())
            )
            yield Finding(
                "away",
                f"The server made {made} while the player was away. No player chose or signed "
                "such a move.",
            )


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"

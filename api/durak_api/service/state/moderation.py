"""What has been decided about a game: hidden, closed, or a name erased.

The decisions have a stream of their own, so they never change the game's record.
"""

from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from durak_api.application.events import DurakEvent
from durak_api.application.game_stream import GameStream
from durak_api.service.problems import Problem
from durak_api.service.state.side_streams import side_events
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Damaged
from durak_api.store.read_models.feed_index import MODERATION_SUFFIX

DecisionType: TypeAlias = Literal[
    "game_hidden", "game_shown", "game_closed", "name_erased", "reference_erased"
]
Decider: TypeAlias = Literal["operator", "player", "server"]


class Flags(TypedDict, total=False):
    """For a view or a list. Each is left out unless it is true."""

    hidden: bool
    closed: bool


class Absence(NamedTuple):
    """The versions that a game gained while it was hidden, and the decision that showed them."""

    after: int
    through: int
    decision: int


class Moderation(NamedTuple):
    game: str
    last: DurakEvent | None = None
    hidden_after: int | None = None  # the game's version when it was hidden, if it still is
    closed_by: Decider | None = None
    erased: frozenset[int] = frozenset()  # the versions of the joins
    absences: tuple[Absence, ...] = ()

    @property
    def stream(self) -> str:
        return self.game + MODERATION_SUFFIX

    @property
    def version(self) -> int:
        return self.last.originator_version if self.last else 0

    @property
    def expected(self) -> ExpectedVersion:
        return ExpectedVersion(self.stream, self.version)

    @property
    def is_hidden(self) -> bool:
        return self.hidden_after is not None

    @property
    def is_closed(self) -> bool:
        return self.closed_by is not None

    def flags(self) -> Flags:
        flags: Flags = {}
        if self.is_hidden:
            flags["hidden"] = True
        if self.is_closed:
            flags["closed"] = True
        return flags

    def require_open(self) -> None:
        if self.closed_by == "server":
            raise Problem("game_closed", "This game was idle for so long that it has been closed.")
        if self.is_closed:
            raise Problem("game_closed", "The operator has closed this game.")

    def next_event(self, kind: DecisionType, body: dict[str, Any]) -> DurakEvent:
        return DurakEvent(self.stream, self.version + 1, kind, body)

    def after(self, event: DurakEvent) -> "Moderation":
        later, body = self._replace(last=event), event.body
        match event.type:
            case "game_hidden":
                return later._replace(hidden_after=int(body["game_version"]))
            case "game_shown":
                absence = Absence(body["hidden_after"], body["game_version"], later.version)
                missed = [absence] if absence.through > absence.after else []
                return later._replace(hidden_after=None, absences=(*self.absences, *missed))
            case "game_closed":
                return later._replace(closed_by=body["by"])
            case "name_erased" | "reference_erased":
                return later._replace(erased=self.erased.union(body["joins"]))
        raise LookupError(event.type)

    def caught_up(self, game: GameStream) -> "Moderation":
        """Raises `Diverged` if the store has lost a decision."""
        latest = self
        try:
            for event in side_events(game, self.stream, self.last):
                latest = latest.after(event)
        except (LookupError, TypeError, ValueError):
            raise Damaged(
                self.game, latest.version + 1, "of its moderation cannot be read"
            ) from None
        return latest

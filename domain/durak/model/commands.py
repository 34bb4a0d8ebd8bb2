"""What can be asked of a game."""

from typing import NamedTuple, TypeAlias

from durak.model.actions import Action
from durak.model.events import ArrangedDeal, Event, PackId, Position
from durak.model.options import CLAIM, Options


class CreateGame(NamedTuple):
    id: str
    rules: Options
    commitment: str
    visibility: str = "unlisted"
    seconds_per_move: int | None = None
    deals: tuple[ArrangedDeal, ...] = ()
    rules_revision: int | None = None  # by default, the lowest that covers `rules`
    packs: tuple[PackId, ...] = ()  # one for each name in `rules.packs`
    position: Position | None = None
    hosted: bool = False
    signatures: bool = False
    on_timeout: str = CLAIM
    min_players: int | None = None

    @property
    def options(self) -> Options:
        """`rules`, with the options that follow from the other fields."""
        return self.rules._replace(
            from_position=self.position is not None,
            hosted=self.hosted,
            signatures=self.signatures,
            on_timeout=self.on_timeout,
            early_start=self.min_players is not None,
        )


class Join(NamedTuple):
    name: str
    entropy: str = ""
    commitment: str | None = None
    bot: str | None = None
    seat: int | None = None  # at a hosted table. By default, the lowest that is free
    public_key: str | None = None


class FreeSeat(NamedTuple):
    seat: int
    by_host: bool = False


class Cancel(NamedTuple):
    """The host's command."""


class Start(NamedTuple):
    """The host's command to deal to those who are seated."""


class EnforceDeadline(NamedTuple):
    """The server's command, at a table where it keeps the time."""

    waited_ms: int  # since the last event


class Signed(NamedTuple):
    """An action's signature, and what the holder of the log has found out about it."""

    signature: str
    seen_version: int
    is_genuine: bool  # the seat's key made it, over this action and that version's hash
    unseen: tuple[Event, ...]  # the events after that version


class Act(NamedTuple):
    seat: int
    action: Action
    waited_ms: int = 0  # since the last event
    further: tuple[Action, ...] = ()  # attacks to follow at once: all are made, or none
    by_stand_in: bool = False  # the bot's move for a player who has left or is away
    signed: Signed | None = None


TableCommand: TypeAlias = Join | FreeSeat | Cancel | Start | Act | EnforceDeadline
Command: TypeAlias = CreateGame | TableCommand

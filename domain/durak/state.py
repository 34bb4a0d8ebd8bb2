"""The immutable facts of a game. What follows from them, such as the turn, is for the rules."""

from typing import Literal, NamedTuple, TypeAlias

from durak.cards import NO_CARD, Card, CardSet
from durak.events import Cards, GameCreated, PlayerJoined, RoundEnded, Seats

Status: TypeAlias = Literal["waiting", "playing", "finished"]


# `make(Bout, (every, field, ...))` skips the constructor that would be a fifth of a move's cost.
make = tuple.__new__


class Bout(NamedTuple):
    """One attack and its defense. All of it is public. `defenses[i]` beat `attacks[i]`."""

    attacker: int
    defender: int
    attacks: Cards = ()
    defenses: Cards = ()
    taken: bool = False
    passed: Seats = ()  # since the defender last acted


NO_BOUT = Bout(-1, -1)  # between the deal and the choice of the first attacker


class Deal(NamedTuple):
    """What stays the same for a whole round. All of it is public."""

    number: int
    dealer: int
    trump_card: Card | None = None
    trumps: CardSet = NO_CARD


class Round(NamedTuple):
    deal: Deal
    hands: tuple[CardSet, ...]
    pile: Cards  # in drawing order
    bout: Bout = NO_BOUT
    discard: CardSet = NO_CARD
    idle_bouts: int = 0  # in a row, with no card discarded or drawn
    out: tuple[Seats, ...] = ()  # in the order of leaving; seats that left together share an entry


class State(NamedTuple):
    setup: GameCreated
    version: int = 1
    players: tuple[PlayerJoined, ...] = ()
    scores: tuple[int, ...] = ()
    round: Round | None = None
    last_result: RoundEnded | None = None
    winners: Seats | None = None

    @property
    def status(self) -> Status:
        if self.winners is not None:
            return "finished"
        return "playing" if len(self.players) == self.setup.rules.players else "waiting"

    @property
    def rounds_ended(self) -> int:
        return 0 if self.last_result is None else self.last_result.round

    @property
    def open_round(self) -> Round | None:
        """The round in play, if there is one."""
        if self.round is None or self.round.deal.number == self.rounds_ended:
            return None
        return self.round

    def with_round(self, round: Round, event_count: int) -> "State":
        setup, version, players, scores, _, last_result, winners = self
        version += event_count
        return make(State, (setup, version, players, scores, round, last_result, winners))

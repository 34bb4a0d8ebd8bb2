"""The immutable facts of a game. What follows from them, such as the turn, is for the rules.

A field has a default only if released pickles lack it, so that mypy shows every place that must
supply one. What every move builds anew is a dataclass whose `Final` fields mypy keeps immutable,
since `frozen` ones are slow to make.
"""

from dataclasses import dataclass
from functools import cache
from typing import Final, Literal, NamedTuple, TypeAlias

from durak.model.cards import NO_CARD, Card, CardSet, size_of
from durak.model.events import (
    Cards,
    GameCreated,
    HouseMoved,
    MoveEvent,
    PlayerJoined,
    RoundEnded,
    Seats,
)

Status: TypeAlias = Literal["waiting", "playing", "finished"]


@dataclass(slots=True, unsafe_hash=True)
class Bout:
    """One attack and its defense. All of it is public."""

    attacker: Final[int]
    defender: Final[int]
    attacks: Final[Cards]
    defenses: Final[Cards]  # in the order of the attacks that they beat
    unbeaten: Final[Cards]  # the attacks that await an answer, oldest first
    taken: Final[bool]
    moves: Final[tuple[MoveEvent, ...]]  # all that has been played in it, oldest first

    @property
    def table(self) -> Cards:
        return self.attacks + self.defenses

    @property
    def has_players(self) -> bool:
        """False for `NO_BOUT`."""
        return self.attacker >= 0

    @property
    def awaits_answer(self) -> bool:
        return bool(self.unbeaten) and not self.taken

    def pairs(self) -> list[tuple[Card, Card | None]]:
        """Each attack, with the card that beat it."""
        defenses = iter(self.defenses)
        return [(card, None if card in self.unbeaten else next(defenses)) for card in self.attacks]


@cache
def new_bout(attacker: int, defender: int) -> Bout:
    return Bout(attacker, defender, attacks=(), defenses=(), unbeaten=(), taken=False, moves=())


NO_BOUT = new_bout(-1, -1)  # between the deal and the choice of the first attacker


class Deal(NamedTuple):
    """What only a house move changes in the course of a round. All of it is public."""

    number: int
    dealer: int
    trump_card: Card | None
    trumps: CardSet
    first_bout: int  # bouts are numbered through the whole game
    rounds_voided: int = 0  # before this one
    house_moves: tuple[HouseMoved, ...] = ()  # oldest first


NO_DEAL = Deal(0, -1, None, NO_CARD, 0)


@dataclass(slots=True, unsafe_hash=True)
class Tally:
    """How many bouts of a round have ended, and how many had when cards last moved."""

    bouts: Final[int]
    at_last_discard: Final[int]
    at_last_draw: Final[int]


class Out(NamedTuple):
    """The seats that have gone out of a round, in order."""

    seats: Seats
    first: Seats  # those that went out first, at one moment


@dataclass(slots=True, unsafe_hash=True)
class Round:
    deal: Final[Deal]
    hands: Final[tuple[CardSet, ...]]
    pile: Final[Cards]  # in drawing order
    bout: Final[Bout]
    discard: Final[CardSet]
    tally: Final[Tally]
    out: Final[Out]

    @property
    def bout_number(self) -> int:
        return self.deal.first_bout + self.tally.bouts

    def card_counts(self) -> list[int]:
        return [*map(size_of, self.hands)]


def new_round(deal: Deal, hands: tuple[CardSet, ...], pile: Cards, bout: Bout = NO_BOUT) -> Round:
    return Round(deal, hands, pile, bout, discard=NO_CARD, tally=Tally(0, 0, 0), out=Out((), ()))


class State(NamedTuple):
    setup: GameCreated
    version: int
    players: tuple[PlayerJoined, ...]  # by seat. Before the deal, free seats are left out
    scores: tuple[int, ...]
    round: Round | None
    last_result: RoundEnded | None
    winners: Seats | None
    left: Seats  # those who have resigned or lost on time
    away: Seats = ()  # those who missed a deadline under `autoplay`, and may come back
    rounds_voided: int = 0  # of those that have ended

    @property
    def status(self) -> Status:
        if self.winners is not None:
            return "finished"
        return "playing" if len(self.players) == self.setup.rules.players else "waiting"

    @property
    def free_seats(self) -> Seats:
        taken = {player.seat for player in self.players}
        return tuple(seat for seat in range(self.setup.rules.players) if seat not in taken)

    def player_in(self, seat: int) -> PlayerJoined | None:
        for player in self.players:
            if player.seat == seat:
                return player
        return None

    @property
    def rounds_ended(self) -> int:
        return 0 if self.last_result is None else self.last_result.round

    @property
    def rounds_played(self) -> int:
        """Those that have ended, without the voided ones."""
        return self.rounds_ended - self.rounds_voided

    @property
    def staying(self) -> Seats:
        """The seats whose players have not left."""
        return tuple(player.seat for player in self.players if player.seat not in self.left)

    @property
    def people(self) -> Seats:
        """The staying seats that are not built-in bots'."""
        return tuple(p.seat for p in self.players if p.bot is None and p.seat not in self.left)

    @property
    def is_deserted(self) -> bool:
        """Whether there are people in the game, and all of them are away."""
        return bool(self.away) and len(self.away) == len(self.people)

    def has_stand_in(self, seat: int) -> bool:
        """Whether a bot plays this person's cards."""
        return seat in self.left or seat in self.away

    @property
    def open_round(self) -> Round | None:
        """The round in play, if there is one."""
        if self.round is None or self.round.deal.number == self.rounds_ended:
            return None
        return self.round

    def with_round(self, round: Round, event_count: int) -> "State":
        version = self.version + event_count
        return State(
            self.setup,
            version,
            self.players,
            self.scores,
            round,
            self.last_result,
            self.winners,
            self.left,
            self.away,
            self.rounds_voided,
        )

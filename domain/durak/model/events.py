"""Everything that can happen in a game. An event that the engine causes cites its `rule`.

So does a move that was made for a player. Pickles give fields by position, so a new one goes last.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

from durak.model.cards import Card
from durak.model.options import CLAIM, Options
from durak.model.zones import Zone

Seats: TypeAlias = tuple[int, ...]
Cards: TypeAlias = tuple[Card, ...]


class ArrangedDeal(NamedTuple):
    deck: Cards
    dealer: int | None = None


class Pair(NamedTuple):
    attack: Card
    defense: Card | None


class Position(NamedTuple):
    """Where every card lies when a game starts without a deal."""

    hands: tuple[Cards, ...]
    pile: Cards
    trump: Card
    attacker: int
    table: tuple[Pair, ...]
    taking: bool
    discard: Cards
    scores: tuple[int, ...]

    def cards(self) -> list[Card]:
        places = (*self.hands, self.pile, *self.table, self.discard)
        return [card for place in places for card in place if card is not None]


class Cut(NamedTuple):
    seat: int
    card: Card


class MoveCard(NamedTuple):
    """One card goes face up from `source` to `target`: a seat, `TRUMP_PLACE` or `DISCARD`."""

    card: Card
    source: Zone
    target: Zone


class PackId(NamedTuple):
    name: str
    version: str


class GameCreated(NamedTuple):
    id: str
    rules: Options
    rules_revision: int
    commitment: str
    visibility: str = "unlisted"
    seconds_per_move: int | None = None
    deals: tuple[ArrangedDeal, ...] = ()
    packs: tuple[PackId, ...] = ()
    position: Position | None = None
    hosted: bool = False
    signatures: bool = False
    type: Literal["game_created"] = "game_created"
    on_timeout: str = CLAIM
    min_players: int | None = None

    @property
    def is_arranged(self) -> bool:
        return bool(self.deals) or self.position is not None


class PlayerJoined(NamedTuple):
    seat: int
    name: str
    entropy: str = ""
    bot: str | None = None
    public_key: str | None = None
    type: Literal["player_joined"] = "player_joined"


class PlayerLeft(NamedTuple):
    """A seat at a hosted table is free again."""

    seat: int
    by_host: bool
    type: Literal["player_left"] = "player_left"


class GameCancelled(NamedTuple):
    type: Literal["game_cancelled"] = "game_cancelled"


class GameStarted(NamedTuple):
    """The host starts with those who are seated. Seat n was `former_seats[n]` until now."""

    former_seats: Seats
    type: Literal["game_started"] = "game_started"


class ActionSigned(NamedTuple):
    """Comes just before the events of the action, which is in the words that were signed."""

    seat: int
    action: str
    seen_version: int
    signature: str
    type: Literal["action_signed"] = "action_signed"


class DealerChosen(NamedTuple):
    rule: str
    seat: int
    cuts: tuple[tuple[Cut, ...], ...]
    type: Literal["dealer_chosen"] = "dealer_chosen"


class CardsDealt(NamedTuple):
    rule: str
    round: int
    dealer: int
    hands: tuple[Cards, ...]
    pile: Cards
    type: Literal["cards_dealt"] = "cards_dealt"
    rounds_voided: int = 0  # in the game so far


class TrumpRevealed(NamedTuple):
    rule: str
    card: Card
    held_by: int | None
    type: Literal["trump_revealed"] = "trump_revealed"


class FirstAttackerChosen(NamedTuple):
    rule: str
    seat: int
    defender: int
    type: Literal["first_attacker_chosen"] = "first_attacker_chosen"


class PositionSet(NamedTuple):
    """Opens a round in place of a deal. It has what a player at the table would see."""

    rule: str
    card_counts: tuple[int, ...]
    pile_count: int
    trump: Card
    attacker: int
    defender: int
    table: tuple[Pair, ...]
    taking: bool
    discard: Cards
    out: Seats
    type: Literal["position_set"] = "position_set"


class Attacked(NamedTuple):
    seat: int
    card: Card
    type: Literal["attacked"] = "attacked"
    rule: str | None = None


class Defended(NamedTuple):
    seat: int
    card: Card
    against: Card | None = None  # named only in open play; otherwise the oldest unbeaten attack
    type: Literal["defended"] = "defended"
    rule: str | None = None


class Transferred(NamedTuple):
    seat: int
    card: Card
    defender: int
    type: Literal["transferred"] = "transferred"
    rule: str | None = None


class Shown(NamedTuple):
    """A transfer by a card that stays in hand."""

    seat: int
    card: Card
    defender: int
    type: Literal["shown"] = "shown"
    rule: str | None = None


class Taken(NamedTuple):
    seat: int
    type: Literal["taken"] = "taken"
    rule: str | None = None


class AttackEnded(NamedTuple):
    seat: int
    claimed_by: int | None = None  # the seat whose claim passed for this late one
    rule: str | None = None
    type: Literal["attack_ended"] = "attack_ended"


class HouseMoved(NamedTuple):
    """A move that a rule pack adds. Its card is only shown: what it does is in the next events."""

    seat: int
    move: str
    card: Card | None = None
    type: Literal["house_moved"] = "house_moved"
    rule: str | None = None


class CardsMoved(NamedTuple):
    """What a house move does to the cards. They all move at once."""

    rule: str
    cards: tuple[MoveCard, ...]
    type: Literal["cards_moved"] = "cards_moved"


class BoutEnded(NamedTuple):
    rule: str
    taken_by: int | None
    cards: Cards
    next_attacker: int | None
    next_defender: int | None
    type: Literal["bout_ended"] = "bout_ended"


class CardsDrawn(NamedTuple):
    rule: str
    seat: int
    cards: Cards
    type: Literal["cards_drawn"] = "cards_drawn"


class WentOut(NamedTuple):
    """Players left a round that goes on without them."""

    rule: str
    seats: Seats
    type: Literal["went_out"] = "went_out"


class PointsGiven(NamedTuple):
    """A rule pack's points, on top of the round's own. `round_ended` follows."""

    rule: str
    seat: int
    points: int
    type: Literal["points_given"] = "points_given"


class RoundEnded(NamedTuple):
    rule: str
    round: int
    durak: int | None
    losers: Seats
    scorers: Seats
    scores: tuple[int, ...]
    seed: str
    type: Literal["round_ended"] = "round_ended"
    voided: bool = False


class Resigned(NamedTuple):
    seat: int
    type: Literal["resigned"] = "resigned"


class TimedOut(NamedTuple):
    rule: str
    seat: int
    claimed_by: int | None  # nobody, where the server keeps the time
    type: Literal["timed_out"] = "timed_out"


class DeadlinePassed(NamedTuple):
    """The server's word that the table has waited too long for this seat. The outcome follows."""

    seat: int
    type: Literal["deadline_passed"] = "deadline_passed"


class WentAway(NamedTuple):
    rule: str
    seat: int
    type: Literal["went_away"] = "went_away"


class CameBack(NamedTuple):
    seat: int
    type: Literal["came_back"] = "came_back"


class GameEnded(NamedTuple):
    rule: str
    winners: Seats
    type: Literal["game_ended"] = "game_ended"


MoveEvent: TypeAlias = Attacked | Defended | Transferred | Shown | Taken | AttackEnded
AnyMoveEvent: TypeAlias = MoveEvent | HouseMoved
ActionEvent: TypeAlias = AnyMoveEvent | Resigned | TimedOut | CameBack
SeatingEvent: TypeAlias = PlayerJoined | PlayerLeft | GameCancelled | GameStarted
CommandEvent: TypeAlias = ActionEvent | SeatingEvent | ActionSigned | DeadlinePassed
RoundEvent: TypeAlias = (
    AnyMoveEvent
    | CardsMoved
    | TrumpRevealed
    | FirstAttackerChosen
    | BoutEnded
    | CardsDrawn
    | WentOut
)
OpeningEvent: TypeAlias = DealerChosen | PositionSet
Event: TypeAlias = (
    GameCreated
    | CommandEvent
    | OpeningEvent
    | CardsDealt
    | RoundEvent
    | WentAway
    | PointsGiven
    | RoundEnded
    | GameEnded
)


def type_of(event_class: type[Event]) -> str:
    return str(event_class._field_defaults["type"])


EVENT_CLASSES: dict[str, type[Event]] = {type_of(cls): cls for cls in get_args(Event)}
ROUND_OPENINGS = frozenset(map(type_of, get_args(OpeningEvent)))


def ends_command(following: Event | None) -> bool:
    """Whether an event is the last of its command's, given the event that follows it."""
    return following is None or isinstance(following, CommandEvent)

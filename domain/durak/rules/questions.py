"""What the engine asks the rules. Each question has the signature of the code that answers it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from durak.model import actions
from durak.model.cards import NO_CARD, Card, CardSet
from durak.model.chance import Chance
from durak.model.commands import CreateGame
from durak.model.events import Cards, Cut, Event, MoveCard, Seats
from durak.model.options import Options
from durak.model.state import NO_DEAL, Bout, Deal, Round, State, Status, Tally

Code = TypeVar("Code")
Code_co = TypeVar("Code_co", covariant=True)  # so that a `Rulebook` can be passed as `Rules`
CardCounts: TypeAlias = Sequence[int]  # by seat


@dataclass(frozen=True, eq=False)
class Question(Generic[Code_co]):
    name: str
    kind: Literal["restriction", "procedure"] = "procedure"


class Rules(Protocol):
    """What one rule may ask of the others at its table. `Rulebook` answers."""

    options: Options
    is_open: bool
    sides: Seats  # by seat. Seats with the same number are partners
    clockwise: list[Seats]  # by seat: every seat, starting with that one
    opponents: list[Seats]  # by seat, clockwise
    passed: Callable[[Bout], Sequence[int]]

    def left_of(self, seat: int) -> int: ...
    def side_of(self, seat: int) -> Seats: ...
    def defender(self, card_counts: CardCounts, attacker: int) -> int | None: ...
    def new_defender(self, card_counts: CardCounts, transferrer: int) -> int | None: ...
    def attackers(self, bout: Bout, out: Seats) -> Sequence[int]: ...
    def limit(self, held: int, tally: Tally) -> int: ...
    def attack_limit(self, round: Round) -> int: ...
    def next_to_add(self, round: Round) -> int | None: ...
    def turn(self, round: Round) -> int | None: ...


# Restrictions on a whole command. All that are in force must allow it.


class Standing(NamedTuple):
    """All that a restriction on a whole command is shown."""

    status: Status
    seat: int | None = None
    turn: int | None = None
    overdue: bool = False
    opposes_turn: bool = False
    card_is_led: bool = False
    has_left: bool = False  # false for the bot that plays a leaver's cards
    turn_has_left: bool = False
    commitment_differs: bool = False
    seat_is_taken: bool = False
    is_away: bool = False
    is_for_away_player: bool = False  # the move is the bot's, for a player who has not left
    is_deserted: bool = False  # every person in the game is away
    has_enough_players: bool = False  # for the host to start


Gate: TypeAlias = Question[Callable[[Standing], bool]]

# Its answer is what is wrong with the table, if anything.
CREATE: Question[Callable[[CreateGame], str | None]] = Question("create", "restriction")
JOIN: Gate = Question("join", "restriction")
FREE_SEAT: Gate = Question("free seat", "restriction")
CANCEL: Gate = Question("cancel", "restriction")
START: Gate = Question("start", "restriction")
MOVE: Gate = Question("move", "restriction")
# Asked of a house move that must wait for its seat's turn, in place of the turn's part of `MOVE`.
HOUSE_MOVE_IN_TURN: Gate = Question("house move in turn", "restriction")
RESIGN: Gate = Question(actions.RESIGN, "restriction")
CLAIM_TIMEOUT: Gate = Question(actions.CLAIM_TIMEOUT, "restriction")
COME_BACK: Gate = Question(actions.COME_BACK, "restriction")
ENFORCE_DEADLINE: Gate = Question("deadline", "restriction")


class Signing(NamedTuple):
    """All that a restriction on an action's signature is shown."""

    seat: int
    is_move: bool  # and not a resignation, a claim or a coming back
    has_key: bool  # false for the bot that moves for a player who has left or is away
    is_signed: bool
    is_genuine: bool
    unseen: tuple[Event, ...]  # since the version that was signed
    adds_to_transfer: bool = False  # the action is a transfer with further cards


SIGNATURE: Question[Callable[[Signing], bool]] = Question("signature", "restriction")


# Restrictions on one kind of move. Each answers with the cards that it allows, and the legal moves
# are those that all allow. For a move without a card, any card means yes and no card means no.


@dataclass(slots=True)
class Sight:
    """All that a restriction on a move is shown. No hidden card is here, so none can leak."""

    rules: Final[Rules]
    seat: Final[int]
    hand: Final[CardSet]
    bout: Final[Bout]
    trumps: Final[CardSet]
    card_counts: Final[CardCounts]
    against: Final[Card]  # for a defense, the attack that it would answer
    pile_count: Final[int]
    tally: Final[Tally]
    out: Final[Seats]
    deal: Final[Deal] = NO_DEAL
    discard: Final[CardSet] = NO_CARD


Check: TypeAlias = Callable[[Sight], CardSet]

ABOUT_MOVE: dict[str, Question[Check]] = {
    kind: Question(kind, "restriction") for kind in actions.MOVES
}
ATTACK = ABOUT_MOVE[actions.ATTACK]
DEFEND = ABOUT_MOVE[actions.DEFEND]
TRANSFER = ABOUT_MOVE[actions.TRANSFER]
SHOW = ABOUT_MOVE[actions.SHOW]
TAKE = ABOUT_MOVE[actions.TAKE]
END_ATTACK = ABOUT_MOVE[actions.END_ATTACK]
EVERY_HOUSE_MOVE: Question[Check] = Question(actions.HOUSE, "restriction")
# Asked last, about the cards that a house move would move. It answers yes or no.
CARDS_MOVED: Question[Callable[[Sight, Sequence[MoveCard]], bool]]
CARDS_MOVED = Question("cards moved", "restriction")


# Procedures that have exactly one rule at each table. A seat of `None` means nobody.


class Dealt(NamedTuple):
    hands: tuple[Cards, ...]
    pile: Cards


class Trump(NamedTuple):
    card: Card
    held_by: int | None


@dataclass(slots=True)
class Clearing:
    """Where the cards on the table go: to a hand or, with `None`, to the discard."""

    cards: Final[Cards]
    taken_by: Final[int | None]


NextSeat: TypeAlias = Question[Callable[[Rules, CardCounts, int], int | None]]

# A number for each seat. Seats with the same number are partners.
SIDES: Question[Callable[[Options], Seats]] = Question("sides")
# From a deck and its dealer.
DEAL: Question[Callable[[Rules, Cards, int], Dealt]] = Question("deal")
TRUMP: Question[Callable[[Cards, Round], Trump]] = Question("trump")
# Given the attacker, and given the seat that transfers.
DEFENDER: NextSeat = Question("defender")
NEW_DEFENDER: NextSeat = Question("new defender")
# The seats that may add cards to a bout, in the order of asking, given those that are out.
ATTACKERS: Question[Callable[[Rules, Bout, Seats], Sequence[int]]] = Question("attackers")
PASSED: Question[Callable[[Bout], Sequence[int]]] = Question("passed")
CLOSED_BY_TAKE: Question[Callable[[Rules, Round], bool]] = Question("closed by take")
# When nobody has the turn, the bout closes.
TURN: Question[Callable[[Rules, Round], int | None]] = Question("turn")
TAKEN_TABLE: Question[Callable[[Bout], Clearing]] = Question("taken table")
BEATEN_TABLE: Question[Callable[[Bout], Clearing]] = Question("beaten table")
# Who draws how many, in order, given the bout that has closed and the size of the pile.
DRAWS: Question[Callable[[Rules, Bout, CardCounts, int], Sequence[tuple[int, int]]]]
DRAWS = Question("draws")
# Given the last bout's defender.
LEAD_AFTER_TAKE: NextSeat = Question("lead after take")
LEAD_AFTER_DEFENSE: NextSeat = Question("lead after defense")
# The seats that are out now and were not before.
GOING_OUT: Question[Callable[[Round], Seats]] = Question("going out")
# How many more bouts the round can last if no card is discarded or drawn.
BOUTS_LEFT: Question[Callable[[Round], int]] = Question("bouts left")
# Given the losers.
SCORERS: Question[Callable[[Rules, Round, Seats], Seats]] = Question("scorers")


# Procedures that several rules share. The one declared last is asked first, and `None` defers.


class DealerChoice(NamedTuple):
    seat: int
    cuts: tuple[tuple[Cut, ...], ...] = ()


DEALER: Question[Callable[[Rules, State, Chance], DealerChoice | None]] = Question("dealer")
FIRST_ATTACKER: Question[Callable[[Rules, Round], int | None]] = Question("first attacker")
# Given the seats that are not out. If all defer, the round goes on.
LOSERS: Question[Callable[[Rules, Seats], Seats | None]] = Question("losers")
# If all defer, the game goes on.
WINNERS: Question[Callable[[State], Seats | None]] = Question("winners")
# Given the seat that has just left. If all defer, the game goes on.
WINNERS_BY_LEAVING: Question[Callable[[Rules, State, int], Seats | None]]
WINNERS_BY_LEAVING = Question("winners by leaving")
# The seats that cannot score.
BARRED: Question[Callable[[State], Seats | None]] = Question("barred")
# Whether a claim only passes for the late seat, which otherwise loses on time.
PASSES_WHEN_LATE: Question[Callable[[Round, int], bool | None]] = Question("passes when late")


class Deadline(NamedTuple):
    clocks: int  # how many times `seconds_per_move` the table waits
    outcome: Literal["as claimed", "away", "abandoned"]


# Where the server keeps the time, given the seat with the turn. If all defer, no clock runs.
DEADLINE: Question[Callable[[State, int], Deadline | None]] = Question("next deadline")


# Procedures that only rule packs answer. Every rule that is in force is asked.


class Ending(NamedTuple):
    """A round that has been played out."""

    rules: Rules
    last_bout: Bout  # as it lay after its last move
    losers: Seats
    scorers: Seats
    hands: tuple[CardSet, ...]
    deal: Deal


# Whether the cards are thrown in as soon as they are dealt.
VOID_DEAL: Question[Callable[[Rules, Round], bool]] = Question("void deal")
# By seat, on top of the scorers' point.
EXTRA_POINTS: Question[Callable[[Ending], Mapping[int, int]]] = Question("extra points")


# The most attacks in a bout. The lowest answer holds, and `None` sets no limit.


class BoutStart(NamedTuple):
    defender_held: int
    is_first: bool  # of its round
    after_discard: bool  # some earlier bout of its round was discarded


LIMIT: Question[Callable[[Options, BoutStart], int | None]] = Question("limit")

"""What a player can ask to do: the one table of actions, and how to read and write one."""

import builtins
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, NotRequired, TypedDict, TypeVar

from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.cards import Card, parse_card

ATTACK = "attack"
DEFEND = "defend"
TRANSFER = "transfer"
SHOW = "show"
TAKE = "take"
END_ATTACK = "end_attack"
HOUSE = "house"
RESIGN = "resign"
CLAIM_TIMEOUT = "claim_timeout"
COME_BACK = "come_back"

MOVE_NAME = "^[a-z][a-z0-9-]{2,63}$"  # of a house move. It is too long to be taken for a card


class ActionJson(TypedDict):
    type: str
    move: NotRequired[str]
    card: NotRequired[str]
    cards: NotRequired[list[str]]  # in place of `card`, in a request for several at once
    against: NotRequired[str]


class _TypeAndCard(NamedTuple):
    type: str
    card: Card | None = None


class Action(_TypeAndCard):
    """An action, such as `Action("attack", "9C")` or `Action("take")`.

    It is always a pair. A defense that names its attack, `Action("defend", "8D", against="7D")`,
    has that as an attribute, and so has a house move its name, `Action("house", move="new-deal")`.
    """

    __slots__ = ()

    def __new__(
        cls,
        type: str,
        card: Card | None = None,
        against: Card | None = None,
        move: str | None = None,
    ) -> "Action":
        is_plain = against is None and move is None
        return super().__new__(cls if is_plain else _DetailedAction, type, card)

    @property
    def against(self) -> Card | None:
        return None

    @property
    def move(self) -> str | None:
        return None

    def __str__(self) -> str:
        aim = self.against and f"against {self.against}"
        return " ".join(word for word in (self.type, self.move, self.card, aim) if word is not None)

    def to_json(self) -> ActionJson:
        shown: ActionJson = {"type": self.type}
        if self.move is not None:
            shown["move"] = self.move
        if self.card is not None:
            shown["card"] = self.card
        if self.against is not None:
            shown["against"] = self.against
        return shown


class _DetailedAction(Action):
    """Kept apart so that all other actions compare as quickly as plain tuples."""

    _move: str | None = None  # released pickles lack it

    def __init__(
        self,
        type: str,
        card: Card | None = None,
        against: Card | None = None,
        move: str | None = None,
    ) -> None:
        self._against, self._move = against, move

    @property
    def against(self) -> Card | None:
        return self._against

    @property
    def move(self) -> str | None:
        return self._move

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self.to_json() == other.to_json()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.type, self.card, self.against, self.move))

    def __repr__(self) -> str:
        detail = f"against={self.against!r}" if self.move is None else f"move={self.move!r}"
        return f"Action(type={self.type!r}, card={self.card!r}, {detail})"


_AimedAction = _DetailedAction  # its name in released pickles

Recorded = TypeVar("Recorded", bound=e.ActionEvent, covariant=True)


@dataclass(frozen=True)
class ActionKind(Generic[Recorded]):
    type: str
    event_class: builtins.type[Recorded]
    description: str
    since_revision: int = field(default=1, kw_only=True)

    @property
    def has_card(self) -> bool:
        return "card" in self.event_class._fields


# The built-in moves of a bout. Legal actions are listed in this order.
_MOVES: tuple[ActionKind[e.MoveEvent], ...] = (
    ActionKind(ATTACK, e.Attacked, "Lead a card, or add one to the attack."),
    ActionKind(DEFEND, e.Defended, "Beat an attack: by default, the oldest."),
    ActionKind(TRANSFER, e.Transferred, "Pass the attack on with a card of its rank."),
    ActionKind(SHOW, e.Shown, "Pass the attack on by showing a trump.", since_revision=2),
    ActionKind(TAKE, e.Taken, "Give up the defense and pick up the table."),
    ActionKind(END_ATTACK, e.AttackEnded, "Add no more cards."),
)
_OTHER_ACTIONS: tuple[ActionKind[e.ActionEvent], ...] = (
    ActionKind(HOUSE, e.HouseMoved, "Make a move that a rule pack adds.", since_revision=3),
    ActionKind(RESIGN, e.Resigned, "Leave the game. Always possible, and never listed."),
    ActionKind(
        CLAIM_TIMEOUT,
        e.TimedOut,
        "Hold an opponent to a deadline that has passed.",
    ),
    ActionKind(COME_BACK, e.CameBack, "Take your seat back from the bot.", since_revision=3),
)

MOVES = {kind.type: kind for kind in _MOVES}
ACTIONS = {kind.type: kind for kind in (*_MOVES, *_OTHER_ACTIONS)}
ANY_MOVE = (*MOVES, HOUSE)
SEVERAL_CARDS = (ATTACK, TRANSFER, SHOW)  # each card after the first is added as an attack
CARD_MOVES = tuple(kind.type for kind in _MOVES if kind.has_card)
ACTION_OF_EVENT = {e.type_of(kind.event_class): kind.type for kind in ACTIONS.values()}


def parse_action(action: object) -> Action:
    """Read an `Action`, text such as `"defend 8d against 7d"`, or a mapping like its JSON."""
    first, *further = parse_actions(action)
    if further:
        raise InvalidInput("One card is needed here, not several.")
    return first


def parse_actions(action: object) -> list[Action]:
    """The same, for a move with several cards: `"attack JC JH"`, or a list of `cards`."""
    kind, cards, against, move = _parts(action)
    if not isinstance(kind, str) or kind not in ACTIONS:
        raise InvalidInput(f"{kind!a:.40} is not an action: use {', '.join(ACTIONS)}.")
    if move is not None and (kind != HOUSE or not is_move_name(move)):
        raise InvalidInput(f"{move!a:.70} is not the name of a house move.")
    if kind != HOUSE and bool(cards) != ACTIONS[kind].has_card:  # its pack says if it has a card
        raise InvalidInput(f"{kind} {'takes no' if cards else 'needs a'} card.")
    if len(cards) > 1 and kind not in SEVERAL_CARDS:
        raise InvalidInput(f"{kind} takes one card: only an attack or transfer may have several.")
    if against is not None and kind != DEFEND:
        raise InvalidInput(f"{kind} is not played against a card: only a defense is.")
    aim = None if against is None else parse_card(against)
    name = None if move is None else str(move)
    if not cards:
        return [Action(kind, move=name)]
    first, *further = map(parse_card, cards)
    return [Action(kind, first, aim, name), *(Action(ATTACK, card) for card in further)]


def is_move_name(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(MOVE_NAME, text) is not None


def actions_json(actions: Sequence[Action]) -> ActionJson:
    """The body of a request for what `parse_actions` gave."""
    if len(actions) > 1:
        return {"type": actions[0].type, "cards": [str(action.card) for action in actions]}
    return actions[0].to_json()


def actions_text(actions: Sequence[Action]) -> str:
    """The one spelling of what `parse_actions` gave, which is what a player signs."""
    return " ".join([str(actions[0]), *(str(action.card) for action in actions[1:])])


def _parts(action: object) -> tuple[object, Sequence[object], object, object]:
    """The type, the cards, the attack that a defense names, and a house move's name."""
    if isinstance(action, Action):
        cards = () if action.card is None else [action.card]
        return action.type, cards, action.against, action.move
    if isinstance(action, str):
        kind, *words = action.split() or [""]
        if kind.lower() == HOUSE and words and is_move_name(words[0].lower()):
            return HOUSE, words[1:], None, words[0].lower()
        if len(words) == 3 and words[1].lower() == "against":
            return kind.lower(), words[:1], words[2], None
        return kind.lower(), words, None, None
    if isinstance(action, Mapping):
        card, listed = action.get("card"), action.get("cards", ())
        if not isinstance(listed, list | tuple) or (listed and card is not None):
            raise InvalidInput("Give either a card, or a list of cards.")
        named = listed if card is None else [card]
        return action.get("type"), named, action.get("against"), action.get("move")
    raise InvalidInput(f"{action!a:.40} is not an action.")


def move_in(event: e.AnyMoveEvent) -> Action:
    """The move that an event records."""
    card, against = getattr(event, "card", None), getattr(event, "against", None)
    return Action(ACTION_OF_EVENT[event.type], card, against, getattr(event, "move", None))

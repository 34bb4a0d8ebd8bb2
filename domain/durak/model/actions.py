"""What a player can ask to do: the one table of actions, and how to read and write one."""

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, NotRequired, TypedDict, TypeVar

from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.cards import Card, parse_card

ATTACK = "attack"
DEFEND = "defend"
TRANSFER = "transfer"
SHOW = "show"
TAKE = "take"
END_ATTACK = "end_attack"
RESIGN = "resign"
CLAIM_TIMEOUT = "claim_timeout"
COME_BACK = "come_back"


class ActionJson(TypedDict):
    type: str
    card: NotRequired[str]
    against: NotRequired[str]


class _TypeAndCard(NamedTuple):
    type: str
    card: Card | None = None


class Action(_TypeAndCard):
    """An action, such as `Action("attack", "9C")` or `Action("take")`.

    It is always a pair. A defense that names its attack, `Action("defend", "8D", against="7D")`,
    has that as an attribute.
    """

    __slots__ = ()

    def __new__(cls, type: str, card: Card | None = None, against: Card | None = None) -> "Action":
        return super().__new__(cls if against is None else _AimedAction, type, card)

    @property
    def against(self) -> Card | None:
        return None

    def __str__(self) -> str:
        words = self.type if self.card is None else f"{self.type} {self.card}"
        return words if self.against is None else f"{words} against {self.against}"

    def to_json(self) -> ActionJson:
        shown: ActionJson = {"type": self.type}
        if self.card is not None:
            shown["card"] = self.card
        if self.against is not None:
            shown["against"] = self.against
        return shown


class _AimedAction(Action):
    """Kept apart so that all other actions compare as quickly as plain tuples."""

    def __init__(self, type: str, card: Card | None = None, against: Card | None = None) -> None:
        self._against = against

    @property
    def against(self) -> Card | None:
        return self._against

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self.to_json() == other.to_json()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.type, self.card, self.against))

    def __repr__(self) -> str:
        return f"Action(type={self.type!r}, card={self.card!r}, against={self.against!r})"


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


# The actions within a bout. Legal actions are listed in this order.
_MOVES: tuple[ActionKind[e.MoveEvent], ...] = (
    ActionKind(ATTACK, e.Attacked, "Lead a card, or add one to the attack."),
    ActionKind(DEFEND, e.Defended, "Beat an attack: by default, the oldest."),
    ActionKind(TRANSFER, e.Transferred, "Pass the attack on with a card of its rank."),
    ActionKind(SHOW, e.Shown, "Pass the attack on by showing a trump.", since_revision=2),
    ActionKind(TAKE, e.Taken, "Give up the defense and pick up the table."),
    ActionKind(END_ATTACK, e.AttackEnded, "Add no more cards."),
)
_OTHER_ACTIONS: tuple[ActionKind[e.ActionEvent], ...] = (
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
CARD_MOVES = tuple(kind.type for kind in _MOVES if kind.has_card)
ACTION_OF_EVENT = {e.type_of(kind.event_class): kind.type for kind in ACTIONS.values()}


def parse_action(action: object) -> Action:
    """Read an `Action`, text such as `"defend 8d against 7d"`, or a mapping like its JSON."""
    first, *further = parse_actions(action)
    if further:
        raise InvalidInput("One card is needed here, not several.")
    return first


def parse_actions(action: object) -> list[Action]:
    """The same, where an attack may have several cards: `"attack JC JH"`, or a list of `cards`."""
    kind, cards, against = _parts(action)
    if not isinstance(kind, str) or kind not in ACTIONS:
        raise InvalidInput(f"{kind!a:.40} is not an action: use {', '.join(ACTIONS)}.")
    if bool(cards) != ACTIONS[kind].has_card:
        raise InvalidInput(f"{kind} {'takes no' if cards else 'needs a'} card.")
    if len(cards) > 1 and kind != ATTACK:
        raise InvalidInput(f"{kind} takes one card: only an attack may have several.")
    if against is not None and kind != DEFEND:
        raise InvalidInput(f"{kind} is not played against a card: only a defense is.")
    aim = None if against is None else parse_card(against)
    return [Action(kind, parse_card(card), aim) for card in cards] or [Action(kind)]


def actions_json(actions: Sequence[Action]) -> dict[str, Any]:
    """The body of a request for what `parse_actions` gave."""
    if len(actions) > 1:
        return {"type": ATTACK, "cards": [action.card for action in actions]}
    return {**actions[0].to_json()}


def actions_text(actions: Sequence[Action]) -> str:
    """The one spelling of what `parse_actions` gave, which is what a player signs."""
    return " ".join([str(actions[0]), *(str(action.card) for action in actions[1:])])


def _parts(action: object) -> tuple[object, Sequence[object], object]:
    if isinstance(action, Action):
        return action.type, () if action.card is None else [action.card], action.against
    if isinstance(action, str):
        kind, *words = action.split() or [""]
        if len(words) == 3 and words[1].lower() == "against":
            return kind.lower(), words[:1], words[2]
        return kind.lower(), words, None
    if isinstance(action, Mapping):
        card, cards = action.get("card"), action.get("cards", ())
        if not isinstance(cards, list | tuple) or (cards and card is not None):
            raise InvalidInput("Give either a card, or a list of cards.")
        return action.get("type"), cards if card is None else [card], action.get("against")
    raise InvalidInput(f"{action!a:.40} is not an action.")


def move_in(event: e.MoveEvent) -> Action:
    """The move that an event records."""
    card, against = getattr(event, "card", None), getattr(event, "against", None)
    return Action(ACTION_OF_EVENT[event.type], card, against)

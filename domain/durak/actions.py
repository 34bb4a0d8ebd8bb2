"""What a player can ask to do."""

from collections.abc import Mapping
from typing import NamedTuple, NotRequired, TypedDict

from durak.cards import Card, parse_card
from durak.errors import InvalidInput

ATTACK = "attack"
DEFEND = "defend"
TRANSFER = "transfer"
TAKE = "take"
END_ATTACK = "end_attack"
RESIGN = "resign"
CLAIM_TIMEOUT = "claim_timeout"

CARD_ACTIONS = (ATTACK, DEFEND, TRANSFER)
MOVES = (*CARD_ACTIONS, TAKE, END_ATTACK)
ACTION_TYPES = (*MOVES, RESIGN, CLAIM_TIMEOUT)


class ActionJson(TypedDict):
    type: str
    card: NotRequired[str]


class Action(NamedTuple):
    """An action, such as `Action("attack", "9C")` or `Action("take")`."""

    type: str
    card: Card | None = None

    def __str__(self) -> str:
        return self.type if self.card is None else f"{self.type} {self.card}"

    def to_json(self) -> ActionJson:
        if self.card is None:
            return {"type": self.type}
        return {"type": self.type, "card": self.card}


def parse_action(action: object) -> Action:
    """Read an `Action`, text such as `"attack 9c"`, or a mapping with `type` and `card`."""
    kind: object
    card: object
    if isinstance(action, Action):
        kind, card = action
    elif isinstance(action, Mapping):
        kind, card = action.get("type"), action.get("card")
    elif isinstance(action, str):
        word, _, rest = action.strip().partition(" ")
        kind, card = word.lower(), rest.strip() or None
    else:
        raise InvalidInput(f"{action!a:.40} is not an action.")
    if not isinstance(kind, str) or kind not in ACTION_TYPES:
        raise InvalidInput(f"{kind!a:.40} is not an action: use {', '.join(ACTION_TYPES)}.")
    if (card is None) == (kind in CARD_ACTIONS):
        raise InvalidInput(f"{kind} {'needs a' if card is None else 'takes no'} card.")
    return Action(kind, None if card is None else parse_card(card))

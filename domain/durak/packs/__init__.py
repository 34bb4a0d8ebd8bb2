"""Writing house rules as a rule pack. docs/house-rules.md is the guide.

Only the names in `__all__` are public.
"""

from durak.model.cards import ANY_CARD, HIGHER_RANK, NO_CARD, SAME_RANK, SUIT, card_set, cards_in
from durak.model.events import MoveCard
from durak.model.zones import DISCARD, TRUMP_PLACE
from durak.rules import questions
from durak.rules.example import Example
from durak.rules.house_move import VOID_ROUND, HouseMove
from durak.rules.packs import Pack
from durak.rules.questions import Sight
from durak.rules.rule import Chapter, option_is

__all__ = [
    "ANY_CARD",
    "DISCARD",
    "HIGHER_RANK",
    "NO_CARD",
    "SAME_RANK",
    "SUIT",
    "TRUMP_PLACE",
    "VOID_ROUND",
    "Chapter",
    "Example",
    "HouseMove",
    "MoveCard",
    "Pack",
    "Sight",
    "card_set",
    "cards_in",
    "option_is",
    "questions",
]

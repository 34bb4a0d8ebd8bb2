"""Writing house rules as a rule pack. docs/house-rules.md is the guide.

Only the names in `__all__` are public.
"""

from durak.model.cards import ANY_CARD, HIGHER_RANK, NO_CARD, SAME_RANK, SUIT, card_set, cards_in
from durak.rules import questions
from durak.rules.example import Example
from durak.rules.packs import Pack
from durak.rules.questions import Sight
from durak.rules.rule import Chapter, option_is

__all__ = [
    "ANY_CARD",
    "HIGHER_RANK",
    "NO_CARD",
    "SAME_RANK",
    "SUIT",
    "Chapter",
    "Example",
    "Pack",
    "Sight",
    "card_set",
    "cards_in",
    "option_is",
    "questions",
]

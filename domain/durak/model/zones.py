"""Where a card can lie. A hand is named by its seat."""

from typing import Final, Literal, TypeAlias

Zone: TypeAlias = int | Literal["deck", "pile", "trump", "table", "discard"]

DECK: Final = "deck"  # until the round opens
PILE: Final = "pile"  # cards leave it from the top
TRUMP_PLACE: Final = "trump"  # the last place of the pile, where a card lies face up
TABLE: Final = "table"
DISCARD: Final = "discard"

"""The one account of which cards each event moves, from where to where, and who sees them.

`evolve`, the private parts of events, the bots' memory and `HiddenDeal` all fold it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, assert_never

from durak.model import events as e
from durak.model.cards import UNKNOWN, Card
from durak.model.zones import DECK, DISCARD, PILE, TABLE, TRUMP_PLACE, Zone


@dataclass(slots=True)
class Movement:
    """Cards that go from one zone to another. A card that is only shown returns to its own."""

    cards: Final[e.Cards]
    source: Final[Zone]
    target: Final[Zone]
    is_face_up: Final[bool] = True

    def is_seen_by(self, seat: int | None) -> bool:
        """With `None`, by a spectator."""
        return self.is_face_up or self.target == seat


def movements_of(event: e.Event) -> Sequence[Movement]:
    match event.type:
        case "attacked" | "defended" | "transferred":
            return _one_card(event.card, event.seat, TABLE)
        case "taken" | "attack_ended":
            return ()
        case "bout_ended":
            target: Zone = DISCARD if event.taken_by is None else event.taken_by
            return (Movement(event.cards, TABLE, target),)
        case "cards_drawn":
            return (Movement(event.cards, PILE, event.seat, is_face_up=False),)
        case "shown":
            return _one_card(event.card, event.seat, event.seat)
        case "house_moved":
            return () if event.card is None else _one_card(event.card, event.seat, event.seat)
        case "cards_moved":
            return [Movement((card,), source, target) for card, source, target in event.cards]
        case "cards_dealt":
            return _dealt(event.hands, event.pile)
        case "trump_revealed":
            zone: Zone = TRUMP_PLACE if event.held_by is None else event.held_by
            return _one_card(event.card, zone, zone)
        case "position_set":
            return _laid_out(event)
        case (
            "game_created"
            | "player_joined"
            | "player_left"
            | "game_cancelled"
            | "game_started"
            | "action_signed"
            | "dealer_chosen"  # the cut has a shuffle of its own
            | "first_attacker_chosen"
            | "went_out"
            | "points_given"
            | "round_ended"
            | "resigned"
            | "timed_out"
            | "deadline_passed"
            | "went_away"
            | "came_back"
            | "game_ended"
        ):
            return ()
        case _:
            assert_never(event)


def _dealt(hands: Sequence[e.Cards], pile: e.Cards) -> list[Movement]:
    to_hands = (Movement(hand, DECK, seat, is_face_up=False) for seat, hand in enumerate(hands))
    return [*to_hands, Movement(pile, DECK, PILE, is_face_up=False)]


def _laid_out(event: e.PositionSet) -> list[Movement]:
    """The event only counts the hands and the pile. Their cards are in `game_created`."""
    hands = [(UNKNOWN,) * count for count in event.card_counts]
    table = tuple(card for pair in event.table for card in pair if card is not None)
    return [
        *_dealt(hands, (UNKNOWN,) * event.pile_count),
        Movement(table, DECK, TABLE),
        Movement(event.discard, DECK, DISCARD),
        *(_one_card(event.trump, TRUMP_PLACE, TRUMP_PLACE) if event.pile_count else ()),
    ]


@lru_cache(maxsize=1024)  # there are few, and nearly every move has one
def _one_card(card: Card, source: Zone, target: Zone) -> tuple[Movement]:
    return (Movement((card,), source, target),)

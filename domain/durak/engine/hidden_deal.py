"""What a round's events tell of where its cards began, and deals that fit.

`imagine`, the notation and the verifier all place the cards that they have not seen with this.
"""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Self, TypeAlias

from durak.errors import InvalidInput
from durak.model.cards import JUST, UNKNOWN, Card, card_set, cards_in, contains
from durak.model.events import Event
from durak.model.movements import movements_of
from durak.model.zones import DECK, PILE, TRUMP_PLACE
from durak.rules.questions import Dealt

# Where one card lay when the round began. It is named by the card that some other deal puts there.
Place: TypeAlias = Card
Limits: TypeAlias = Mapping[Card, Collection[Place]]


class HiddenDeal:
    def __init__(self, places: Dealt) -> None:
        """`places` is any deal of the round's cards, such as that of an unshuffled deck."""
        self.places = places
        self._every_place = [*chain(*places.hands), *places.pile]
        self.unseen = card_set(self._every_place)
        # Each card that was first seen in a hand, with the places that the hand had had by then.
        self.sightings: dict[Card, Sequence[Place]] = {}
        self._cards = cards_in(self.unseen)
        self._fixed: dict[Place, Card] = {}
        self._held = [list(hand) for hand in places.hands]
        self._seen_in = [0] * len(places.hands)
        self._pile = places.pile

    def __copy__(self) -> Self:
        twin = type(self)(self.places)
        twin.unseen, twin.sightings, twin._pile = self.unseen, {**self.sightings}, self._pile
        twin._fixed, twin._seen_in = {**self._fixed}, [*self._seen_in]
        twin._held = [[*hand] for hand in self._held]
        return twin

    def follow(self, event: Event, seat: int | None) -> None:
        """Of the event's cards, only those that `seat` sees are read."""
        if event.type == "trump_revealed" and event.held_by is not None:
            self.fix(self._held[event.held_by][-1:], [event.card])  # it is the last card dealt
        for movement in movements_of(event):
            source, target, count = movement.source, movement.target, len(movement.cards)
            cards = movement.cards if movement.is_seen_by(seat) else (UNKNOWN,) * count
            if isinstance(source, int):
                self.see(source, cards)
            elif source == TRUMP_PLACE:
                self.fix(self._every_place[-1:], cards)
            elif source == DECK and isinstance(target, int):
                self.fix(self._held[target], cards)
            elif source == PILE and isinstance(target, int):
                drawn, self._pile = self._pile[:count], self._pile[count:]
                self._held[target] += drawn
                self.fix(drawn, cards)

    def fix(self, places: Iterable[Place], cards: Iterable[Card]) -> None:
        """These cards began in these places, unless they were seen before they got there."""
        for place, card in zip(places, cards, strict=False):
            if self._is_new(card):
                self._fixed[place] = card
                self.unseen &= ~JUST[card]

    def see(self, seat: int, cards: Iterable[Card]) -> None:
        """These cards are in this hand now."""
        for card in filter(self._is_new, cards):
            places = [place for place in self._held[seat] if place not in self._fixed]
            if self._seen_in[seat] >= len(places):
                raise InvalidInput(f"The events leave no place for {card}.")
            self._seen_in[seat] += 1
            self.sightings[card] = places
            self.unseen &= ~JUST[card]

    def sample(self, rng: random.Random) -> dict[Place, Card]:
        """A card for every place. Every deal that fits is as likely as the next.

        That is so because a sighting has as many free places whichever the earlier ones took.
        """
        card_at = self.within({}, len(self.sightings), rng)
        assert card_at is not None  # `see` accepts only a card that has room
        return card_at

    def within(
        self, limits: Limits, sightings: int, rng: random.Random
    ) -> dict[Place, Card] | None:
        """Some deal that keeps these cards to these places and fits the first so many sightings."""
        allowed = dict(islice(self.sightings.items(), sightings))
        place_of = {card: place for place, card in self._fixed.items()}
        for card, places in limits.items():
            if card not in place_of:
                so_far = allowed.get(card, self._every_place)
                allowed[card] = [p for p in so_far if p in places and p not in self._fixed]
            elif place_of[card] not in places:
                return None
        card_at = dict(self._fixed)
        if not all(_settle(card, allowed, card_at, set(), rng) for card in allowed):
            return None
        others = [card for card in self._cards if card not in place_of and card not in allowed]
        rng.shuffle(others)
        return {place: card_at.get(place) or others.pop() for place in self._every_place}

    def _is_new(self, card: Card) -> bool:
        return card != UNKNOWN and contains(self.unseen, card)


def _settle(
    card: Card, allowed: Limits, card_at: dict[Place, Card], tried: set[Place], rng: random.Random
) -> bool:
    """Give a card a free place or else, by Kuhn's method, one whose card can move elsewhere."""
    if free := [place for place in allowed[card] if place not in card_at]:
        card_at[rng.choice(free)] = card
        return True
    for place in allowed[card]:
        if place not in tried:
            tried.add(place)
            if _settle(card_at[place], allowed, card_at, tried, rng):
                card_at[place] = card
                return True
    return False

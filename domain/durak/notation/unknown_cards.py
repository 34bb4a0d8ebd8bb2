"""Finding a deal for a round whose header leaves cards unknown.

Who draws which place in the deck depends only on the moves. So the round is first played with
placeholders, which shows the places from which each card played can have come. A deal is then a
matching of cards to places.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from durak.model.cards import SAME_SUIT, Card, CardSet, card_set, cards_in
from durak.model.events import Cards
from durak.model.state import Round
from durak.notation.layout import Layout, Place

Limits: TypeAlias = Mapping[Card, frozenset[Place]]


class Sighting(NamedTuple):
    """An unknown card was played, and so was dealt to one of these places."""

    move: int  # its index in the round
    card: Card
    places: frozenset[Place]


class UnknownCards:
    def __init__(self, layout: Layout, deck: Cards) -> None:
        self._layout, self._deck = layout, deck
        cards = [card for card in deck if card not in layout.stated]
        places = [place for place in deck if place not in layout.stated.values()]
        self._open_places = frozenset(places)
        self._place_of = dict(zip(cards, places, strict=True))  # for those not yet seen
        if len(cards) == 1:  # there is only one card that it can be
            self._place_of = {}
        self.at_the_deal = frozenset(self._place_of)
        self.placeholder_deck = self._in_order(
            layout.stated | dict(zip(cards, places, strict=True))
        )
        self._places_of_seat: list[set[Place]] = [set() for _ in layout.hands]
        self.sightings: list[Sighting] = []

    @property
    def unseen(self) -> CardSet:
        return card_set(self._place_of)

    @property
    def are_in_hands(self) -> bool:
        return bool(self.at_the_deal and self._open_places.difference(self._layout.pile))

    def brought_to_hand(self, round: Round, seat: int, card: Card, move: int) -> Round:
        """The round with this card in place of one of the seat's placeholders, if that can be."""
        placeholders = cards_in(round.hands[seat] & self.unseen)
        if card not in self._place_of or not placeholders:
            return round
        self._places_of_seat[seat].update(self._place_of[each] for each in placeholders)
        self.sightings.append(Sighting(move, card, frozenset(self._places_of_seat[seat])))
        given_up = card if card in placeholders else placeholders[0]
        self._place_of[given_up] = self._place_of[card]
        del self._place_of[card]
        swap = {card: given_up, given_up: card}
        hands = tuple(card_set(swap.get(c, c) for c in cards_in(hand)) for hand in round.hands)
        return replace(round, hands=hands, pile=tuple(swap.get(c, c) for c in round.pile))

    def decks(self, moves: int, leader: int | None) -> Iterator[Cards]:
        """Decks that fit so many moves: any one, and then one for each way to the first lead."""
        allowed = dict.fromkeys(self._deck, self._open_places)
        allowed |= {card: frozenset([place]) for card, place in self._layout.stated.items()}
        allowed |= {seen.card: seen.places for seen in self.sightings if seen.move < moves}
        for limits in self._ways_to_lead(leader):
            narrowed = allowed | {card: allowed[card] & limits[card] for card in limits}
            if places := _matching(narrowed):
                yield self._in_order(places)

    def _ways_to_lead(self, leader: int | None) -> Iterator[Limits]:
        """Each trump as the lowest dealt, and then none. The rules say who leads from each."""
        in_pile: dict[Card, frozenset[Place]] = {}
        yield {}
        if leader is not None:
            for trump in cards_in(SAME_SUIT[self._layout.trump] & card_set(self._deck)):
                yield in_pile | {trump: frozenset(self._layout.hands[leader])}
                in_pile[trump] = frozenset(self._layout.pile)
            yield in_pile

    def _in_order(self, place_of: Mapping[Card, Place]) -> Cards:
        card_at = {place: card for card, place in place_of.items()}
        return tuple(card_at[place] for place in self._deck)


def _matching(allowed: Limits) -> dict[Card, Place] | None:
    """A place of its own for every card, by Kuhn's augmenting paths."""
    choices: dict[Card, Sequence[Place]] = {card: sorted(allowed[card]) for card in allowed}
    card_at: dict[Place, Card] = {}

    def settle(card: Card, tried: set[Place]) -> bool:
        for place in sorted(choices[card], key=card_at.__contains__):  # free places first
            if place not in tried:
                tried.add(place)
                if place not in card_at or settle(card_at[place], tried):
                    card_at[place] = card
                    return True
        return False

    if all(settle(card, set()) for card in sorted(choices, key=lambda card: len(choices[card]))):
        return {card: place for place, card in card_at.items()}
    return None

"""Finding a deal for a round whose header leaves cards unknown.

Who draws which place in the deck depends only on the moves. So the round is first played with
placeholders, which gives the events from which `HiddenDeal` finds the deals that fit.
"""

import random
from bisect import bisect_left
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Self

from durak.engine.hidden_deal import HiddenDeal, Limits, Place
from durak.model.cards import Card, card_set, cards_in, contains, size_of
from durak.model.events import Cards
from durak.model.state import Round
from durak.notation.judging.layout import Layout


class UnknownCards:
    def __init__(self, layout: Layout, deck: Cards) -> None:
        self._layout, self._deck = layout, deck
        self.hidden = hidden = HiddenDeal(layout.places)
        hidden.fix(layout.stated.values(), layout.stated)
        open_places = set(deck).difference(layout.stated.values())
        if size_of(hidden.unseen) == 1:  # there is only one card that it can be
            hidden.fix(open_places, cards_in(hidden.unseen))
        self.at_the_deal = frozenset(cards_in(hidden.unseen))
        self.are_in_hands = bool(self.at_the_deal and open_places.difference(layout.places.pile))
        self._moves_of_sightings: list[int] = []

    def __copy__(self) -> Self:
        twin = type(self)(self._layout, self._deck)
        twin.hidden, twin._moves_of_sightings = copy(self.hidden), [*self._moves_of_sightings]
        return twin

    def brought_to_hand(self, round: Round, seat: int, card: Card, move: int) -> Round:
        """The round with this card in place of one of the seat's placeholders, if that can be."""
        placeholders = cards_in(round.hands[seat] & self.hidden.unseen)
        if not contains(self.hidden.unseen, card) or not placeholders:
            return round
        self.hidden.see(seat, [card])
        self._moves_of_sightings.append(move)
        given_up = card if card in placeholders else placeholders[0]
        swap = {card: given_up, given_up: card}
        hands = tuple(card_set(swap.get(c, c) for c in cards_in(hand)) for hand in round.hands)
        return replace(round, hands=hands, pile=tuple(swap.get(c, c) for c in round.pile))

    def decks(self, moves: int, leader: int | None) -> Iterator[Cards]:
        """Decks that fit so many moves: any one, and then one for each way to the first lead."""
        sightings = bisect_left(self._moves_of_sightings, moves)
        for limits in self._ways_to_lead(leader):
            if card_at := self._deal_within(limits, sightings):
                yield tuple(card_at[place] for place in self._deck)

    def _deal_within(self, limits: Limits, sightings: int) -> dict[Place, Card] | None:
        """If the trump card is not named, some trump must lie in its place."""
        within = partial(self.hidden.within, sightings=sightings, rng=random.Random(0))
        card_at, place = within(limits), self._layout.open_trump_place
        if card_at is None or place is None:
            return card_at
        trumps = (card for card in self._layout.trumps if place in limits.get(card, [place]))
        return next(filter(None, (within({**limits, card: [place]}) for card in trumps)), None)

    def _ways_to_lead(self, leader: int | None) -> Iterator[Limits]:
        """Each trump as the lowest dealt, and then none. The rules say who leads from each."""
        hands, pile = self._layout.places
        in_pile: dict[Card, tuple[Place, ...]] = {}
        yield {}
        if leader is not None:
            for trump in self._layout.trumps:
                yield in_pile | {trump: hands[leader]}
                in_pile[trump] = pile
            yield in_pile

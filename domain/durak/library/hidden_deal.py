"""What a round's events tell of where its cards began, and deals drawn at random to fit.

A place is where one card lay when the round began: the hands in seat order, and then the pile.
"""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from durak.errors import InvalidInput
from durak.model.cards import Card
from durak.model.events import Cards
from durak.model.wire import EventJson
from durak.rules.questions import Dealt


class _Sighting(NamedTuple):
    """A card first seen in a hand, which had been given these places by then."""

    card: Card
    places: tuple[int, ...]


class HiddenDeal:
    def __init__(self, cards: Sequence[Card], card_counts: Sequence[int]) -> None:
        """`cards` are those of the hands and the pile. The pile has what the hands do not."""
        self._cards = cards
        self._edges = list(accumulate(card_counts, initial=0))
        self._held = [list(range(first, end)) for first, end in pairwise(self._edges)]
        self._next_drawn = self._edges[-1]
        self._fixed: dict[int, Card] = {}
        self._sightings: list[_Sighting] = []
        self._unseen = dict.fromkeys(cards)

    def follow(self, events: Iterable[EventJson], seat: int | None) -> None:
        """Of the hidden cards in the events, only those of `seat` are read."""
        for event in events:
            data, private = event["data"], event.get("private", {})
            match event["type"]:
                case "cards_dealt":
                    for hand in private.get("hands", ()):
                        if hand["seat"] == seat:
                            self._fix(self._held[hand["seat"]], hand["cards"])
                case "position_set" if data["pile_count"]:
                    self._fix([len(self._cards) - 1], [data["trump"]])
                case "trump_revealed" if data["held_by"] is None:
                    self._fix([len(self._cards) - 1], [data["card"]])
                case "trump_revealed":
                    self._fix(self._held[data["held_by"]][-1:], [data["card"]])
                case "attacked" | "defended" | "transferred" | "shown":
                    self.see(data["seat"], [data["card"]])
                case "cards_drawn":
                    places = range(self._next_drawn, self._next_drawn + data["count"])
                    self._held[data["seat"]] += places
                    self._next_drawn = places.stop
                    if data["seat"] == seat and private:
                        self._fix(places, private["cards"])

    def see(self, seat: int, cards: Iterable[Card]) -> None:
        for card in cards:
            if card in self._unseen:
                del self._unseen[card]
                self._sightings.append(_Sighting(card, tuple(self._held[seat])))

    def sample(self, rng: random.Random) -> Dealt:
        """Every deal that fits is as likely as the next.

        That is so because a sighting has as many free places whichever the earlier ones took.
        """
        card_at = dict(self._fixed)
        for card, places in self._sightings:
            free = [place for place in places if place not in card_at]
            if not free:
                raise InvalidInput(f"The view and the events leave no place for {card}.")
            card_at[rng.choice(free)] = card
        others = list(self._unseen)
        rng.shuffle(others)
        deal: Cards = tuple(card_at.get(place) or others.pop() for place in range(len(self._cards)))
        hands = tuple(deal[first:end] for first, end in pairwise(self._edges))
        return Dealt(hands, pile=deal[self._edges[-1] :])

    def _fix(self, places: Iterable[int], cards: Iterable[Card]) -> None:
        for place, card in zip(places, cards, strict=True):
            self._fixed[place] = card
            self._unseen.pop(card, None)

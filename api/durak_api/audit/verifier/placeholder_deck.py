"""A deck that fits the public events of a round whose seed is still secret.

With a placeholder for each card not yet seen, an unfinished round goes through the same rules as an
ended one. That catches every move that no hidden hand could have made legal.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from durak.engine.referee import built_in_book
from durak.model.cards import CARDS, Card, ordered_deck
from durak.model.chance import StatedChance
from durak.model.events import Cards
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.book import Rulebook

Events = Iterable[Mapping[str, Any]]


class RevealedSeeds(NamedTuple):
    """The seeds in a record. `open_round` gives the events after version `last_reveal`."""

    seeds: Mapping[int, bytes]
    last_reveal: int
    open_round: Callable[[], Events]


class RecordedChance(StatedChance):
    """Ended rounds come from their seeds, and the round after them from its public events."""

    def __init__(self, revealed: RevealedSeeds) -> None:
        cuts = () if revealed.seeds else stated_cuts(revealed.open_round())
        super().__init__(revealed.seeds, {}, cuts)
        self._revealed = revealed
        self._open_deck: Cards = ()

    def deck(self, state: State, round_number: int) -> Cards:
        if round_number != len(self._revealed.seeds) + 1:
            return super().deck(state, round_number)
        if not self._open_deck:  # made at the deal, since an early start changes how many play
            self._open_deck = placeholder_deck(built_in_book(state), self._revealed.open_round())
        return self._open_deck


def stated_cuts(events: Events) -> list[Cards]:
    for event in events:
        if event["type"] == "dealer_chosen":
            try:
                cuts = [tuple(cut["card"] for cut in tries) for tries in event["data"]["cuts"]]
            except (KeyError, TypeError):
                break
            if all(cut and all(card in CARDS for card in cut) for cut in cuts):
                return cuts
    return []


def placeholder_deck(book: Rulebook, events: Events) -> Cards:
    """A deck from which these events, those of one round, could have been dealt."""
    deck = ordered_deck(book.options.deck_size)
    places = tuple(map(str, range(len(deck))))
    card_at: dict[str, Card] = {}
    unseen: dict[int, list[str]] = {}
    pile: list[str] = []
    for event in events:
        kind, data = event["type"], event["data"]
        seat, card = data.get("seat"), data.get("card")
        is_new = card in deck and card not in card_at.values()
        if kind == "cards_dealt" and type(data.get("dealer")) is int:
            dealt = book.only(q.DEAL).code(book, places, data["dealer"] % book.options.players)
            unseen, pile = dict(enumerate(map(list, dealt.hands))), list(dealt.pile)
        elif kind == "trump_revealed" and is_new:
            card_at[(pile or places)[-1]] = card
        elif type(seat) is not int or seat not in unseen:
            continue
        elif kind == "cards_drawn" and type(data.get("count")) is int:
            unseen[seat] += pile[: data["count"]]
            del pile[: data["count"]]
        elif is_new and (free := [place for place in unseen[seat] if place not in card_at]):
            card_at[free[0]] = card
    others = (card for card in deck if card not in card_at.values())
    return tuple(card_at.get(place) or next(others) for place in places)

"""A deck that fits the public events of a round whose seed is still secret.

With a placeholder for each card not yet seen, an unfinished round goes through the same rules as an
ended one. That catches every move that no hidden hand could have made legal.
"""

import random
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from durak.engine.hidden_deal import HiddenDeal
from durak.engine.referee import built_in_book
from durak.errors import DurakError
from durak.model.cards import CARDS, ordered_deck
from durak.model.chance import StatedChance
from durak.model.events import Cards
from durak.model.state import State
from durak.model.wire import parse_as_seen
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
    deck, players = ordered_deck(book.options.deck_size), book.options.players
    hidden = None
    # What follows an event that cannot be read or placed is never reached: the check fails there.
    with suppress(DurakError, LookupError, TypeError, ValueError, AttributeError):
        for recorded in events:
            event = parse_as_seen(recorded, players, None)
            if event.type == "cards_dealt":
                hidden = HiddenDeal(book.only(q.DEAL).code(book, deck, event.dealer % players))
            if hidden is not None:
                hidden.follow(event, None)
    if hidden is None:
        return deck
    card_at = hidden.sample(random.Random(0))
    return tuple(card_at[place] for place in deck)

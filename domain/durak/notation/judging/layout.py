"""Where in the deck a header puts each card.

A place in the deck is named by the card that lies there in an unshuffled one. Dealing that deck by
the table's own rules therefore shows where each place goes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from durak.engine.hidden_deal import Place
from durak.model import events as e
from durak.model.cards import UNKNOWN, Card, ordered_deck
from durak.notation.faults import illegal, inert
from durak.notation.syntax.parsing import Stated, WrittenRound
from durak.rules import questions as q
from durak.rules.book import Rulebook


class Layout(NamedTuple):
    places: q.Dealt
    trump: Card
    stated: dict[Card, Place]


def layout_of(
    written: WrittenRound,
    names: Sequence[str],
    book: Rulebook,
    dealt: e.CardsDealt,
    shown: e.TrumpRevealed,
) -> Layout:
    """`dealt` and `shown` are the events of dealing the unshuffled deck."""
    assert written.trump is not None
    trump, dealing, deck = written.trump, book.only(q.DEAL), ordered_deck(book.options.deck_size)
    lists = [(hand, dealt.hands[seat], "This hand") for seat, hand in written.hands.items()]
    if written.pile is not None:
        lists.append((written.pile, dealt.pile, "The pile"))
    if trump.value not in deck:
        raise illegal(trump.line, not_in_deck(trump.value, deck), dealing)

    stated, lines = {trump.value: shown.card}, dict[Card, int]()
    for cards, places, what in sorted(lists):
        if len(cards.value) != len(places):
            detail = f"{what} is dealt {len(places)} cards, not {len(cards.value)}."
            advice = " Write ? for each unknown card." * (len(cards.value) < len(places))
            raise illegal(cards.line, detail + advice, dealing)
        for card, place in _placed(cards, places, trump.value, shown):
            if card != UNKNOWN and card not in deck:
                raise illegal(cards.line, not_in_deck(card, deck), dealing)
            if card in lines:
                detail = f"{card} is dealt twice: it is on line {lines[card]} already."
                raise illegal(cards.line, detail, dealing)
            if card != UNKNOWN and (card == trump.value) != (place == shown.card):
                where = "the last card of the pile"
                if shown.held_by is not None:
                    where = f"in the hand of the dealer, {inert(names[shown.held_by])}"
                detail = f"The trump card, {trump.value}, must be {where}."
                raise illegal(cards.line, detail, book.only(q.TRUMP))
            if card != UNKNOWN:
                stated[card], lines[card] = place, cards.line
    return Layout(q.Dealt(dealt.hands, dealt.pile), trump.value, stated)


def not_in_deck(card: Card, deck: Sequence[Card]) -> str:
    return f"{card} is not in a deck of {len(deck)} cards: see deck_size on the Rules line."


def _placed(
    written: Stated[list[Card]], places: Sequence[Place], trump: Card, shown: e.TrumpRevealed
) -> Iterator[tuple[Card, Place]]:
    """A hand is in any order, so a dealer's may have the trump card anywhere, or as a `?`."""
    cards = list(written.value)
    if shown.held_by is not None and shown.card in places:
        stand_in = trump if trump in cards else UNKNOWN
        if stand_in in cards:
            cards.remove(stand_in)
            cards.insert(places.index(shown.card), stand_in)
    return zip(cards, places, strict=True)

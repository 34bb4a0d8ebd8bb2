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
from durak.notation.syntax.round_header import Stated, WrittenRound
from durak.rules import questions as q
from durak.rules.book import Rulebook


class Layout(NamedTuple):
    places: q.Dealt
    trumps: Sequence[Card]  # lowest first
    stated: dict[Card, Place]
    open_trump_place: Place | None  # of the trump card, if the header gives only its suit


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
    trumps = [card for card in deck if card[-1] == trump.value[-1]]
    turned_up = _turned_up(written, shown, trumps)
    if turned_up is not None and turned_up not in deck:
        raise illegal(trump.line, not_in_deck(turned_up, deck), dealing)

    stated, lines = {turned_up: shown.card} if turned_up else {}, dict[Card, int]()
    for cards, places, what in sorted(lists):
        if len(cards.value) != len(places):
            detail = f"{what} is dealt {len(places)} cards, not {len(cards.value)}."
            advice = " Write ? for each unknown card." * (len(cards.value) < len(places))
            raise illegal(cards.line, detail + advice, dealing)
        for card, place in _placed(cards, places, turned_up, shown):
            if card != UNKNOWN and card not in deck:
                raise illegal(cards.line, not_in_deck(card, deck), dealing)
            if card in lines:
                detail = f"{card} is dealt twice: it is on line {lines[card]} already."
                raise illegal(cards.line, detail, dealing)
            if turned_up and card != UNKNOWN and (card == turned_up) != (place == shown.card):
                where = "the last card of the pile"
                if shown.held_by is not None:
                    where = f"in the hand of the dealer, {inert(names[shown.held_by])}"
                detail = f"The trump card, {turned_up}, must be {where}."
                raise illegal(cards.line, detail, book.only(q.TRUMP))
            if card != UNKNOWN:
                stated[card], lines[card] = place, cards.line
    open_place = None if turned_up else shown.card
    return Layout(q.Dealt(dealt.hands, dealt.pile), trumps, stated, open_place)


def _turned_up(
    written: WrittenRound, shown: e.TrumpRevealed, trumps: Sequence[Card]
) -> Card | None:
    """Where the dealer holds it and only its suit is given, any trump of that hand will do."""
    assert written.trump is not None
    if not written.trump.value.startswith(UNKNOWN):
        return written.trump.value
    hand = None if shown.held_by is None else written.hands.get(shown.held_by)
    return next((card for card in reversed(hand.value) if card in trumps), None) if hand else None


def not_in_deck(card: Card, deck: Sequence[Card]) -> str:
    return f"{card} is not in a deck of {len(deck)} cards: see deck_size on the Rules line."


def _placed(
    written: Stated[list[Card]],
    places: Sequence[Place],
    trump: Card | None,
    shown: e.TrumpRevealed,
) -> Iterator[tuple[Card, Place]]:
    """A hand is in any order, so a dealer's may have the trump card anywhere, or as a `?`."""
    cards = list(written.value)
    if shown.held_by is not None and shown.card in places:
        stand_in = trump if trump is not None and trump in cards else UNKNOWN
        if stand_in in cards:
            cards.remove(stand_in)
            cards.insert(places.index(shown.card), stand_in)
    return zip(cards, places, strict=True)

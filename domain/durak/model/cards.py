"""Cards, written as text such as `10H`, and sets of them.

A set is an integer with a bit for each card, so `|`, `&` and `& ~` are union, intersection and
difference. All else that depends on the bits has a name here.
"""

import re
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import TypeAlias

from durak.errors import InvalidInput

Card: TypeAlias = str
CardSet: TypeAlias = int

SUITS = "CDHS"
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
CARDS: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
HAND_SIZE = 6
UNKNOWN: Card = "?"  # in place of a card that the reader has not seen

JUST: dict[Card, CardSet] = {card: 1 << index for index, card in enumerate(CARDS)}
RANK: dict[Card, int] = {card: RANKS.index(card[:-1]) for card in CARDS}
NO_CARD: CardSet = 0
ANY_CARD: CardSet = (1 << len(CARDS)) - 1

# Phones put the emoji selector U+FE0F after a suit symbol.
CARD_PATTERN = "^(10|[2-9TJQKAtjqka])([CDHScdhs]|[♣♦♥♠]\ufe0f?)$"
_SHARED = {card: card for card in CARDS}  # one string for each card, however many decks hold it
_SUIT_LETTERS = {symbol: letter for letter, symbol in SUIT_SYMBOLS.items()}


def card_set(cards: Iterable[Card]) -> CardSet:
    found = NO_CARD
    for card in cards:
        found |= JUST[card]
    return found


def union(sets: Iterable[CardSet]) -> CardSet:
    return reduce(or_, sets, NO_CARD)


def contains(cards: CardSet, card: Card) -> bool:
    return cards & JUST[card] != NO_CARD


size_of = int.bit_count


def cards_in(cards: CardSet) -> list[Card]:
    """The cards of a set by suit (clubs, diamonds, hearts, spades), then from low to high."""
    return [card for suit in SUIT.values() for card in _listed(cards & suit)]


@cache
def _listed(of_one_suit: CardSet) -> tuple[Card, ...]:
    return tuple(card for card in CARDS if contains(of_one_suit, card))


def of_same_ranks(cards: Iterable[Card]) -> CardSet:
    """Every card that shares a rank with one of these."""
    found = NO_CARD
    for card in cards:
        found |= SAME_RANK[card]
    return found


SUIT = {suit: card_set(card for card in CARDS if card[-1] == suit) for suit in SUITS}
SAME_SUIT = {card: SUIT[card[-1]] for card in CARDS}
SAME_RANK = {card: card_set(c for c in CARDS if RANK[c] == RANK[card]) for card in CARDS}
HIGHER_RANK = {card: card_set(c for c in CARDS if RANK[c] > RANK[card]) for card in CARDS}


@cache
def ordered_deck(size: int) -> tuple[Card, ...]:
    """The `size` highest cards, in the order that a shuffle starts from."""
    lowest = len(RANKS) - size // len(SUITS)
    return tuple(card for card in CARDS if RANK[card] >= lowest)


def parse_card(text: object) -> Card:
    """Read `10H`, `10h`, `TH` or `10♥` as `10H`."""
    if isinstance(text, str) and text in _SHARED:
        return _SHARED[text]
    match = re.fullmatch(CARD_PATTERN, text) if isinstance(text, str) else None
    if match is None:
        raise InvalidInput(f"{text!a:.40} is not a card: write a rank and a suit, as in 10H or QS.")
    rank, suit = match[1].upper(), match[2][0].upper()
    return _SHARED[("10" if rank == "T" else rank) + _SUIT_LETTERS.get(suit, suit)]

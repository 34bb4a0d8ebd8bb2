"""Reading a position from a caller or a record. Whether it can be played is for the rules."""

from collections.abc import Iterable, Mapping
from typing import Any

from durak.errors import InvalidInput
from durak.model.cards import SUIT_SYMBOLS, Card, ordered_deck, parse_card
from durak.model.events import Cards, Pair, Position
from durak.model.integers import plain_int
from durak.model.options import Options, resolve_options

_SUITS = {name: suit for suit, symbol in SUIT_SYMBOLS.items() for name in (suit, symbol)}


def options_and_position(
    rules: str | Mapping[str, Any] | None, given: object
) -> tuple[Options, Position | None]:
    """With a position, the table has a seat for each hand unless `rules` says otherwise."""
    options = resolve_options(rules)
    if given is None:
        return options, None
    position = parse_position(given, options.deck_size)
    if not isinstance(rules, Mapping) or "players" not in rules:
        named = {"preset": rules} if isinstance(rules, str) else dict(rules or {})
        options = resolve_options({**named, "players": len(position.hands)})
    return options._replace(from_position=True), position


def parse_position(given: object, deck_size: int) -> Position:
    """Cards come as a list or as spaced text. Those that are named nowhere are discarded."""
    if not isinstance(given, Mapping) or "hands" not in given:
        raise InvalidInput("A position is a mapping with hands, and a trump or a pile.")
    for name in given:
        if name not in Position._fields:
            known = ", ".join(Position._fields)
            raise InvalidInput(f"{name!a:.40} is no part of a position: use {known}.")
    hands = tuple(map(_cards, _items(given["hands"], "a list of hands")))
    pile, discard = _cards(given.get("pile", ())), _cards(given.get("discard", ()))
    table = tuple(map(_pair, _words(given.get("table", ()), "a list of attacks")))
    scores = tuple(plain_int(n, "a score") for n in _items(given.get("scores", ()), "the scores"))
    taking = given.get("taking", False)
    if not isinstance(taking, bool):
        raise InvalidInput(f"taking cannot be {taking!a:.40}: use true or false.")
    position = Position(
        hands=hands,
        pile=pile,
        trump=trump_card(given.get("trump"), pile, deck_size),
        attacker=plain_int(given.get("attacker", 0), "a seat"),
        table=table,
        taking=taking,
        discard=discard,
        scores=scores or (0,) * len(hands),
    )
    named = set(position.cards())
    rest = tuple(card for card in ordered_deck(deck_size) if card not in named)
    return position._replace(discard=discard + rest)


def _items(given: object, meaning: str) -> Iterable[object]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InvalidInput(f"{given!a:.40} is not {meaning}.")
    return given


def _words(given: object, meaning: str) -> Iterable[object]:
    return given.split() if isinstance(given, str) else _items(given, meaning)


def _cards(given: object) -> Cards:
    return tuple(map(parse_card, _words(given, "a list of cards")))


def _pair(given: object) -> Pair:
    """Read `7C`, `7C/9C`, or a pair as a view has it."""
    attack: object
    defense: object
    if isinstance(given, str):
        attack, slash, beater = given.partition("/")
        defense = beater if slash else None
    elif isinstance(given, Mapping) and set(given) <= set(Pair._fields):
        attack, defense = given.get("attack"), given.get("defense")
    else:
        raise InvalidInput(f"{given!a:.40} is not an attack: write 7C, or 7C/9C if it is beaten.")
    return Pair(parse_card(attack), None if defense is None else parse_card(defense))


def trump_card(given: object, pile: Cards, deck_size: int) -> Card:
    """For a suit alone, the card under the pile or else the suit's lowest."""
    if given is None and pile:
        return pile[-1]
    suit = _SUITS.get(given.upper().rstrip("\ufe0f")) if isinstance(given, str) else None
    if suit is not None:
        return next(card for card in (*pile[-1:], *ordered_deck(deck_size)) if card[-1] == suit)
    try:
        return parse_card(given)
    except InvalidInput:
        hint = "give a suit (C, D, H or S) or the card that was turned up"
        raise InvalidInput(f"The trump cannot be {given!a:.40}: {hint}.") from None

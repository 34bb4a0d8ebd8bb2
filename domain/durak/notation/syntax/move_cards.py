"""The cards after a verb, and which attack each card of a defense beats."""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile
from typing import TypeAlias

from durak.errors import InvalidInput
from durak.model.actions import ACTIONS, DEFEND, Action, parse_actions
from durak.model.cards import UNKNOWN, Card
from durak.notation.syntax.verbs import verb_at
from durak.notation.words import Word, split_at

ReadCards: TypeAlias = Callable[[Sequence[Word]], list[Card]]

_AND = ("and", "и")
_FILLERS = (*_AND, "with", "the", "it", ":", "с")
_BEFORE_ATTACKS = ("against", "on", "over", "против", "на")  # JC against 9C
_AFTER_ATTACKS = ("with", "by")  # 9C with JC


def actions_in(
    verb: str, house_move: str | None, lists: Sequence[Sequence[Word]], read: ReadCards
) -> list[Action]:
    """`lists` are the words after the verb, split at commas. Raises `InvalidInput`."""
    if any(verb_at(words, at) for words in lists for at in range(len(words))):
        raise InvalidInput("Put a comma between one move and the next.")
    played = [pair for words in lists for pair in _cards_and_aims(verb, words, read)]
    if any(UNKNOWN in pair for pair in played):
        raise InvalidInput("A card that is played is seen: name it.")
    if verb == DEFEND and played:
        return [Action(DEFEND, card, aim) for card, aim in played]
    if verb in ACTIONS:
        cards, against = [card for card, _ in played], next((a for _, a in played if a), None)
        return parse_actions({"type": verb, "cards": cards, "against": against, "move": house_move})
    if played:
        raise InvalidInput(f"{verb} takes no card.")
    return [Action(verb)]


def without_fillers(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.keyword not in _FILLERS]


def table_pairs(words: Sequence[Word], read: ReadCards) -> list[tuple[Card, Card | None]]:
    """Attacks, each with any card that beats it, from `7C/9C 7D`."""
    first, *later = (read(part) for part in split_at(_with_slashes_apart(words), ("/",)))
    pairs: list[tuple[Card, Card | None]] = [(card, None) for card in first]
    for cards in later:
        if not cards or not pairs or pairs[-1][1] is not None:
            raise InvalidInput("Write a beaten attack as 7C/9C, with the attack first.")
        pairs[-1:] = [(pairs[-1][0], cards[0]), *((card, None) for card in cards[1:])]
    return pairs


def _cards_and_aims(
    verb: str, words: Sequence[Word], read: ReadCards
) -> list[tuple[Card, Card | None]]:
    if verb == DEFEND and any("/" in word.keyword for word in words):
        pairs = table_pairs(without_fillers(words), read)
        return _matched([card for _, card in pairs if card], [attack for attack, _ in pairs])
    clauses = split_at(words, _AND)
    if len(clauses) > 1 and all(map(_has_aims, clauses)):  # 9C with JC and 9D with QD
        return [pair for clause in clauses for pair in _cards_and_aims(verb, clause, read)]
    words = list(dropwhile(lambda word: word.keyword in _FILLERS, words))  # with JC against 9C
    if not _has_aims(words):
        return [(card, None) for card in read(without_fillers(words))]
    sides = split_at(words, _BEFORE_ATTACKS)
    if len(sides) == 1:
        sides = split_at(words, _AFTER_ATTACKS)[::-1]
    if len(sides) > 2:
        raise InvalidInput("Put a comma between one beaten attack and the next.")
    return _matched(*(read(without_fillers(side)) for side in sides))


def _has_aims(words: Sequence[Word]) -> bool:
    return any(word.keyword in (*_BEFORE_ATTACKS, *_AFTER_ATTACKS) for word in words[1:])


def _matched(cards: Sequence[Card], attacks: Sequence[Card]) -> list[tuple[Card, Card | None]]:
    if len(cards) != len(attacks):
        raise InvalidInput("Name one attack for each card, as in JC against 9C.")
    return list(zip(cards, attacks, strict=True))


def _with_slashes_apart(words: Sequence[Word]) -> list[Word]:
    pieces = (piece for word in words for piece in re.split("(/)", word.keyword or word.text))
    return [Word(piece, piece) for piece in pieces if piece]

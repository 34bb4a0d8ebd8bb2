"""A line of moves, which is one bout."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from durak.errors import InvalidInput
from durak.model.actions import HOUSE, Action, is_move_name, parse_actions
from durak.model.cards import CARDS, UNKNOWN, Card
from durak.model.options import CLAIM, Options
from durak.notation.faults import inert, unreadable
from durak.notation.syntax.card_words import CardReader
from durak.notation.syntax.names import Players
from durak.notation.syntax.verbs import (
    SPELLINGS,
    TIMEOUT,
    VERBS,
    WHY_NOT_AT_A_CLAIM_TABLE,
    not_a_verb,
    verb_at,
    verbs_at,
)
from durak.notation.words import Line, Word, joined, split_at_commas

_MOST_WORDS_IN_A_NAME = 50


class WrittenMove(NamedTuple):
    line: int
    seat: int
    actions: Sequence[Action]  # several only in an attack
    text: str  # for messages

    @property
    def verb(self) -> str:
        return self.actions[0].type


def moves_in(
    line: Line, players: Players, options: Options, reader: CardReader
) -> Iterator[WrittenMove]:
    verbs = verbs_at(options)
    for words in split_at_commas(line.words):
        seat, verb, rest = _seat_and_verb(line.number, words, players, verbs)
        text = inert(joined(words))
        if options.on_timeout == CLAIM and verb in WHY_NOT_AT_A_CLAIM_TABLE:
            raise unreadable(line.number, WHY_NOT_AT_A_CLAIM_TABLE[verb], text)
        name = None
        if verb == HOUSE:
            name, rest = _house_move_name(line.number, rest, text), rest[1:]
        keywords = [word.keyword for word in rest]
        if any(keyword in SPELLINGS for keyword in keywords):
            raise unreadable(line.number, "Put a comma between one move and the next.", text)
        split = keywords.index("against") if "against" in keywords else len(rest)
        cards = reader.cards(line.number, rest[:split])
        aims = reader.cards(line.number, rest[split + 1 :])
        if UNKNOWN in cards + aims:
            raise unreadable(line.number, "A card that is played is seen: name it.", text)
        if len(cards) > len(CARDS):
            raise unreadable(line.number, f"No deck has {len(cards):,} cards to play.", text)
        if split < len(rest) and len(aims) != 1:
            raise unreadable(line.number, "Name one card after against.", text)
        try:
            actions = _actions(verb, cards, aims, name)
        except InvalidInput as error:
            raise unreadable(line.number, str(error), text) from None
        yield WrittenMove(line.number, seat, actions, text)


def _house_move_name(line: int, words: Sequence[Word], text: str) -> str:
    if not words or not is_move_name(words[0].keyword):
        raise unreadable(line, f"Name the move after {HOUSE}, as in {HOUSE} swap-trump 6H.", text)
    return words[0].keyword


def _actions(
    verb: str, cards: Sequence[Card], aims: Sequence[Card], name: str | None
) -> list[Action]:
    if verb != TIMEOUT:
        against = [*aims, None][0]
        return parse_actions({"type": verb, "cards": cards, "against": against, "move": name})
    if cards or aims:
        raise InvalidInput(f"{TIMEOUT} takes no card.")
    return [Action(TIMEOUT)]


def _seat_and_verb(
    line: int, words: Sequence[Word], players: Players, verbs: Sequence[str]
) -> tuple[int, str, Sequence[Word]]:
    """A name may have several words, and verbs among them, so the longest that fits is taken.

    The table's own `verbs` come first, since they decide whose move `A claim timeout` is.
    """
    splits = range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1)
    for among, at in product((verbs, VERBS), splits):
        found = verb_at(words, at, among)
        if found and (seat := players.find(words[:at])) is not None:
            return seat, *found
    for at in splits:
        if players.find(words[:at]) is not None:
            detail = not_a_verb(joined(words[at : at + 1]), verbs)
            raise unreadable(line, detail, inert(joined(words)))
    for at in range(len(words)):
        if verb_at(words, at, VERBS):
            players.seat(line, words[:at])  # raises, with the nearest name
    detail = (
        f"'{inert(joined(words))}' is not a move: write a name, a verb and any cards, as in "
        f"{inert(players.names[0])} attack 9C. A comment starts with #."
    )
    raise unreadable(line, detail)

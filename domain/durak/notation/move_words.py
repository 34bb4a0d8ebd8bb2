"""A line of moves, which is one bout."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from durak.errors import InvalidInput
from durak.model.actions import ACTIONS, DEFEND, END_ATTACK, Action, parse_actions
from durak.model.cards import CARDS
from durak.notation.card_words import UNKNOWN, CardReader
from durak.notation.faults import inert, unreadable
from durak.notation.names import Players
from durak.notation.words import Line, Word, joined, split_at_commas, suggestion

_VERBS = {kind.replace("_", gap): kind for kind in ACTIONS for gap in ("_", "-", "")}
_LIKELY_MEANT = {"pass": END_ATTACK, "passes": END_ATTACK, "beat": DEFEND, "beats": DEFEND}
_MOST_WORDS_IN_A_NAME = 50


class WrittenMove(NamedTuple):
    line: int
    seat: int
    actions: Sequence[Action]  # several only in an attack
    text: str  # for messages


def moves_in(line: Line, players: Players, reader: CardReader) -> Iterator[WrittenMove]:
    for words in split_at_commas(line.words):
        seat, verb, rest = _seat_and_verb(line.number, words, players)
        text = inert(joined(words))
        keywords = [word.keyword for word in rest]
        if any(keyword in _VERBS for keyword in keywords):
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
            actions = parse_actions({"type": verb, "cards": cards, "against": [*aims, None][0]})
        except InvalidInput as error:
            raise unreadable(line.number, str(error), text) from None
        yield WrittenMove(line.number, seat, actions, text)


def _seat_and_verb(
    line: int, words: Sequence[Word], players: Players
) -> tuple[int, str, Sequence[Word]]:
    """A name may have several words, and verbs among them, so the longest that fits is taken."""
    splits = range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1)
    for at in splits:
        if (found := _verb_at(words, at)) and (seat := players.find(words[:at])) is not None:
            return seat, *found
    for at in splits:
        if players.find(words[:at]) is not None:
            raise unreadable(line, _not_a_verb(joined(words[at : at + 1])), inert(joined(words)))
    for at in range(len(words)):
        if _verb_at(words, at):
            players.seat(line, words[:at])  # raises, with the nearest name
    detail = (
        f"'{inert(joined(words))}' is not a move: write a name, a verb and any cards, as in "
        f"{inert(players.names[0])} attack 9C. A comment starts with #."
    )
    raise unreadable(line, detail)


def _verb_at(words: Sequence[Word], at: int) -> tuple[str, Sequence[Word]] | None:
    """The verb that starts here, and the words after it."""
    for end in (at + 1, at + 2):
        if verb := _VERBS.get("_".join(word.keyword for word in words[at:end])):
            return verb, words[end:]
    return None


def _not_a_verb(word: str) -> str:
    mend = suggestion(_LIKELY_MEANT.get(word.lower(), word), ACTIONS)
    return f"'{inert(word)}' is not a verb. {mend}" if word else f"A verb is missing. {mend}"

"""Cards as people write them: in Latin or Russian letters, with the rank or the suit first."""

import re
from collections.abc import Iterator, Sequence

from durak.model.cards import UNKNOWN, Card
from durak.notation.faults import inert, unreadable
from durak.notation.words import Pause, Word, phrase, spelling_table

_LATIN_TEN, _RUSSIAN_ACE = "T", "\N{CYRILLIC CAPITAL LETTER TE}"
_RUSSIAN_KING = "\N{CYRILLIC CAPITAL LETTER KA}"
_RUSSIAN_RANKS = {
    "\N{CYRILLIC CAPITAL LETTER VE}": "J",
    "\N{CYRILLIC CAPITAL LETTER DE}": "Q",
    _RUSSIAN_KING: "K",
    _RUSSIAN_ACE: "A",
}
_RUSSIAN_SUITS = {
    "\N{CYRILLIC CAPITAL LETTER TE}": "C",
    "\N{CYRILLIC CAPITAL LETTER BE}": "D",
    "\N{CYRILLIC CAPITAL LETTER CHE}": "H",
    "\N{CYRILLIC CAPITAL LETTER PE}": "S",
}
_SIGNS = {"C": "C♣♧", "D": "D♦♢", "H": "H♥♡❤", "S": "S♠♤"}
_SUITS = {sign: suit for suit, signs in _SIGNS.items() for sign in signs} | _RUSSIAN_SUITS
_RANKS = {_LATIN_TEN: "10", **_RUSSIAN_RANKS}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_SUIT_WORDS = spelling_table(
    {
        "C": "clubs, club, трефы, трефа, крести",
        "D": "diamonds, diamond, бубны, буби, бубна",
        "H": "hearts, heart, червы, черви, черва",
        "S": "spades, spade, пики, пика",
    }
)
_RANK, _SUIT = f"10|[2-9JQKA{''.join(_RANKS)}]", f"[{''.join(_SUITS)}]"
_RANK_FIRST = re.compile(rf" ?(?:\?|(?P<rank>{_RANK}) ?(?P<suit>{_SUIT}))")
_SUIT_FIRST = re.compile(rf" ?(?P<suit>{_SUIT}) ?(?P<rank>{_RANK})")
# Clubs are also called крести, so these two letters may be either of two cards.
_ACE_OR_KING = _RUSSIAN_ACE + _RUSSIAN_KING
_LIKELY_MEANT = str.maketrans(
    {
        "\N{CYRILLIC CAPITAL LETTER A}": "A",
        "\N{CYRILLIC CAPITAL LETTER ES}": "C",
        "\N{CYRILLIC CAPITAL LETTER EN}": "H",
        "B": "J",
        "O": "0",
        ".": None,
    }
)


class CardReader:
    """Reads the cards of one game, and remembers how they were spelled."""

    def __init__(self, pause: Pause) -> None:
        self._pause = pause
        self._lines_of_rank: dict[str, list[int]] = {}
        self._has_russian_suits = False

    def cards(self, line: int, words: Sequence[Word]) -> list[Card]:
        """The cards that these words name, with `UNKNOWN` for each question mark."""
        text, cards, at = _capitals(words), [], 0
        while at < len(text):
            found = _card_at(text, at)
            if found is None or found[0].replace(" ", "") == _ACE_OR_KING:
                start = text.rfind(" ", 0, at + 1) + 1
                raise unreadable(line, _not_a_card(text[start:].partition(" ")[0]))
            if found["rank"]:
                self._lines_of_rank.setdefault(found["rank"], []).append(line)
                self._has_russian_suits |= found["suit"] in _RUSSIAN_SUITS
            cards.append(_card_in(found))
            at = found.end()
            self._pause()
        return cards

    def confusions(self, faulty_line: int | None) -> Iterator[str]:
        """A note for each T that is among letters of the other alphabet, or on a line at fault."""
        used = self._lines_of_rank.keys()
        russian_letters = len(used & _RUSSIAN_RANKS.keys()) + self._has_russian_suits
        for letter, is_odd, meaning in (
            (_LATIN_TEN, russian_letters, "Latin T is read as the ten. For the ace, write A"),
            (
                _RUSSIAN_ACE,
                used & set("TJQKA") or russian_letters == 1,
                f"Cyrillic {_RUSSIAN_ACE} is read as the ace. For the ten, write 10",
            ),
        ):
            lines = self._lines_of_rank.get(letter, [])
            if faulty_line in lines:
                yield f"Line {faulty_line}: {meaning}."
            elif lines and is_odd:
                yield f"Line {lines[0]}: {meaning}."


def starts_with_a_card(words: Sequence[Word]) -> bool:
    """Whether the first word or two are cards and nothing else."""
    for text in (_capitals(words[:1]), _capitals(words[:2])):
        at = 0
        while found := _card_at(text, at):
            at = found.end()
        if at == len(text):
            return True
    return False


def suit_named(words: Sequence[Word]) -> str | None:
    """The suit that these words name, if they name that alone."""
    return _SUITS.get(_capitals(words).removeprefix(UNKNOWN)) or _SUIT_WORDS.get(phrase(words))


def _capitals(words: Sequence[Word]) -> str:
    return " ".join(word.keyword or word.text for word in words).upper()


def _card_at(text: str, at: int) -> re.Match[str] | None:
    return _RANK_FIRST.match(text, at) or _SUIT_FIRST.match(text, at)


def _card_in(found: re.Match[str]) -> Card:
    if not found["rank"]:
        return UNKNOWN
    return _RANKS.get(found["rank"], found["rank"]) + _SUITS[found["suit"]]


def _not_a_card(word: str) -> str:
    if word.startswith(_ACE_OR_KING):
        return f"'{_ACE_OR_KING}' may be the ace or the king of clubs: write AC or KC."
    mended = word.translate(_LIKELY_MEANT)
    if mended.endswith(_RUSSIAN_KING):
        mended = mended[:-1] + "C"
    if (found := _card_at(mended, 0)) and found.end() == len(mended):
        alphabet = "" if word.isascii() else ", in Latin letters"
        return f"'{inert(word)}' is not a card. Did you mean {_card_in(found)}{alphabet}?"
    return f"'{inert(word)}' is not a card: write a rank and a suit, as in 10H or QS."

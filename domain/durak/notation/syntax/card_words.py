"""Cards as people write them, in Latin or Russian letters."""

import re
from collections.abc import Iterator, Sequence

from durak.model.cards import UNKNOWN, Card, parse_card
from durak.notation.faults import inert, unreadable
from durak.notation.words import Pause, Word

_RUSSIAN_ACE = "\N{CYRILLIC CAPITAL LETTER TE}"
_RUSSIAN_RANKS = {
    "\N{CYRILLIC CAPITAL LETTER VE}": "J",
    "\N{CYRILLIC CAPITAL LETTER DE}": "Q",
    "\N{CYRILLIC CAPITAL LETTER KA}": "K",
    _RUSSIAN_ACE: "A",
}
_HOLLOW_SUITS = str.maketrans("♧♢♡♤", "♣♦♥♠")
_RANK, _SUIT = f"10|[2-9TJQKA{''.join(_RUSSIAN_RANKS)}]", "[CDHS♣♦♥♠]"
_CARD = re.compile(rf" ?(?:\?|(?P<rank>{_RANK}) ?(?P<suit>{_SUIT}))")
_LIKELY_MEANT = str.maketrans(
    {
        "\N{CYRILLIC CAPITAL LETTER A}": "A",
        "\N{CYRILLIC CAPITAL LETTER ES}": "C",
        "\N{CYRILLIC CAPITAL LETTER EN}": "H",
        "\N{CYRILLIC CAPITAL LETTER CHE}": "H",  # the initials of the suits in Russian
        "\N{CYRILLIC CAPITAL LETTER BE}": "D",
        "\N{CYRILLIC CAPITAL LETTER PE}": "S",
        "B": "J",
        "O": "0",
        ".": None,
    }
)


class CardReader:
    """Reads the cards of one text, and remembers how its ranks were spelled."""

    def __init__(self, pause: Pause) -> None:
        self._pause = pause
        self._lines_of_rank: dict[str, list[int]] = {}

    def cards(self, line: int, words: Sequence[Word]) -> list[Card]:
        """The cards that these words name, with `UNKNOWN` for each question mark."""
        written = " ".join(word.keyword or word.text for word in words)
        text, cards, at = written.upper().translate(_HOLLOW_SUITS), [], 0
        while at < len(text):
            found = _CARD.match(text, at)
            if found is None:
                start = text.rfind(" ", 0, at + 1) + 1
                raise unreadable(line, _not_a_card(text[start:].partition(" ")[0]))
            if found["rank"]:
                self._lines_of_rank.setdefault(found["rank"], []).append(line)
            cards.append(_card_in(found))
            at = found.end()
            self._pause()
        return cards

    def confusions(self, faulty_line: int | None) -> Iterator[str]:
        """A note for each T that is among ranks of the other alphabet, or on a line at fault."""
        used = self._lines_of_rank.keys()
        for letter, is_odd, meaning in (
            ("T", used & _RUSSIAN_RANKS.keys(), "Latin T is read as the ten. For the ace, write A"),
            (
                _RUSSIAN_ACE,
                used & set("TJQKA") or len(used & _RUSSIAN_RANKS.keys()) == 1,
                f"Cyrillic {_RUSSIAN_ACE} is read as the ace. For the ten, write 10",
            ),
        ):
            lines = self._lines_of_rank.get(letter, [])
            if faulty_line in lines:
                yield f"Line {faulty_line}: {meaning}."
            elif lines and is_odd:
                yield f"Line {lines[0]}: {meaning}."


def _card_in(found: re.Match[str]) -> Card:
    if not found["rank"]:
        return UNKNOWN
    return parse_card(_RUSSIAN_RANKS.get(found["rank"], found["rank"]) + found["suit"])


def _not_a_card(word: str) -> str:
    mended = word.translate(_LIKELY_MEANT)
    for guess in (mended, mended[1:] + mended[:1]):
        if found := _CARD.fullmatch(guess):
            alphabet = "" if word.isascii() else ", in Latin letters"
            return f"'{inert(word)}' is not a card. Did you mean {_card_in(found)}{alphabet}?"
    return f"'{inert(word)}' is not a card: write a rank and a suit, as in 10H or QS."

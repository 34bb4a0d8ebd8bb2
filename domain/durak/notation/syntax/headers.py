"""The lines of a header: how each key may be spelled, and how to tell one from a move."""

from collections.abc import Sequence
from typing import NamedTuple

from durak.notation.faults import inert, unreadable
from durak.notation.syntax.names import MOST_WORDS_IN_A_NAME, Players
from durak.notation.syntax.verbs import verb_at
from durak.notation.words import (
    COLON,
    Line,
    Word,
    joined,
    phrase,
    spelling_table,
    suggestion,
    without_full_stop,
    without_number,
)

_OTHER_SPELLINGS = {
    "Game": "партия, игра",
    "Rules": "правила",
    "Players": "игроки",
    "Bots": "боты",
    "Round": "раунд, кон",
    "Voided": "пересдачи",
    "Score": "счёт",
    "Left": "ушли",
    "Away": "отошли",
    "Dealer": "сдаёт, сдающий, раздаёт, раздающий",
    "Trump": "козырь",
    "Hand": "рука, карты",
    "Pile": "колода",
    "Lead": "ход, ходит, заход",
    "Table": "стол",
    "Taking": "берёт",
}
DESCRIPTIVE = "Note"  # the key of every line that says nothing about the play
KEYS = spelling_table(
    _OTHER_SPELLINGS
    | {
        DESCRIPTIVE: "notes, comment, title, event, tournament, site, place, date, time, "
        "source, link, url, author, result, "
        "примечание, комментарий, название, событие, турнир, место, дата, время, "
        "источник, ссылка, автор, результат"
    }
)


class Header(NamedTuple):
    key: str
    owner: Sequence[Word]  # of a hand
    value: Line


def header_in(line: Line, players: Players | None) -> Header | None:
    """`None` for a line of moves, which may have a colon after a name."""
    if COLON not in line.words:
        return None
    colon = line.words.index(COLON)
    before, after = line.words[:colon], line.words[colon + 1 :]
    names_a_player = players is not None and players.find(before) is not None
    if names_a_player and verb_at(without_full_stop(after), 0):
        return None
    key = KEYS.get(phrase(before[:1]))
    if key is not None and (len(before) == 1 or key == "Hand"):
        return Header(key, before[1:], Line(line.number, after))
    if names_a_player or (players is not None and _looks_like_moves(line.words, colon)):
        return None
    written = joined(before)
    mend = suggestion(written, _OTHER_SPELLINGS, or_else=map(str.title, KEYS))
    detail = f"'{inert(written)}:' is not a header. {mend} A comment starts with #."
    raise unreadable(line.number, detail)


def only(headers: Sequence[Header], key: str) -> Line | None:
    lines = [header.value for header in headers if header.key == key]
    if len(lines) > 1:
        raise unreadable(lines[1].number, f"Line {lines[0].number} gives {key} already: keep one.")
    return lines[0] if lines else None


def _looks_like_moves(words: Sequence[Word], colon: int) -> bool:
    """A number starts it, or a verb stands where one could follow a name."""
    words, places = without_full_stop(words), range(1, min(colon, MOST_WORDS_IN_A_NAME) + 2)
    return without_number(words) != words or any(verb_at(words, at) for at in places)

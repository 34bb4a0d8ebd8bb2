"""Players' names: finding a seat by one, and spelling any name so that it can be found."""

import json
import re
from collections.abc import Sequence

from durak.model.options import OPTION_SPECS
from durak.notation.faults import inert, unreadable
from durak.notation.words import Line, Word, folded, joined, split_at_commas, suggestion

MAX_NAME_CHARACTERS = 100
MOST_WORDS_IN_A_NAME = 50
_LONGEST_SPELLING = 80
_PLAIN = re.compile(r"[\w'.()-]+( [\w'.()-]+)*")


class Players:
    def __init__(self, line: Line) -> None:
        written, seats = split_at_commas(line.words), OPTION_SPECS["players"]
        if not seats.accepts(len(written)):
            detail = f"Name {seats.describe_values()} players, with commas: Players: North, South."
            raise unreadable(line.number, detail)
        self.names = tuple(_encodable(joined(name)) for name in written)
        self.keys = keys = [_key(name) for name in written]
        for name, key in zip(self.names, keys, strict=True):
            if not key or len(name) > MAX_NAME_CHARACTERS:
                detail = f"Give each player a name of 1 to {MAX_NAME_CHARACTERS} characters."
                raise unreadable(line.number, detail)
            if keys.count(key) > 1:
                detail = f"Two players are called {inert(name)}: give each a name of their own."
                raise unreadable(line.number, detail)
        # A full stop that ends a line may or may not be part of the name before it.
        self._seats = {
            (key.removesuffix(".") if key.endswith(".") else f"{key}."): seat
            for seat, key in enumerate(keys)
        } | {key: seat for seat, key in enumerate(keys)}
        self._longest_key = max(map(len, self._seats))

    def find(self, words: Sequence[Word]) -> int | None:
        if sum(len(word.folded) for word in words) > self._longest_key:
            return None
        return self._seats.get(_key(words))

    def seat(self, line: int, words: Sequence[Word]) -> int:
        seat = self.find(words)
        if seat is None:
            name = joined(words)
            problem = f"'{inert(name)}' is not a player." if name else "A name is missing."
            raise unreadable(line, f"{problem} {suggestion(name, map(inert, self.names))}")
        return seat


def spellings(names: Sequence[str]) -> list[str]:
    """Each name as it is written. One that is blank, long or another's gains its seat's number."""
    taken, spelled = {""}, []
    for seat, name in enumerate(map(_encodable, names)):
        if len(_spelled(name)) > _LONGEST_SPELLING:
            name = f"{name[:6]}... ({seat})"
        while folded(name) in taken:
            name = f"{name} ({seat})" if folded(name) else f"Seat {seat}"
        taken.add(folded(name))
        spelled.append(_spelled(name))
    return spelled


def _key(name: Sequence[Word]) -> str:
    return _encodable("".join(word.folded for word in name))


def _encodable(name: str) -> str:
    """An escape in quotes can give half a surrogate pair, which no output could encode."""
    return name.encode(errors="replace").decode()


def _spelled(name: str) -> str:
    if _PLAIN.fullmatch(name):
        return name
    escaped = (c if c.isprintable() and c not in '"\\' else json.dumps(c)[1:-1] for c in name)
    return f'"{"".join(escaped)}"'.replace("\x7f", "\\u007f")

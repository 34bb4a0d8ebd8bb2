"""Showing other people's text in a terminal."""

import unicodedata
from collections.abc import Mapping

_JOINER = "\u200d"  # holds emoji sequences together and moves nothing
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and a symbol that leave no ink


def shown_name(name: str) -> str:
    """A player's name, which may be any text, in a form that can be seen and moves nothing."""
    is_blank = all(
        char in _FILLERS or unicodedata.category(char).startswith(("Z", "M", "Cc", "Cf"))
        for char in name
    )
    return "(blank name)" if is_blank else printable(name)


def told_apart(names: Mapping[int, str]) -> dict[int, str]:
    """The shown name of each seat. If any two look the same, they gain their seats' numbers."""
    shown = {seat: shown_name(name) for seat, name in names.items()}
    for _ in names:  # a name that has gained its number may now look like a third
        looks = {seat: _look(name) for seat, name in shown.items()}
        for seat, look in looks.items():
            if [*looks.values()].count(look) > 1:
                shown[seat] += f" (seat {seat})"
    return shown


def _look(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def printable(text: object) -> str:
    """The text with each control or direction character written as an escape."""
    return "".join(
        ascii(char)[1:-1]
        if char != _JOINER and unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else char
        for char in str(text)
    )

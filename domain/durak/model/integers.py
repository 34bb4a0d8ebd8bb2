"""Whole numbers as callers give them: NumPy's are no `int`, and must not reach an event."""

from operator import index
from typing import SupportsIndex

from durak.errors import InvalidInput


def plain_int(value: object, meaning: str) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise InvalidInput(f"{value!a:.40} is not {meaning}.")
    return index(value)

"""Asking the person at the keyboard."""

import select
import sys
from collections.abc import Callable

from durak_api.util.printable import printable


def ask(prompt: str) -> str:
    return input(printable(prompt)).strip().lower()


def ask_until(prompt: str, has_news: Callable[[], bool], look_seconds: float) -> str | None:
    """`None` if news comes before an answer. Where input cannot be polled, it just asks."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        return ask(prompt)
    print(printable(prompt), end="", flush=True)
    while not select.select([sys.stdin], [], [], look_seconds)[0]:
        if has_news():
            print()
            return None
    return ask("")

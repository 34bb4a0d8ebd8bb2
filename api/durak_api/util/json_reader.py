"""Strict JSON from text that comes in pieces, in memory that does not grow with one long list.

The `json` module does the parsing. ijson would not do: it reads some text that is not JSON, and
alters some that is, so this verifier would pass records that the page's verifier refuses.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from durak_api.util.spool import Spool
from durak_api.util.strict_json import BadJson, repeated_key, syntax_error, truncated, value_at

MAX_VALUE_CHARACTERS = 4 * 2**20
_LONGEST_TOKEN = 16  # of those that look wrong or whole when cut, such as `1.5e+1` or `\u00e9`
_NOT_SPACE = re.compile(r"[^ \t\n\r]")


class TooLarge(BadJson):
    def __init__(self) -> None:
        super().__init__(f"one value has more than {MAX_VALUE_CHARACTERS / 2**20:g} Mi characters")


class JsonReader:
    """Walks the outermost object and its long list. The `json` module reads each value in them."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self._text, self._at = "", 0
        self._dropped = 0  # characters before `_text`
        self._lines_dropped, self._line_start = 0, 0

    def is_blank(self) -> bool:
        """Whether only white space of any kind is left."""
        while (char := self._peek()).isspace():
            self._at += 1
        return not char

    def document(self, long_list: str) -> Any:
        """The whole text's value. If it is an object, its list `long_list` comes as a `Spool`."""
        value = self._object(long_list) if self._peek() == "{" else self._value(depth=0)[0]
        if not self.is_blank():
            self._fail("Extra data", self._at)
        return value

    def _object(self, long_list: str) -> dict[str, Any]:
        members: dict[str, Any] = {}
        kept = 0
        for _ in self._items("}"):
            if self._peek() != '"':
                self._fail("Expecting property name enclosed in double quotes", self._at)
            key, key_size = self._value(depth=1)
            if key in members:
                raise repeated_key(key)
            self._expect(":")
            if key == long_list and self._peek() == "[":
                members[key] = spool = Spool[Any]()
                for _ in self._items("]"):
                    spool.append(*self._value(depth=2))
            else:
                members[key], size = self._value(depth=1)
                kept += key_size + size
                if kept > MAX_VALUE_CHARACTERS:
                    raise TooLarge
        return members

    def _items(self, closing: str) -> Iterator[None]:
        """Yields at each item of the object or list that opens here, for the caller to read."""
        self._at += 1
        if self._peek() != closing:
            yield
            while self._peek() != closing:
                self._expect(",")
                yield
        self._at += 1

    def _expect(self, delimiter: str) -> None:
        if self._peek() != delimiter:
            self._fail(f"Expecting '{delimiter}' delimiter", self._at)
        self._at += 1

    def _value(self, depth: int) -> tuple[Any, int]:
        """The next value and its length. One that the text in hand may have cut is read again."""
        self._peek()
        while True:
            try:
                value, end = value_at(self._text, self._at, depth)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated")
                if self._read_on_if_near(len(self._text) if is_open else error.pos):
                    continue
                if is_open:
                    raise truncated() from None
                self._fail(error.msg, error.pos)
            if not self._read_on_if_near(end):
                size, self._at = end - self._at, end
                return value, size

    def _read_on_if_near(self, position: int) -> bool:
        if position - self._at > MAX_VALUE_CHARACTERS:
            raise TooLarge
        return position + _LONGEST_TOKEN > len(self._text) and self._read_on()

    def _peek(self) -> str:
        """The next character but white space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def _read_on(self) -> bool:
        """Drop what has been read, and at least double the rest. At the end, change nothing."""
        more, wanted = [], len(self._text) - self._at
        for piece in self._pieces:
            more.append(piece)
            wanted -= len(piece)
            if wanted < 0:
                break
        if not more:
            return False
        self._lines_dropped, self._line_start = self._line_at(self._at)
        self._dropped += self._at
        self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return True

    def _line_at(self, position: int) -> tuple[int, int]:
        """How many lines end before a position, and where in the whole text its own starts."""
        start = self._text.rfind("\n", 0, position) + 1
        lines = self._lines_dropped + self._text.count("\n", 0, position)
        return lines, self._dropped + start if start else self._line_start

    def _fail(self, message: str, position: int) -> NoReturn:
        lines, start = self._line_at(position)
        error = syntax_error(message, lines + 1, self._dropped + position - start + 1)
        self._at = position
        raise (truncated() if self.is_blank() else error) from None

"""The JSON values in a file as people save it: one document, or JSON Lines, in any Unicode.

The file may be gzip.
"""

import io
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from durak.text import encoding_of
from durak_api.audit.reading.decompression import decompressed
from durak_api.audit.report import UnreadableRecord
from durak_api.util.json_reader import JsonReader, TooLarge
from durak_api.util.spool import Spool
from durak_api.util.strict_json import BadJson

Documents: TypeAlias = Generator[Any, None, None]

PIECE_CHARACTERS = 64 * 1024
_MOST_SKIPPED = 2**29  # characters after a line's fault: /dev/zero has no next line


class EmptyFile(UnreadableRecord):
    """It is no record, but it is the whole export of a store with no games."""


def only_document(found: Documents) -> Any:
    with closing(found):  # while its file is still open
        first = next(found)
        if isinstance(first, UnreadableRecord):
            raise first
        for _ in found:
            raise UnreadableRecord("This holds several records, and one is needed.")
    return first


def documents_in(path: Path, long_list: str = "events") -> Documents:
    try:
        with path.open("rb") as file:
            yield from documents(file, long_list)
    except OSError as error:
        raise UnreadableRecord(f"Cannot read {path}: {error.strerror}.") from None


def documents(file: Any, long_list: str = "events") -> Documents:
    """Each value in a binary file. An object's `long_list` comes as a `Spool`.

    A bad line of JSON Lines comes as an `UnreadableRecord`, so that the rest can still be read.
    """
    buffered = io.BufferedReader(file)
    try:
        content = decompressed(buffered)
        text = io.TextIOWrapper(content, encoding_of(content.peek(4)[:4]))
        try:
            yield from _values(text, long_list)
        finally:
            text.detach()
    except UnicodeError:
        raise UnreadableRecord("This is not text in UTF-8 or UTF-16, or it is cut off.") from None
    finally:
        buffered.detach()  # the file stays its opener's to close


def _values(text: IO[str], long_list: str) -> Iterator[Any]:
    lines = _Lines(text, long_list)
    try:
        value = next(lines)
    except StopIteration:
        raise EmptyFile("This is not valid JSON: it is empty.") from None
    if isinstance(value, UnreadableRecord):
        # Either the start of one document, or a bad first line with whole records after it.
        following = next(lines, None)
        if not (isinstance(following, dict) and "format" in following):
            yield _parsed(JsonReader(lines.from_the_start()), long_list)
            return
        yield value
        value = following
    lines.forget_the_start()
    yield value
    yield from lines


class _Lines:
    """The value of each line that is not blank. A pipe cannot rewind, so the start is kept."""

    def __init__(self, text: IO[str], long_list: str) -> None:
        self._text, self._long_list = text, long_list
        self._start: Spool[str] | None = Spool()
        self._number, self._in_line = 0, False

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        while True:
            self._skip_rest_of_line()
            first = self._piece()
            if not first:
                raise StopIteration
            self._number += 1
            # Files joined end to end keep their byte-order marks.
            pieces = chain([first.removeprefix("\ufeff")], self._rest_of_line())
            reader = JsonReader(pieces)
            if not reader.is_blank():
                try:
                    return _parsed(reader, self._long_list)
                except UnreadableRecord as error:
                    return UnreadableRecord(f"Line {self._number}: {error}")

    def from_the_start(self) -> Iterable[str]:
        return chain(self._start or (), iter(partial(self._text.read, PIECE_CHARACTERS), ""))

    def forget_the_start(self) -> None:
        self._start = None

    def _piece(self) -> str:
        piece = self._text.readline(PIECE_CHARACTERS)
        self._in_line = bool(piece) and not piece.endswith("\n")
        if self._start is not None:
            self._start.append(piece, len(piece))
        return piece

    def _rest_of_line(self) -> Iterator[str]:
        while self._in_line:
            yield self._piece()

    def _skip_rest_of_line(self) -> None:
        """What follows a fault is not kept: reading from the start would stop there too."""
        skipped = 0
        while self._in_line and skipped < _MOST_SKIPPED:
            piece = self._text.readline(PIECE_CHARACTERS)
            self._in_line = bool(piece) and not piece.endswith("\n")
            skipped += len(piece)
        if self._in_line:
            raise UnreadableRecord(f"Line {self._number} is not valid JSON, and does not end.")


def _parsed(reader: JsonReader, long_list: str) -> Any:
    try:
        return reader.document(long_list)
    except TooLarge as error:
        raise UnreadableRecord(f"This is no record: {error}.") from None
    except BadJson as error:
        raise UnreadableRecord(f"This is not valid JSON: {error}.") from None

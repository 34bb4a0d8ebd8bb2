"""Getting records and written games from where a user points: a file, standard input or a URL."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import httpx

from durak.errors import InvalidInput
from durak.notation.syntax.headers import KEYS
from durak.notation.words import MAX_BYTES
from durak.text import decode_text
from durak_api.audit.reading.documents import Documents, documents, documents_in, only_document
from durak_api.audit.report import UnreadableRecord
from durak_api.client.http_client import checked_url, http_client, who_answered
from durak_api.util.urls import shown_url

_HIDDEN = " If the game is hidden, one of its players must download the record."
_GAME_LINK = re.compile(
    r"(?P<server>https?://[^#?]+?)/?(?:/v1/games/|#/[a-z]+/)(?P<game>[0-9a-f]{32})(?:[/?].*)?"
)
# A scheme, or a password with the scheme forgotten, which must not be quoted as a file's name.
_MEANT_AS_URL = re.compile(r"\s*[a-z][a-z0-9+.-]+://|[\w.-]{2,}:[^/\\]+@", re.IGNORECASE)
_TELLING_KEYS = [word for word, key in KEYS.items() if key in ("Rules", "Players", "Trump")]
_HEADER = re.compile(rf"\b({'|'.join(_TELLING_KEYS)})\s*:", re.IGNORECASE)
_ENOUGH_TO_TELL = 64 * 1024


def game_link(url: str) -> tuple[str, str] | None:
    """The server and the game's id, from an API URL or a link to the web page."""
    match = _GAME_LINK.fullmatch(url.strip())
    return (match["server"], match["game"]) if match else None


def records_at(source: str) -> Documents:
    if source == "-":
        return documents(sys.stdin.buffer)
    if _MEANT_AS_URL.match(source):
        return _downloaded(source)
    return documents_in(Path(source))


def shown_source(source: str) -> str:
    """Its name in a report. A URL may hold a password."""
    return shown_url(source) if _MEANT_AS_URL.match(source) else source


def text_at(source: str) -> bytes:
    """A written game: no more of it than shows that it is too large."""
    with _opened(source) as chunks:
        return _first_bytes(chunks, MAX_BYTES + 1)


def record_or_text_at(source: str) -> Any:
    """One record or, as bytes, a written game."""
    if game_link(source) is not None and "format=notation" not in source:
        return only_document(records_at(source))
    with _opened(source) as chunks:
        start = _first_bytes(chunks, _ENOUGH_TO_TELL)
        if is_notation(start):
            return start + _first_bytes(chunks, MAX_BYTES + 1 - len(start))
        return only_document(documents(_Body(chain([start], chunks))))


def is_notation(start: bytes) -> bool:
    text = decode_text(start[:_ENOUGH_TO_TELL], errors="replace")
    return not text.lstrip().startswith(("{", "[")) and _HEADER.search(text) is not None


def _first_bytes(chunks: Iterator[bytes], enough: int) -> bytes:
    found = bytearray()
    while len(found) < enough and (chunk := next(chunks, b"")):
        found += chunk
    return bytes(found)


@contextmanager
def _opened(source: str) -> Iterator[Iterator[bytes]]:
    if source == "-":
        yield _chunks_of(sys.stdin.buffer)
    elif _MEANT_AS_URL.match(source):
        with _fetched(source) as body:
            yield _chunks_of(body)
    else:
        try:
            with Path(source).open("rb") as file:
                yield _chunks_of(file)
        except OSError as error:
            raise UnreadableRecord(f"Cannot read {Path(source)}: {error.strerror}.") from None


def _chunks_of(file: IO[bytes] | io.RawIOBase) -> Iterator[bytes]:
    while chunk := file.read(io.DEFAULT_BUFFER_SIZE):
        yield chunk


def _downloaded(address: str) -> Documents:
    link = game_link(address)
    if link is not None:
        address = f"{link[0]}/v1/games/{link[1]}/record"
    with _fetched(address) as body:
        for found in documents(body):
            if link is not None and isinstance(found, dict) and found.get("game") != link[1]:
                other = "answered with something other than that game."
                raise UnreadableRecord(f"{shown_url(address)} {other}")
            yield found


@contextmanager
def _fetched(address: str) -> Iterator[io.RawIOBase]:
    try:
        url = checked_url(address)
        target = url.copy_with(userinfo=b"")
        with (
            http_client(url) as http,
            http.stream("GET", target, timeout=30, follow_redirects=True) as reply,
        ):
            if reply.status_code != 200:
                status = f"{reply.status_code} {reply.reason_phrase}"
                why = _HIDDEN if reply.status_code == 410 else ""
                raise UnreadableRecord(f"{who_answered(reply, address)} answered {status}.{why}")
            yield _Body(reply.iter_bytes(io.DEFAULT_BUFFER_SIZE))
    except InvalidInput as error:
        raise UnreadableRecord(str(error)) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise UnreadableRecord(f"Cannot fetch {shown_url(address)}: {error}") from None


class _Body(io.RawIOBase):
    """Chunks as a file, read as they arrive."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._chunk.readinto(buffer):
            return count
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)

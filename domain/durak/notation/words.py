"""From a file as people save it to lines of words."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from durak.notation.faults import inert, unreadable
from durak.text import decode_text

MAX_BYTES = 4 * 1024 * 1024
MAX_LINE_CHARACTERS = 20_000
MAX_WORD_CHARACTERS = 1200  # normalising a word can take the square of its length
Pause = Callable[[], None]  # is called after each small step of the work

_LINE_END = re.compile("\r\n|\r|\n")
_WORD = re.compile(r'(?P<quoted>"(?:[^"\\]|\\.)*")|[#",;:]|[^\s#",;:]+')
_LINE_NUMBER = re.compile(r"[0-9]{1,4}(?:[.)]+|$)")
_RULED_LINE = re.compile(r"\s*[-=*_—]{3,}\s*")
# Byte-order marks, zero-width and direction marks, emoji selectors, and DOS's end of file.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\ufe0e\ufe0f\x1a"))


class Word(NamedTuple):
    text: str
    folded: str
    quoted: bool = False

    @property
    def keyword(self) -> str:
        """What it means to the notation. A word in quotes is only ever a name."""
        return "" if self.quoted else self.folded


COLON = Word(":", ":")


class Line(NamedTuple):
    number: int
    words: Sequence[Word]


def lines_of(source: str | bytes, pause: Pause) -> Iterator[Line]:
    """The lines that hold more than a comment or dashes. Limits are checked before any is read."""
    size = len(source if isinstance(source, bytes) else source.encode(errors="replace"))
    if size > MAX_BYTES:
        raise unreadable(1, f"This is larger than {MAX_BYTES // 2**20} MiB, the most for one text.")
    texts = _LINE_END.split(_decoded(source) if isinstance(source, bytes) else source)
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_LINE_CHARACTERS:
            detail = f"This line has over {MAX_LINE_CHARACTERS:,} characters: write a bout a line."
            raise unreadable(number, detail)
    for number, text in enumerate(texts, 1):
        pause()
        if not text or _RULED_LINE.fullmatch(text):
            continue
        if split_at_commas(words := list(_words(number, text, pause))):
            yield Line(number, words)


def split_at(words: Iterable[Word], separators: Sequence[str]) -> list[list[Word]]:
    parts: list[list[Word]] = [[]]
    for word in words:
        if word.keyword in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def split_at_commas(words: Iterable[Word]) -> list[list[Word]]:
    return [part for part in split_at(words, (",", ";")) if part]


def without_full_stop(words: Sequence[Word]) -> Sequence[Word]:
    if not words or not words[-1].keyword.endswith("."):
        return words
    text = words[-1].text.rstrip(".")
    return [*words[:-1], Word(text, folded(text))] if text else words[:-1]


def without_number(words: Sequence[Word]) -> Sequence[Word]:
    """Drops `1.`, `1)`, `1:`, `1` or `Bout 1:` from the start of a line."""
    numbered = words[1:] if phrase(words[:1]) == "bout" else words
    found = _LINE_NUMBER.match(numbered[0].text) if numbered and not numbered[0].quoted else None
    if found is None:
        return words
    if rest := numbered[0].text[found.end() :]:
        return [Word(rest, folded(rest)), *numbered[1:]]
    return numbered[2:] if COLON in numbered[1:2] else numbered[1:]


def joined(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def folded(text: str) -> str:
    """The same for texts that differ only in case, spacing or Unicode's ways to write a letter."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_INVISIBLE))
    return "".join(text.casefold().split())


def spelling_table(spellings: Mapping[str, str]) -> dict[str, str]:
    """What each `phrase` means, from each meaning's other spellings with commas between them."""
    return {
        _plain(spelling.casefold()): meaning
        for meaning, others in spellings.items()
        for spelling in filter(None, [meaning, *others.split(", ")])
    }


def phrase(words: Iterable[Word]) -> str:
    """The words as a `spelling_table` has them."""
    return _plain(" ".join(word.keyword for word in words))


def suggestion(word: str, known: Iterable[str], or_else: Iterable[str] = ()) -> str:
    """How to mend a word that is none of these. The rarer ones, `or_else`, are never listed."""
    usual = list(known)
    by_folded = {folded(each): each for each in (*or_else, *usual)}
    for among in ([*map(folded, usual)], [*by_folded]):
        if close := get_close_matches(folded(word[:100])[:100].replace("ё", "е"), among, n=1):
            return f"Did you mean {by_folded[close[0]]}?"
    return f"Use one of: {', '.join(usual)}."


def _plain(text: str) -> str:
    return text.replace("ё", "е").replace("_", " ").replace("-", " ")


def _decoded(raw: bytes) -> str:
    try:
        return decode_text(raw)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = len(_LINE_END.split(before))
        raise unreadable(line, "This is not Unicode text: save the file as UTF-8.") from None


def _words(number: int, text: str, pause: Pause) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        pause()
        if found["quoted"]:
            yield _word(number, _unquoted(number, found[0]), quoted=True)
        elif found[0] == "#":
            return
        elif found[0] == '"':
            raise unreadable(number, 'A quotation mark is not closed: end the name with ".')
        elif visible := found[0].translate(_INVISIBLE):
            yield _word(number, visible, quoted=False)


def _word(number: int, text: str, quoted: bool) -> Word:
    if len(text) > MAX_WORD_CHARACTERS:
        detail = f"'{inert(text)}' has over {MAX_WORD_CHARACTERS:,} characters, so it is no word."
        raise unreadable(number, f"{detail} A comment starts with #.")
    return Word(text, folded(text), quoted)


def _unquoted(number: int, quoted: str) -> str:
    try:
        return str(json.loads(quoted, strict=False))
    except ValueError:
        raise unreadable(number, "Inside quotation marks, write a backslash as \\\\.") from None

"""The rules' sentences in other languages, from the gettext catalogues in `locale`."""

from functools import cache
from pathlib import Path

import polib
from flask import Request, Response
from werkzeug.http import parse_accept_header

LOCALE = Path(__file__).with_name("locale")
SOURCE_LANGUAGE = "en"
_LONGEST_HEADER = 1000  # characters that are read: a hundred languages, the most wanted first
LANGUAGES = (SOURCE_LANGUAGE, *sorted(path.stem for path in LOCALE.glob("*.po")))


def language_of(request: Request) -> str:
    """`?lang=` wins over `Accept-Language`, where a regional form such as `ru-RU` will do."""
    chosen = request.args.get("lang")
    if chosen in LANGUAGES:
        return chosen
    header = request.headers.get("Accept-Language", "")[:_LONGEST_HEADER]
    for tag, quality in sorted(parse_accept_header(header), key=lambda accepted: -accepted[1]):
        language = tag.replace("_", "-").partition("-")[0].lower()
        if quality and language in LANGUAGES:
            return language
    return SOURCE_LANGUAGE


def translated(rule_id: str, sentence: str, language: str) -> str:
    """A sentence that has no translation, such as a rule pack's, stays as it is."""
    if language == SOURCE_LANGUAGE:
        return sentence
    return _catalogue(language).get((rule_id, sentence), sentence)


def in_language(reply: Response, language: str) -> Response:
    reply.headers["Content-Language"] = language
    reply.vary.add("Accept-Language")
    return reply


@cache
def _catalogue(language: str) -> dict[tuple[str | None, str], str]:
    entries = polib.pofile(str(LOCALE / f"{language}.po")).translated_entries()
    return {(entry.msgctxt, entry.msgid): entry.msgstr for entry in entries}

"""The rules and the page in other languages, from the gettext catalogues in `locale`."""

import json
from functools import cache
from pathlib import Path

import polib
from flask import Request, Response
from werkzeug.http import parse_accept_header

LOCALE = Path(__file__).with_name("locale")
SOURCE_LANGUAGE = "en"
_LONGEST_HEADER = 1000  # characters that are read: a hundred languages, the most wanted first
TRANSLATIONS = sorted(path.stem for path in LOCALE.glob("*.po"))
LANGUAGES = (SOURCE_LANGUAGE, *TRANSLATIONS)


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
    return _rule_sentences(language).get((rule_id, sentence), sentence)


def in_language(reply: Response, language: str) -> Response:
    reply.headers["Content-Language"] = language
    reply.vary.add("Accept-Language")
    return reply


@cache
def page_catalogue(language: str) -> str:
    """The module that `web/i18n/translate.js` imports. A count has a list of its plural forms."""
    words = {
        entry.msgid: entry.msgstr or list(entry.msgstr_plural.values())
        for entry in _entries(language)
        if entry.msgctxt is None
    }
    return f"export default {json.dumps(words, ensure_ascii=False)};\n"


@cache
def _rule_sentences(language: str) -> dict[tuple[str | None, str], str]:
    return {(entry.msgctxt, entry.msgid): entry.msgstr for entry in _entries(language)}


@cache
def _entries(language: str) -> list[polib.POEntry]:
    """A rule's sentence has the rule's id as its context. The page's sentences have none."""
    return polib.pofile(str(LOCALE / f"{language}.po")).translated_entries()

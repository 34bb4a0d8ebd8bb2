"""Keeps each gettext catalogue in step with the English of the rules and of the page.

A rule's sentence has the rule's id as its context. The page's sentences have none.
"""

import json
import re
from collections.abc import Iterator

import polib

from durak.rules import CATALOGUE
from durak.rules.chapters import house_rules
from durak_api.http.languages import LOCALE
from durak_api.http.pages import WEB

_TEXT = r'("(?:[^"\\]|\\.)*")'
_UNITS = ("day", "hour", "minute", "second")  # counted by a name that is not spelt at the call


def catalogue_text(language: str) -> str:
    """A new sentence gets an empty entry, and one that is no longer used loses its entry."""
    old = polib.pofile(str(LOCALE / f"{language}.po"))
    new = polib.POFile(wrapwidth=100)
    new.header, new.metadata = old.header, old.metadata
    new.extend([*_rule_entries(old), *_page_entries(old)])
    return str(new)


def page_sentences() -> set[str]:
    """What the page's scripts give to `t` and `tn`."""
    return _texts_matching(rf"\btn?\(\s*{_TEXT}")


def page_counts() -> set[str]:
    """What they give to `counted`, as that function looks it up."""
    nouns = _texts_matching(rf"\bcounted\((?:[^\"()]|\([^\"()]*\))*{_TEXT}\)")
    return {f"{{count}} {noun}" for noun in (*nouns, *_UNITS)}


def _texts_matching(call: str) -> set[str]:
    source = "".join(path.read_text("utf-8") for path in WEB.rglob("*.js"))
    return {json.loads(literal) for literal in re.findall(call, source)}


def _rule_entries(old: polib.POFile) -> Iterator[polib.POEntry]:
    """A reworded rule keeps its old translation, marked fuzzy."""
    rules = (*CATALOGUE.every_wording, *house_rules.chapter.rules)
    for rule_id, sentence in dict.fromkeys((rule.id, rule.sentence) for rule in rules):
        known = [entry for entry in old if entry.msgctxt == rule_id]
        entry = polib.POEntry(msgctxt=rule_id, msgid=sentence)
        if same := [each for each in known if each.msgid == sentence]:
            entry.msgstr, entry.flags = same[0].msgstr, same[0].flags
        elif known:
            entry.msgstr, entry.flags = known[-1].msgstr, ["fuzzy"]
        yield entry


def _page_entries(old: polib.POFile) -> Iterator[polib.POEntry]:
    known = {entry.msgid: entry for entry in old if entry.msgctxt is None}
    for sentence in sorted(page_sentences()):
        yield known.get(sentence, polib.POEntry(msgid=sentence))
    forms = int(re.findall(r"nplurals=(\d+)", old.metadata["Plural-Forms"])[0])
    for count in sorted(page_counts()):
        empty = dict.fromkeys(range(forms), "")
        new = polib.POEntry(msgid=count, msgid_plural=f"{count}s", msgstr_plural=empty)
        yield known.get(count, new)

"""What a client is shown: no rules newer than it asks for, and sentences in its language."""

import re

import polib
import pytest

from durak.rules import CATALOGUE
from durak_api.http.languages import LOCALE
from tests.support.api import KNOWN_DEAL, on_one_store, problem

NEW_CHOICES = [
    {"preset": "classic"},
    {"preset": "classic", "order": "in_turn", "opening_limit": "none", "leaving": "ends_game"},
    {"order": "open"},
    {"opening_limit": "first_bout"},
    {"throw_in_by": "leader"},
    {"transfer": True, "transfer_by_showing": True},
    {"next_leader": "lowest_trump"},
    {"leaving": "plays_on"},
    {"deck_size": 32},
]
RUSSIAN = "Играть можно только своими картами."
MALAY = "Pemain hanya memainkan kad dari tangannya sendiri."
ENGLISH = "A player plays only cards from their own hand."


def test_an_old_clients_lobby_shows_no_table_that_it_cannot_play(api):
    old = api.create(rules={"order": "in_turn", "packs": []}, visibility="public")
    new = [api.create(rules=rules, visibility="public") for rules in NEW_CHOICES]

    def listed(**query):
        return {game["id"] for game in api.get("/v1/games", params=query).json()["games"]}

    assert listed() == listed(revision=1) == listed(status="waiting") == {old.id}
    assert listed(revision=2) == listed(revision=999) == {table.id for table in (old, *new)}
    assert listed(preset="classic") == {new[0].id, new[1].id}
    assert old.read("/record")["format"] == "durak-record/1"
    assert {table.read("/record")["format"] for table in new} == {"durak-record/2"}


@on_one_store
def test_presets_and_rules_are_listed_for_the_revision_asked_for(api):
    first, second = (api.get("/v1/presets", params=query).json() for query in ({}, {"revision": 2}))
    assert [preset["name"] for preset in first["presets"]] == ["basic", "podkidnoy", "perevodnoy"]
    assert second["presets"][-1]["name"] == "classic"
    old, new = ({o["name"]: o["values"] for o in each["options"]} for each in (first, second))
    assert new.keys() - old.keys() == {
        *("order", "opening_limit", "throw_in_by"),
        *("transfer_by_showing", "next_leader", "leaving"),
    }
    assert (old["deck_size"]["enum"], new["deck_size"]["enum"]) == ([24, 36, 52], [24, 32, 36, 52])

    def ids(query):
        return {rule["id"] for rule in api.get(f"/v1/rules?{query}").json()["rules"]}

    assert ids("") < ids("revision=2") < ids("revision=3") == set(CATALOGUE)
    assert "only-leader-leads" in ids("preset=classic") - ids("")
    assert api.get("/v1/rules/only-leader-leads").json()["examples"]


@pytest.mark.parametrize(
    ("query", "header", "language", "sentence"),
    [
        ("", None, "en", ENGLISH),
        ("", "ru-RU,ru;q=0.9,en;q=0.8", "ru", RUSSIAN),
        ("", "de, en;q=0.2, MS-my;q=0.5", "ms", MALAY),
        ("", "en-GB, ru;q=0.9", "en", ENGLISH),
        ("", "ru;q=0, de", "en", ENGLISH),
        ("", ";;;=", "en", ENGLISH),
        ("?lang=ms", "ru", "ms", MALAY),
    ],
)
@on_one_store
def test_sentences_come_in_the_language_asked_for(api, query, header, language, sentence):
    table = api.table(deals=KNOWN_DEAL)
    headers = table.auth(0) | ({"Accept-Language": header} if header else {})
    move = {"type": "attack", "card": "7C"}
    refusal = api.post(f"{table.url}/actions{query}", json=move, headers=headers)
    rule, rules, page = (
        api.get(path + query, headers=headers)
        for path in ("/v1/rules/card-must-be-held", "/v1/rules", "/rules")
    )
    body = problem(refusal, 409, "rule_violation")
    assert (body["rule"], body["sentence"]) == ("card-must-be-held", sentence)
    assert rule.json()["sentence"] == sentence and rule.json() in rules.json()["rules"]
    assert f'<p lang="{language}">{sentence}' in page.text
    for reply in (refusal, rule, rules, page):
        assert (reply.headers["Content-Language"], reply.headers["Vary"]) == (
            language,
            "Accept-Language",
        )


def test_a_repeated_refusal_comes_in_the_language_of_the_repeat(api):
    table = api.table(deals=KNOWN_DEAL)
    assert table.post(0, "attack 7C", key="k").json()["sentence"] == ENGLISH
    api.headers["Accept-Language"] = "ru"
    assert table.post(0, "attack 7C", key="k").json()["sentence"] == RUSSIAN
    problem(api.get("/v1/rules?lang=de"), 422, "invalid_field")


@pytest.mark.parametrize("language", ["ru", "ms"])
def test_every_sentence_has_a_translation(language):
    entries = polib.pofile(str(LOCALE / f"{language}.po")).translated_entries()
    translations = {(entry.msgctxt, entry.msgid): entry.msgstr for entry in entries}
    for rule in CATALOGUE.every_wording:
        translation = translations[rule.id, rule.sentence]
        assert translation != rule.sentence and not re.search("[`_]", translation)
        assert re.findall("[0-9]+", translation) == re.findall("[0-9]+", rule.sentence)

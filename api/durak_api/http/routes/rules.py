"""The rule catalogue and the presets."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from flask import Response

from durak.bots import BOTS
from durak.engine.catalogue_json import rule_json
from durak.engine.referee import book_of
from durak.model.options import (
    OPTION_SPECS,
    PACKS_SINCE_REVISION,
    PRESETS,
    SELF_RUNNING_SINCE_REVISION,
    OptionSpec,
    recorded_options,
)
from durak.rules import CATALOGUE, new_games_revision, rulebook
from durak.rules.packs import Pack, listed_rules
from durak.rules.rule import Rule
from durak_api.http.languages import in_language, language_of, translated
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import catalogue, requests
from durak_api.service.problems import Problem

route = Routes("Rules")
_in_english = lru_cache(maxsize=2048)(rule_json)
_JSON_TYPES = {bool: "boolean", int: "integer", str: "string"}


def _described(rules: Iterable[Rule[Any]], revision: int, language: str) -> list[dict[str, Any]]:
    return [
        _in_english(rule, revision) | {"sentence": translated(rule.id, rule.sentence, language)}
        for rule in rules
    ]


def _packs_up_to(call: Call, revision: int) -> list[Pack]:
    return [pack for pack in call.service.packs if pack.since_revision <= revision]


def _pack_rules(call: Call, revision: int) -> dict[str, Rule[Any]]:
    return {rule.id: rule for rule in listed_rules(_packs_up_to(call, revision))}


@route(
    "GET",
    "/v1/rules",
    returns=catalogue.RuleList,
    query=requests.RulesQuery,
    problems=("game_not_found", "game_hidden", "game_damaged", "not_applicable", "rule_pack_fault"),
    gives_way=True,
)
def list_rules(call: Call) -> Response:
    """Read the whole catalogue, or exactly the rules in force in one game or preset.

    `options` is the rule set that the list was chosen for, and null for the whole catalogue. From
    revision 2, the whole catalogue includes this server's rule packs.
    """
    query, language = call.query, language_of(call.request)
    if "game" in query and "preset" in query:
        raise Problem("not_applicable", "Give either game or preset, not both.")
    revision, options = requests.revision_in(query), None
    if "game" in query or "preset" in query:
        if "game" in query:
            book = book_of(call.visible_game(query["game"], fresh=False).state)
        else:
            preset = PRESETS[query["preset"]].options
            book = rulebook(preset, new_games_revision(preset, revision))
        rules, revision = list(book.rules), max(revision, book.revision)
        options = recorded_options(book.options, revision)
    else:
        rules = [*CATALOGUE.at(revision).values(), *_pack_rules(call, revision).values()]
    body = {"rules": _described(rules, revision, language), "options": options}
    return in_language(json_reply(body), language)


@route(
    "GET",
    "/v1/rules/{rule_id}",
    returns=catalogue.Rule,
    query=requests.RuleQuery,
    problems=("not_found",),
    uses_store=False,
)
def get_rule(call: Call) -> Response:
    """Read the rule that a refusal or an event cites."""
    rule_id = call.path["rule_id"]
    revision, language = requests.revision_in(call.query), language_of(call.request)
    rule = CATALOGUE.at(revision).get(rule_id) or CATALOGUE.get(rule_id)
    rule = rule or _pack_rules(call, CATALOGUE.newest_revision).get(rule_id)
    if rule is None:
        raise Problem("not_found", "No rule has this id. /v1/rules lists them all.")
    [described] = _described([rule], max(revision, rule.since_revision), language)
    return in_language(json_reply(described), language)


@route(
    "GET",
    "/v1/presets",
    returns=catalogue.PresetList,
    query=requests.RevisionQuery,
    uses_store=False,
)
def list_presets(call: Call) -> Response:
    """Get what a form for a new game needs: presets, options, bots and rule packs."""
    revision = requests.revision_in(call.query)
    presets = [
        {
            "name": name,
            "description": preset.description,
            "rules": recorded_options(preset.options, revision),
        }
        for name, preset in PRESETS.items()
        if preset.since_revision <= revision
    ]
    options = [
        {"name": name, "description": spec.description, "values": _json_schema(spec, revision)}
        for name, spec in OPTION_SPECS.items()
        if spec.since_revision <= revision
    ]
    body: dict[str, object] = {"presets": presets, "options": options, "bots": list(BOTS)}
    if revision >= PACKS_SINCE_REVISION:
        offered = {pack.name: pack.version for pack in _packs_up_to(call, revision)}
        body["packs"] = [{"name": name, "version": version} for name, version in offered.items()]
    if revision >= SELF_RUNNING_SINCE_REVISION:
        body["erasable_names"] = call.service.settings.has_erasable_names
    return json_reply(body)


def _json_schema(spec: OptionSpec, revision: int) -> dict[str, Any]:
    kind = _JSON_TYPES[type(spec.values[0])]
    schema: dict[str, Any] = {"type": [kind, "null"] if spec.nullable else kind}
    if isinstance(spec.values, range):
        return {**schema, "minimum": spec.values[0], "maximum": spec.values[-1]}
    values = [value for value in spec.values if spec.revision_of(value) <= revision]
    return {**schema, "enum": [*values, *([None] if spec.nullable else [])]}

"""The rule catalogue and the presets."""

from typing import Any

from flask import Response

from durak.bots import BOTS
from durak.describe import rule_json
from durak.options import OPTION_SPECS, PRESETS, OptionSpec
from durak.referee import book_of
from durak.rules import CATALOGUE, rulebook
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import catalogue, requests
from durak_api.service.problems import Problem

route = Routes("Rules")
_DESCRIBED = {rule_id: rule_json(rule) for rule_id, rule in CATALOGUE.items()}
_JSON_TYPES = {bool: "boolean", int: "integer", str: "string"}


@route(
    "GET",
    "/v1/rules",
    returns=catalogue.RuleList,
    query=requests.RulesQuery,
    problems=("game_not_found", "game_damaged", "not_applicable"),
)
def list_rules(call: Call) -> Response:
    """Read the whole catalogue, or exactly the rules in force in one game or preset.

    `options` is the rule set that the list was chosen for, and null for the whole catalogue.
    """
    if "game" in call.query and "preset" in call.query:
        raise Problem("not_applicable", "Give either game or preset, not both.")
    if "game" in call.query:
        book = book_of(call.service.cache.get(call.query["game"], fresh=False).state)
    elif "preset" in call.query:
        book = rulebook(PRESETS[call.query["preset"]].options)
    else:
        return json_reply({"rules": list(_DESCRIBED.values()), "options": None})
    rules = [_DESCRIBED[rule.id] for rule in book.rules]
    return json_reply({"rules": rules, "options": book.options._asdict()})


@route(
    "GET", "/v1/rules/{rule_id}", returns=catalogue.Rule, problems=("not_found",), uses_store=False
)
def get_rule(call: Call) -> Response:
    """Read the rule that a refusal or an event cites."""
    if call.path["rule_id"] not in _DESCRIBED:
        raise Problem("not_found", "No rule has this id. /v1/rules lists them all.")
    return json_reply(_DESCRIBED[call.path["rule_id"]])


@route("GET", "/v1/presets", returns=catalogue.PresetList, uses_store=False)
def list_presets(call: Call) -> Response:
    """Get what a form for a new game needs: presets, options and bots."""
    presets = [
        {"name": name, "description": preset.description, "rules": preset.options._asdict()}
        for name, preset in PRESETS.items()
    ]
    options = [
        {"name": name, "description": spec.description, "values": _json_schema(spec)}
        for name, spec in OPTION_SPECS.items()
    ]
    return json_reply({"presets": presets, "options": options, "bots": list(BOTS)})


def _json_schema(spec: OptionSpec) -> dict[str, Any]:
    kind = _JSON_TYPES[type(spec.values[0])]
    schema: dict[str, Any] = {"type": [kind, "null"] if spec.nullable else kind}
    if isinstance(spec.values, range):
        return {**schema, "minimum": spec.values[0], "maximum": spec.values[-1]}
    return {**schema, "enum": [*spec.values, *([None] if spec.nullable else [])]}

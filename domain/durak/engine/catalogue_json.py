"""The catalogue as plain data, for the API, the docs and the conformance suite."""

from typing import Any

from durak.engine.examples import options_of, revision_for, steps_of
from durak.model.actions import HOUSE, MOVES
from durak.model.options import CLAIM, recorded_options
from durak.rules import questions as q
from durak.rules.example import EXAMPLE_TRUMPS, Example
from durak.rules.house_move import HouseQuestion
from durak.rules.rule import Rule


def rule_json(rule: Rule[Any], revision: int) -> dict[str, Any]:
    """As a reader of this revision of the rules understands it."""
    return {
        "id": rule.id,
        "sentence": rule.sentence,
        "chapter": rule.chapter,
        "kind": rule.kind,
        "ruling": rule.ruling,
        "replaces": rule.replaces,
        "restricts": _restricted_by(rule, revision),
        "examples": [
            example_json(example, revision_for(rule, example))
            for example in rule.examples
            if revision_for(rule, example) <= revision
        ],
    }


def _restricted_by(rule: Rule[Any], revision: int) -> list[str]:
    every_move = q.MOVE in rule.questions
    kinds = [
        kind
        for kind, question in q.ABOUT_MOVE.items()
        if (every_move or question in rule.questions) and MOVES[kind].since_revision <= revision
    ]
    is_about_house_moves = any(
        each in (q.EVERY_HOUSE_MOVE, q.HOUSE_MOVE_IN_TURN, q.CARDS_MOVED)
        or (isinstance(each, HouseQuestion) and each.kind == "restriction")
        for each in rule.questions
    )
    return [*kinds, HOUSE] if is_about_house_moves else kinds


def example_json(example: Example, revision: int) -> dict[str, Any]:
    given: dict[str, Any] = {
        "deck": example.deck,
        "cuts": list(example.cuts),
        "arranged": example.arranged,
        "seconds_per_move": example.seconds_per_move,
        "hosted": example.hosted,
        "signers": list(example.signers),
        "on_timeout": None if example.on_timeout == CLAIM else example.on_timeout,
        "min_players": example.min_players,
        "bots": list(example.bots),
    }
    given = {name: value for name, value in given.items() if value}
    if example.dealer is not None:
        given["dealer"] = example.dealer
    if example.hands:
        given["position"] = {
            "hands": list(example.hands),
            "pile": example.pile,
            "trump": EXAMPLE_TRUMPS,
            "attacker": example.attacker,
            "dealer": given.pop("dealer", len(example.hands) - 1),
            "scores": list(example.scores or [0] * len(example.hands)),
            "round": example.round,
            "idle_bouts": example.idle_bouts,
        }
    return {
        "title": example.title,
        "rules": recorded_options(options_of(example), revision),
        "given": given,
        "play": steps_of(example),
        "then": {"refused": None, **example.then},
    }

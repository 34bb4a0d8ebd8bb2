"""The catalogue as plain data, for the API, the docs and the conformance suite."""

from typing import Any

from durak.actions import MOVES
from durak.examples import options_of, steps_of
from durak.rules.rule import Example, Gate, Rule


def rule_json(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "sentence": rule.sentence,
        "chapter": rule.chapter,
        "kind": rule.kind,
        "ruling": rule.ruling,
        "replaces": rule.replaces,
        "restricts": [move for move in MOVES if move in rule.topics or Gate.MOVE in rule.topics],
        "examples": [example_json(example) for example in rule.examples],
    }


def example_json(example: Example) -> dict[str, Any]:
    given: dict[str, Any] = {
        "deck": example.deck,
        "cuts": list(example.cuts),
        "arranged": example.arranged,
        "seconds_per_move": example.seconds_per_move,
    }
    given = {name: value for name, value in given.items() if value}
    if example.dealer is not None:
        given["dealer"] = example.dealer
    if example.hands:
        given["position"] = {
            "hands": list(example.hands),
            "pile": example.pile,
            "trump": "H",
            "attacker": example.attacker,
            "dealer": given.pop("dealer", len(example.hands) - 1),
            "scores": list(example.scores or [0] * len(example.hands)),
            "round": example.round,
            "idle_bouts": example.idle_bouts,
        }
    return {
        "title": example.title,
        "rules": options_of(example)._asdict(),
        "given": given,
        "play": steps_of(example),
        "then": {"refused": None, **example.then},
    }

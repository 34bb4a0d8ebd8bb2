"""Writes `docs/rules.md` and the conformance suite's examples from the rule catalogue."""

import json
from itertools import groupby
from typing import Any

from durak.describe import example_json
from durak.options import OPTION_SPECS, PRESETS
from durak.rules import CATALOGUE, rulebook
from durak.rules.rule import Example, Rule

_INTRODUCTION = """\
<!-- Generated from the rule catalogue by `python -m scripts.generate`. -->
# Rules

These sentences are the specification. The engine, the refusals and `GET /v1/rules` come from the
same catalogue as this page, and every example below runs as a test. An id never changes.

A **game** is a series of **rounds**, a round is one deal played out, and a **bout** is one attack
and its defense. The **pile** is the draw pile, and the loser of a round is the **durak**. Seats
count from 0, clockwise, and "left of" means the next higher seat. Aces are high. A **ruling**
settles a point that published rules leave open.

In the examples, hands are listed by seat, hearts are trumps, seat 0 leads and the pile is empty
unless stated. [conformance.md](conformance.md) explains the notation.

## Presets and options

A game's `rules` names a preset and may override any option.
"""


def rules_page() -> str:
    lines = [_INTRODUCTION]
    lines += [f"- `{name}`: {preset.description}" for name, preset in PRESETS.items()]
    lines += ["", _row("Option", "Meaning", "Values", *(f"`{name}`" for name in PRESETS))]
    lines.append("|---" * (3 + len(PRESETS)) + "|")
    for name, spec in OPTION_SPECS.items():
        defaults = (_plain(getattr(preset.options, name)) for preset in PRESETS.values())
        lines.append(_row(f"`{name}`", spec.description, spec.describe_values(), *defaults))
    for chapter, rules in groupby(CATALOGUE.values(), key=lambda rule: rule.chapter):
        lines += ["", f"## {chapter}"]
        for rule in rules:
            lines += _section(rule)
    return "\n".join(lines) + "\n"


def conformance_examples() -> str:
    cases = ({"rule": r.id, **example_json(e)} for r in CATALOGUE.values() for e in r.examples)
    return "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)


def _section(rule: Rule) -> list[str]:
    presets = [name for name, preset in PRESETS.items() if rule in rulebook(preset.options).rules]
    notes = []
    if len(presets) < len(PRESETS):
        named = " and ".join(f"`{name}`" for name in presets)
        notes.append(f"In force in {named}." if presets else "In force only by option.")
    if rule.replaces:
        notes.append(f"Replaces [{rule.replaces}](#{rule.replaces}).")
    return [
        "",
        f"### {rule.id}",
        "",
        " ".join([*(["**Ruling.**"] if rule.ruling else []), rule.sentence, *notes]),
        "",
        _row("Example", "Given", "Play", "Then"),
        "|---|---|---|---|",
        *(_example(example) for example in rule.examples),
    ]


def _example(example: Example) -> str:
    given = {
        **example.rules,
        "hands": list(example.hands),
        "pile": example.pile,
        "scores": list(example.scores),
        "round": example.round if example.round > 1 else None,
        "idle_bouts": example.idle_bouts,
        "seconds_per_move": example.seconds_per_move,
        "cuts": list(example.cuts),
        "arranged deck" if example.arranged else "deck": _shortened(example.deck),
    }
    given = {name: value for name, value in given.items() if value}
    if example.dealer is not None:
        given["dealer"] = example.dealer
    return _row(example.title, _facts(given), example.play, _facts(dict(example.then)))


def _shortened(deck: str) -> str:
    cards = deck.split()
    return deck and " ".join([*cards[:13], "…", cards[-1]])


def _facts(facts: dict[str, Any]) -> str:
    return "; ".join(f"{name} `{_plain(value)}`" for name, value in facts.items())


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return " / ".join(map(_plain, value)) or "none"
    return (value or "none") if isinstance(value, str) else json.dumps(value)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"

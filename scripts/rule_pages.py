"""Writes `docs/rules.md` and the conformance suite's examples from the rule catalogue."""

import json
from itertools import groupby
from typing import Any

from durak.engine.catalogue_json import example_json
from durak.engine.examples import options_of, revision_for, run
from durak.model.options import CLAIM, OPTION_SPECS, PRESETS, OptionSpec
from durak.rules import CATALOGUE, rulebook
from durak.rules.example import EXAMPLE_TRUMPS, Example
from durak.rules.rule import Rule

_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_INTRODUCTION = """\
<!-- Generated from the rule catalogue by `python -m scripts.generate`. -->
# Rules

These sentences are the specification. The engine, the refusals and `GET /v1/rules` come from the
same catalogue as this page, and every example below runs as a test. An id never changes.

A **game** is a series of **rounds**, a round is one deal played out, and a **bout** is one attack
and its defense. The **pile** is the draw pile, and the loser of a round is the **durak**. Seats
count from 0, clockwise, and "left of" means the next higher seat. Aces are high. A **ruling**
settles a point that published rules leave open.

In the examples, hands are listed by seat, and seat 0 leads and the pile is empty unless
stated. [conformance.md](conformance.md) explains the notation.

## Presets and options

A game's `rules` names a preset and may override any option. For rules of your own, see
[House rules](house-rules.md). The API also gives each sentence in Russian and Malay. Those
translations are model-written, and the English is the specification.

A game that uses only options and values of revision 1 is under that revision, and any client can
play it. The others are [listed only to clients that ask](clients.md#revisions).
"""


def rules_page() -> str:
    lines = [_INTRODUCTION]
    lines += [
        f"- `{name}` (revision {preset.since_revision}): {preset.description}"
        for name, preset in PRESETS.items()
    ]
    lines += [
        "",
        _row("Option", "Meaning", "Values", "Revision", *(f"`{name}`" for name in PRESETS)),
    ]
    lines.append("|---" * (4 + len(PRESETS)) + "|")
    for name, spec in OPTION_SPECS.items():
        defaults = (_plain(getattr(preset.options, name)) for preset in PRESETS.values())
        lines.append(
            _row(f"`{name}`", spec.description, spec.describe_values(), _revisions(spec), *defaults)
        )
    for chapter, rules in groupby(CATALOGUE.values(), key=lambda rule: rule.chapter):
        lines += ["", f"## {chapter}"]
        for rule in rules:
            lines += _section(rule)
    return "\n".join(lines) + "\n"


def conformance_examples() -> str:
    cases = (
        {"rule": rule.id, **example_json(example, revision_for(rule, example))}
        for rule in CATALOGUE.values()
        for example in rule.examples
    )
    return "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)


def _revisions(spec: OptionSpec) -> str:
    later = (f"; {revision} for {value}" for value, revision in spec.later_values.items())
    return f"{spec.since_revision}{''.join(later)}"


def _where_in_force(rule: Rule[Any]) -> list[str]:
    notes = [] if rule.when is None else [f"In force when {rule.when.words}."]
    if rule.replaces:
        notes.append(f"Replaces [{rule.replaces}](#{rule.replaces}).")
    for variant in CATALOGUE.values():
        if variant.replaces == rule.id and variant.when is not None:
            notes.append(f"Gives way to [{variant.id}](#{variant.id}) when {variant.when.words}.")
    if sum(wording.id == rule.id for wording in CATALOGUE.every_wording) > 1:
        notes.append(
            f"Corrected in revision {rule.since_revision}: games of earlier ones keep the old."
        )
    return notes


def _section(rule: Rule[Any]) -> list[str]:
    return [
        "",
        f"### {rule.id}",
        "",
        " ".join(
            [*(["**Ruling.**"] if rule.ruling else []), rule.sentence, *_where_in_force(rule)]
        ),
        "",
        _row("Example", "Given", "Play", "Then"),
        "|---|---|---|---|",
        *(_example(example) for example in rule.examples),
    ]


def _example(example: Example) -> str:
    given = {
        **example.rules,
        "trumps": _trumps(example),
        "attacker": example.attacker,
        "hands": list(example.hands),
        "pile": example.pile,
        "scores": list(example.scores),
        "round": example.round if example.round > 1 else None,
        "idle_bouts": example.idle_bouts,
        "seconds_per_move": example.seconds_per_move,
        "hosted": example.hosted,
        "signers": list(example.signers),
        "on_timeout": None if example.on_timeout == CLAIM else example.on_timeout,
        "min_players": example.min_players,
        "bots": list(example.bots),
        "cuts": list(example.cuts),
        "arranged deck" if example.arranged else "deck": _shortened(example.deck),
    }
    given = {name: value for name, value in given.items() if value}
    if example.dealer is not None:
        given["dealer"] = example.dealer
    return _row(example.title, _facts(given), example.play, _facts(dict(example.then)))


def _trumps(example: Example) -> str | None:
    """The suit of the first round that the example plays, if it gets as far as a deal."""
    if example.hands:
        return _SUIT_NAMES[EXAMPLE_TRUMPS]
    card = run(example, rulebook(options_of(example), CATALOGUE.newest_revision)).get("trump_card")
    if card is None:
        return None
    return _SUIT_NAMES[card[-1]] if example.deck else "any"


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

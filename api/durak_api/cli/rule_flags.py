"""Rule options as they are typed on a command line."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from durak import Game, InvalidInput, Refusal
from durak.model.options import resolve_options
from durak.rules import rulebook
from durak.search.solver import why_not_exact
from durak_api.service.rule_packs import load_rule_packs


def parse_rule_flags(preset: str, overrides: Iterable[str]) -> dict[str, Any]:
    """A game's `rules` from a preset and overrides such as `deck_size=24`."""
    rules: dict[str, Any] = {"preset": preset}
    for override in overrides:
        name, equals, text = override.partition("=")
        if not equals:
            raise InvalidInput(f"{override!a:.40} is not a rule: write it as in deck_size=24.")
        try:
            rules[name] = json.loads(text)
        except (ValueError, RecursionError):
            rules[name] = text.split(",") if name == "packs" else text
    resolve_options(rules)
    return rules


def match_rules(preset: str, overrides: Iterable[str], packs: Iterable[str]) -> dict[str, Any]:
    """The rule set of a match in the arena, in full."""
    rules = {"points_to_win": 1, **parse_rule_flags(preset, overrides)}
    if resolve_options(rules).points_to_win != 1:
        raise InvalidInput("The arena plays single rounds, so points_to_win must be 1.")
    try:
        game = Game(rules, seed=0, packs=load_rule_packs(packs))
    except Refusal as refusal:
        raise InvalidInput(str(refusal)) from None
    return game.view()["rules"]


def inexact_note(rules: Mapping[str, Any]) -> str | None:
    """What to tell someone who seats `expert` under these rules."""
    reason = why_not_exact(rulebook(resolve_options(rules)))
    return reason and f"Note: expert's endgames are not exact here, since {reason}."

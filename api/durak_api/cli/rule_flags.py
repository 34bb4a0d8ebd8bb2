"""Rule options as they are typed on a command line."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from durak.errors import InvalidInput
from durak.model.options import resolve_options
from durak.rules import rulebook
from durak.search.solver import why_not_exact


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


def inexact_note(rules: Mapping[str, Any]) -> str | None:
    """What to tell someone who seats `expert` under these rules."""
    reason = why_not_exact(rulebook(resolve_options(rules)))
    return reason and f"Note: expert's endgames are not exact here, since {reason}."

"""The rule set of a match, from the command line's words."""

import json
from collections.abc import Iterable
from typing import Any

from durak import Game, InvalidInput, Refusal
from durak.options import resolve_options


def match_rules(preset: str, overrides: Iterable[str]) -> dict[str, Any]:
    """Resolve a preset and overrides such as `deck_size=24`, or raise `InvalidInput`."""
    rules: dict[str, Any] = {"preset": preset, "points_to_win": 1}
    for override in overrides:
        name, equals, text = override.partition("=")
        if not equals:
            raise InvalidInput(f"{override!a:.40} is not a rule: write it as in deck_size=24.")
        try:
            rules[name] = json.loads(text)
        except (ValueError, RecursionError):
            rules[name] = text
    options = resolve_options(rules)
    if options.players != 2 or options.points_to_win != 1:
        raise InvalidInput("The arena plays single rounds between two players.")
    try:
        Game(rules, seed=0)
    except Refusal as refusal:
        raise InvalidInput(str(refusal)) from None
    return options._asdict()

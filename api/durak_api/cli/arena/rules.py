"""The rule set of a match, from the command line's words."""

from collections.abc import Iterable
from typing import Any

from durak import Game, InvalidInput, Refusal
from durak.model.options import resolve_options
from durak_api.cli.rule_flags import parse_rule_flags
from durak_api.service.rule_packs import load_rule_packs


def match_rules(preset: str, overrides: Iterable[str], packs: Iterable[str]) -> dict[str, Any]:
    """Resolve a preset and overrides such as `deck_size=24`, or raise `InvalidInput`."""
    rules = {"points_to_win": 1, **parse_rule_flags(preset, overrides)}
    if resolve_options(rules).points_to_win != 1:
        raise InvalidInput("The arena plays single rounds, so points_to_win must be 1.")
    try:
        game = Game(rules, seed=0, packs=load_rule_packs(packs))
    except Refusal as refusal:
        raise InvalidInput(str(refusal)) from None
    return game.view()["rules"]

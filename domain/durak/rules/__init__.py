"""The rule catalogue: the only copy of the rules."""

from functools import lru_cache

from durak.commands import RULES_REVISION
from durak.errors import InvalidInput
from durak.options import Options
from durak.rules import (
    attacking,
    closing,
    dealing,
    defending,
    ending,
    leaving,
    seating,
    series,
    transferring,
    turns,
)
from durak.rules.book import Rulebook
from durak.rules.rule import Rule

# A refusal cites the first restriction in this order that forbids the action.
_CHAPTERS = (
    seating,
    dealing,
    turns,
    attacking,
    defending,
    transferring,
    closing,
    ending,
    series,
    leaving,
)
CATALOGUE: dict[str, Rule] = {
    rule.id: rule for module in _CHAPTERS for rule in module.chapter.rules
}


@lru_cache(maxsize=512)
def rulebook(options: Options, revision: int = RULES_REVISION) -> Rulebook:
    if not 1 <= revision <= RULES_REVISION:
        raise InvalidInput(f"Revision {revision} of the rules is unknown to this release: upgrade.")
    return Rulebook(options, CATALOGUE.values(), revision)

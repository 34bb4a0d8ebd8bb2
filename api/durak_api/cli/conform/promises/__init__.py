"""What the protocol promises, beyond the rules of the game."""

from durak_api.cli.conform.promises import (
    audit,
    feeds,
    hidden_cards,
    hosted_tables,
    keyrings,
    refusals,
    resuming,
    retries,
)

_MODULES = (refusals, retries, resuming, hidden_cards, audit, hosted_tables, keyrings, feeds)
PROMISES = [check for module in _MODULES for check in module.promise.checks]

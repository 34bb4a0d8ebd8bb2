"""The rule catalogue: the only copy of the rules."""

from collections.abc import Sequence

from durak.errors import InvalidInput
from durak.model.events import PackId
from durak.model.options import Options
from durak.rules.book import Rulebook
from durak.rules.catalogue import Catalogue
from durak.rules.chapters import (
    attacking,
    closing,
    deadlines,
    dealing,
    defending,
    ending,
    hosting,
    leaving,
    open_play,
    positions,
    seating,
    series,
    signing,
    transferring,
    turns,
)
from durak.rules.packs import loaded_packs

# A refusal cites the first restriction in this order that forbids the action.
_CHAPTERS = (
    seating,
    dealing,
    turns,
    open_play,
    attacking,
    defending,
    transferring,
    closing,
    ending,
    series,
    leaving,
    deadlines,
    positions,
    hosting,
    signing,
)
CATALOGUE = Catalogue(rule for module in _CHAPTERS for rule in module.chapter.rules)


def rulebook(
    options: Options, revision: int | None = None, packs: Sequence[PackId] = ()
) -> Rulebook:
    """The rules of a game of this revision or, by default, of the first that has its options."""
    return CATALOGUE.rulebook(options, revision, loaded_packs(packs) if packs else ())


def new_games_revision(options: Options, understood: int, packs: Sequence[PackId] = ()) -> int:
    if type(understood) is not int or understood < 1:
        raise InvalidInput(f"revision cannot be {understood!a:.40}: use a whole number from 1.")
    return CATALOGUE.revision_for(options, understood, loaded_packs(packs))

"""Every rule in every revision, and which of them are in force at a table."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from durak.errors import InvalidInput, PackError
from durak.model.options import OPTION_SPECS, Options, revision_of
from durak.rules.book import Rulebook
from durak.rules.packs import Pack, rules_that_come_with
from durak.rules.rule import Rule

_CACHED_RULEBOOKS = 512


class Catalogue(Mapping[str, Rule[Any]]):
    """Today's rules by id. They are given in reading order, each correction after its rule."""

    def __init__(self, rules: Iterable[Rule[Any]]) -> None:
        self.every_wording = tuple(rules)
        self.newest_revision = max(
            *(rule.since_revision for rule in self.every_wording),
            *(spec.since_revision for spec in OPTION_SPECS.values()),
        )
        self.rulebook = lru_cache(_CACHED_RULEBOOKS)(self._rulebook)
        self._check_ids()
        self._today = self.at(self.newest_revision)

    def __getitem__(self, rule_id: str) -> Rule[Any]:
        return self._today[rule_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._today)

    def __len__(self) -> int:
        return len(self._today)

    def at(self, revision: int) -> dict[str, Rule[Any]]:
        """The rules by id, as they stood in a revision."""
        return {rule.id: rule for rule in self.every_wording if rule.since_revision <= revision}

    def revision_for(self, options: Options, understood: int, packs: Iterable[Pack] = ()) -> int:
        """For a new game: the lowest that has its options and every correction that is understood.

        A client that names no revision so gets the games that it was written for.
        """
        least = revision_of(options)
        book = self.rulebook(options, max(least, min(understood, self.newest_revision)))
        corrected = (rule.since_revision for rule in book.rules)
        return max(least, *corrected, *(pack.since_revision for pack in packs))

    def _rulebook(
        self, options: Options, revision: int | None = None, packs: tuple[Pack, ...] = ()
    ) -> Rulebook:
        """By default, under the first revision that has these options and packs."""
        if revision is None:
            revision = max([revision_of(options), *(pack.since_revision for pack in packs)])
        if not 1 <= revision <= self.newest_revision:
            raise InvalidInput(
                f"Revision {revision} of the rules is unknown to this release: upgrade."
            )
        if revision < revision_of(options):
            raise InvalidInput(f"Revision {revision} of the rules does not have these options.")
        if newer := next((pack for pack in packs if pack.since_revision > revision), None):
            raise PackError(
                f"The pack {newer} has effects that this game's revision lacks. If they are new, "
                "give the pack a new version."
            )
        rules = self.at(revision)
        chosen = [rule for rule in rules.values() if rule.applies_to(options)]
        replaced = {rule.replaces for rule in chosen}
        in_force = [rule for rule in chosen if rule.id not in replaced]
        in_force += rules_that_come_with(packs)
        for rule in (rule for pack in packs for rule in pack.rules_for(options.players)):
            if rule.applies_to(options):
                in_force = _with_pack_rule(in_force, rule, rules)

        def for_players(players: int) -> Rulebook:
            return self.rulebook(options._replace(players=players), revision, packs)

        return Rulebook(options, revision, in_force, for_players)

    def _check_ids(self) -> None:
        known: dict[str, Rule[Any]] = {}
        for rule in self.every_wording:
            earlier = known.get(rule.id)
            if earlier and not (
                earlier.since_revision < rule.since_revision and earlier.chapter == rule.chapter
            ):
                raise InvalidInput(f"The rule {rule.id} is declared twice.")
            if rule.replaces is not None and rule.replaces not in known:
                raise InvalidInput(f"{rule.id} replaces {rule.replaces}, which is no earlier rule.")
            known[rule.id] = rule


def _with_pack_rule(
    in_force: list[Rule[Any]], added: Rule[Any], built_in: Mapping[str, Rule[Any]]
) -> list[Rule[Any]]:
    """It comes last or, if it replaces a rule, where that rule or a variant of it stood."""
    if added.replaces is None:
        return [*in_force, added]
    for place, rule in enumerate(in_force):
        if added.replaces in (rule.id, rule.replaces):
            if rule.id not in built_in:
                raise InvalidInput(f"{rule.id} and {added.id} both replace {added.replaces}.")
            return [*in_force[:place], added, *in_force[place + 1 :]]
    return in_force  # what it would replace is not played at this table

"""Rule packs: chapters from outside the catalogue, and the ones that this process has loaded."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from durak.errors import PackError
from durak.model.events import PackId
from durak.model.options import EFFECTS_SINCE_REVISION, PACK_NAME, PACKS_SINCE_REVISION
from durak.rules import questions as q
from durak.rules.answers import expected_of
from durak.rules.chapters import house_rules
from durak.rules.house_move import HouseMove, HouseQuestion
from durak.rules.rule import Chapter, Rule

PACK_VERSION = "^[!-~]{1,32}$"


@dataclass(frozen=True, eq=False)
class Pack:
    """House rules under a name. Games record `version`, so give any change of play a new one."""

    name: str
    version: str
    chapters: Sequence[Chapter]

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(PACK_NAME, self.name):
            hint = "use lower-case letters, digits and hyphens, starting with a letter"
            raise PackError(f"A pack cannot be named {self.name!a:.70}: {hint}.")
        if not isinstance(self.version, str) or not re.fullmatch(PACK_VERSION, self.version):
            raise PackError(
                f'A version cannot be {self.version!a:.40}: use short text, such as "1".'
            )
        if isinstance(self.chapters, Chapter):
            raise PackError(f"The pack {self} needs a list of chapters, such as [chapter].")

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def id(self) -> PackId:
        return PackId(self.name, self.version)

    @property
    def declared(self) -> list[Rule[Any]]:
        return [rule for chapter in self.chapters for rule in chapter.rules]

    @cached_property
    def since_revision(self) -> int:
        """The first revision of the rules that has the events which this pack can cause."""
        asked = (question for rule in self.declared for question in rule.questions)
        return EFFECTS_SINCE_REVISION if any(map(has_effects, asked)) else PACKS_SINCE_REVISION

    @cached_property
    def rules(self) -> list[Rule[Any]]:
        """For listing. A table gets its own from `rules_for`."""
        return [replace(rule, since_revision=self.since_revision) for rule in self.declared]

    @property
    def house_moves(self) -> list[HouseMove]:
        asked = (question for rule in self.declared for question in rule.questions)
        return list(dict.fromkeys(each.move for each in asked if isinstance(each, HouseQuestion)))

    def rules_for(self, players: int) -> list[Rule[Any]]:
        """Its rules, each with its faults and wrong answers turned into `PackError`."""
        return [replace(rule, code=self._guarded(rule, range(players))) for rule in self.rules]

    def _guarded(self, rule: Rule[Any], seats: range) -> Callable[..., Any]:
        expected = expected_of(rule.questions[0])
        who = f"The rule {rule.id} of the pack {self}"

        # Neither an exception's message nor a wrong answer is told, since it could quote a hand.
        def guarded(*facts: object) -> Any:
            try:
                answer = rule.code(*facts)
                if expected is not None and not expected.accepts(answer, seats):
                    raise PackError(f"{who} must return {expected.words}.")
            except PackError:
                raise
            except (Exception, SystemExit) as error:
                raise PackError(f"{who} raised {type(error).__name__}.") from error
            return answer

        return guarded


def has_effects(question: q.Question[Any]) -> bool:
    """Whether it is one of those that no built-in rule answers, and that lead to new events."""
    return isinstance(question, HouseQuestion) or question in (q.VOID_DEAL, q.EXTRA_POINTS)


def rules_that_come_with(packs: Iterable[Pack]) -> list[Rule[Any]]:
    are_needed = any(pack.since_revision >= EFFECTS_SINCE_REVISION for pack in packs)
    return house_rules.chapter.rules if are_needed else []


def listed_rules(packs: Sequence[Pack]) -> list[Rule[Any]]:
    """Every rule that loading these packs adds to the catalogue's."""
    return [*rules_that_come_with(packs), *(rule for pack in packs for rule in pack.rules)]


class MissingPack(PackError):
    def __init__(self, pack: PackId) -> None:
        super().__init__(pack)
        self.pack = pack

    def __str__(self) -> str:
        named = f"{self.pack.name!a:.70}, version {self.pack.version!a:.40}"
        return f"This game is played under the rule pack {named}, which is not loaded."


# A game's events name its packs, and its rules must be found from those names alone.
LOADED: dict[PackId, Pack] = {}


def loaded_packs(ids: Iterable[PackId]) -> tuple[Pack, ...]:
    try:
        return tuple(LOADED[pack] for pack in ids)
    except KeyError as error:
        raise MissingPack(error.args[0]) from None

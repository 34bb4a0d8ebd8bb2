"""Rule packs: chapters from outside the catalogue, and the ones that this process has loaded."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from durak.errors import PackError
from durak.model.cards import ANY_CARD
from durak.model.events import PackId
from durak.model.options import PACK_NAME, PACKS_SINCE_REVISION
from durak.rules import questions as q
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

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def id(self) -> PackId:
        return PackId(self.name, self.version)

    @cached_property
    def rules(self) -> list[Rule[Any]]:
        """Its rules, each with its faults turned into `PackError`."""
        return [
            replace(rule, code=self._guarded(rule), since_revision=PACKS_SINCE_REVISION)
            for chapter in self.chapters
            for rule in chapter.rules
        ]

    def _guarded(self, rule: Rule[Any]) -> Callable[..., Any]:
        answers_cards = rule.questions[0] in q.ABOUT_MOVE.values()
        who = f"The rule {rule.id} of the pack {self}"

        def guarded(*facts: object) -> Any:
            try:
                answer = rule.code(*facts)
            except PackError:
                raise
            except (Exception, SystemExit) as error:
                # Only its type is told, since its message could quote a hand.
                raise PackError(f"{who} raised {type(error).__name__}.") from error
            if answers_cards and not (type(answer) is int and -ANY_CARD - 1 <= answer <= ANY_CARD):
                raise PackError(f"{who} must return a set of cards, such as ANY_CARD or NO_CARD.")
            return answer

        return guarded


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

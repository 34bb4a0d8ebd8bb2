"""What a rule is: a permanent id, one sentence, the code that enforces it, and examples.

A *variant* is another rule, with its own id, that `replaces` one at the tables that choose it. A
*correction* is a later wording of the same rule: it keeps the id, the place and the variants, and
holds for games of its revision onwards.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal

from durak.errors import InvalidInput
from durak.model.cards import NO_CARD, CardSet
from durak.model.options import AUTOPLAY, CLAIM, OPTION_SPECS, Options
from durak.rules.example import Example
from durak.rules.questions import Code, Question, Sight


@dataclass(frozen=True)
class Condition:
    """The tables at which a rule is in force, in words and in code."""

    words: str
    holds: Callable[[Options], bool]


def option_is(name: str, value: object) -> Condition:
    if name not in OPTION_SPECS or not OPTION_SPECS[name].accepts(value):
        raise InvalidInput(f"No option {name!a:.40} can be {value!a:.40}.")
    shown = value if isinstance(value, str) else json.dumps(value)
    return Condition(f"`{name}` is `{shown}`", lambda options: getattr(options, name) == value)


SERVER_KEEPS_TIME = Condition(
    "`on_timeout` is `lose` or `autoplay`", lambda options: options.on_timeout != CLAIM
)
AUTOPLAYS = Condition("`on_timeout` is `autoplay`", lambda options: options.on_timeout == AUTOPLAY)


def never(sight: Sight) -> CardSet:
    """The code of a restriction that takes a kind of move away from a table."""
    return NO_CARD


@dataclass(frozen=True, eq=False)
class Rule(Generic[Code]):
    """It cannot be called: a rule asks another through the rulebook, which knows the variants."""

    id: str
    sentence: str
    chapter: str
    ruling: bool
    questions: tuple[Question[Code], ...] = field(repr=False)
    code: Code = field(repr=False)
    examples: tuple[Example, ...] = field(repr=False)
    when: Condition | None = field(repr=False)
    replaces: str | None
    since_revision: int

    @property
    def kind(self) -> Literal["restriction", "permission", "procedure"]:
        if self.questions[0].kind == "procedure":
            return "procedure"
        refuses = any(example.then.get("refused") == self.id for example in self.examples)
        return "permission" if self.replaces and not refuses else "restriction"

    def applies_to(self, options: Options) -> bool:
        return self.when is None or self.when.holds(options)


class Chapter:
    """Collects the rules of one module, in the order in which they are declared."""

    def __init__(self, title: str, *, since_revision: int = 1) -> None:
        self.title, self._since_revision = title, since_revision
        self.rules: list[Rule[Any]] = []

    def rule(
        self,
        id: str,
        sentence: str,
        *questions: Question[Code],
        examples: Sequence[Example],
        ruling: bool = False,
        when: Condition | None = None,
        replaces: str | None = None,
        since_revision: int | None = None,
    ) -> Callable[[Code], Rule[Code]]:
        def declare(code: Code) -> Rule[Code]:
            rule = Rule(
                id=id,
                sentence=sentence,
                chapter=self.title,
                ruling=ruling,
                questions=questions,
                code=code,
                examples=tuple(examples),
                when=when,
                replaces=replaces,
                since_revision=since_revision or self._since_revision,
            )
            self.rules.append(rule)
            return rule

        return declare

    def correction(
        self,
        of: Rule[Code],
        *,
        since_revision: int,
        examples: Sequence[Example],
        sentence: str | None = None,
    ) -> Callable[[Code], Rule[Code]]:
        """New code for a rule. Games of earlier revisions keep the old."""

        def declare(code: Code) -> Rule[Code]:
            corrected = replace(
                of,
                code=code,
                sentence=sentence or of.sentence,
                examples=tuple(examples),
                since_revision=since_revision,
            )
            self.rules.append(corrected)
            return corrected

        return declare

"""What a rule is: a permanent id, one sentence, the code that enforces it, and examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, TypeVar

from durak.options import Options


class Gate(Enum):
    """A command that restrictions can forbid outright. Their code returns true to allow it."""

    CREATE = auto()  # (CreateGame); may return the reason as text in place of false
    JOIN = auto()  # (Standing)
    MOVE = auto()  # (Standing)
    RESIGN = auto()  # (Standing)
    CLAIM_TIMEOUT = auto()  # (Standing)


class Question(Enum):
    """What the engine asks the rules. The rule declared last is asked first; `None` defers."""

    SIDES = auto()
    DEALER = auto()
    DEAL = auto()
    TRUMP = auto()
    FIRST_ATTACKER = auto()
    DEFENDER = auto()
    NEW_DEFENDER = auto()
    LIMIT = auto()
    OPEN_AFTER_TAKE = auto()
    TURN = auto()
    TAKEN_TABLE = auto()
    BEATEN_TABLE = auto()
    DRAWS = auto()
    LEAD_AFTER_TAKE = auto()
    LEAD_AFTER_DEFENSE = auto()
    GOING_OUT = auto()
    STALLED = auto()
    LOSERS = auto()
    SCORERS = auto()
    WINNERS = auto()
    WINNERS_BY_LEAVING = auto()


# A move's type, such as "attack", is a topic too: that code gets a `Sight` and returns the set
# of cards that it allows.
Topic = Gate | Question | str


@dataclass(frozen=True)
class Example:
    """A start, some steps and the outcome. docs/conformance.md describes the notation."""

    title: str
    play: str
    then: Mapping[str, Any]
    rules: Mapping[str, Any] = field(default_factory=dict)
    # With `hands`, play starts from a position: hearts are trumps and the table is empty.
    hands: Sequence[str] = ()
    pile: str = ""
    attacker: int = 0
    scores: Sequence[int] = ()
    round: int = 1
    idle_bouts: int = 0
    # Without, it starts by creating the game, and these fix its luck.
    cuts: Sequence[str] = ()
    deck: str = ""
    arranged: bool = False
    dealer: int | None = None
    seconds_per_move: int | None = None


def _always(options: Options) -> bool:
    return True


@dataclass(frozen=True)
class Rule:
    id: str
    sentence: str
    chapter: str
    ruling: bool
    topics: tuple[Topic, ...] = field(repr=False)
    code: Callable[..., Any] = field(repr=False)
    examples: tuple[Example, ...] = field(repr=False, compare=False)
    when: Callable[[Options], bool] = field(repr=False)
    replaces: str | None
    since_revision: int

    @property
    def kind(self) -> Literal["restriction", "permission", "procedure"]:
        if isinstance(self.topics[0], Question):
            return "procedure"
        refuses = any(example.then.get("refused") == self.id for example in self.examples)
        return "permission" if self.replaces and not refuses else "restriction"


Code = TypeVar("Code", bound=Callable[..., Any])


class Chapter:
    """Collects the rules of one module, in the order in which they are declared."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rules: list[Rule] = []

    def rule(
        self,
        id: str,
        sentence: str,
        *topics: Topic,
        examples: Sequence[Example],
        ruling: bool = False,
        when: Callable[[Options], bool] = _always,
        replaces: str | None = None,
        since_revision: int = 1,
    ) -> Callable[[Code], Code]:
        def declare(code: Code) -> Code:
            self.rules.append(
                Rule(
                    id=id,
                    sentence=sentence,
                    chapter=self.title,
                    ruling=ruling,
                    topics=topics,
                    code=code,
                    examples=tuple(examples),
                    when=when,
                    replaces=replaces,
                    since_revision=since_revision,
                )
            )
            return code

        return declare


PODKIDNOY = {"preset": "podkidnoy"}
PEREVODNOY = {"preset": "perevodnoy"}
TEAMS = {"preset": "podkidnoy", "teams": True}

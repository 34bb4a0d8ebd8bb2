"""A move that a rule pack adds. It is two questions, which the pack's rules answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeAlias

from durak.errors import PackError
from durak.model.actions import is_move_name
from durak.model.events import MoveCard
from durak.rules.questions import Check, Code_co, Question, Sight

_LONGEST_BUTTON = 60


class Void(Enum):
    ROUND = "round"


VOID_ROUND = Void.ROUND
Effect: TypeAlias = MoveCard | Void
# Given the sight and the card that is named, which is `None` for a move without one.
Effects: TypeAlias = Callable[[Sight, Any], Sequence[Effect]]


class HouseMove:
    """Restrictions answer `allowed`, and one procedure answers `effects`.

    The move exists at the tables where that procedure is in force.
    """

    def __init__(
        self, name: str, button: str, *, has_card: bool = False, out_of_turn: bool = False
    ) -> None:
        if not is_move_name(name):
            hint = "use 3 to 64 lower-case letters, digits and hyphens, starting with a letter"
            raise PackError(f"A move cannot be named {name!a:.70}: {hint}.")
        is_text = isinstance(button, str) and button.strip() and button.isprintable()
        if not is_text or len(button) > _LONGEST_BUTTON:
            hint = f"use one line of up to {_LONGEST_BUTTON} characters"
            raise PackError(f"The button of {name} cannot say {button!a:.70}: {hint}.")
        self.name, self.button = name, button
        self.has_card, self.out_of_turn = has_card, out_of_turn
        self.allowed: Question[Check] = HouseQuestion(name, "restriction", move=self)
        self.effects: Question[Effects] = HouseQuestion(f"effects of {name}", move=self)


@dataclass(frozen=True, eq=False)
class HouseQuestion(Question[Code_co]):
    move: HouseMove = field(kw_only=True)

"""A scenario is a worked example that a server can play, under a name."""

from typing import Any, NamedTuple

from durak.engine.examples import steps_of
from durak.rules.example import Example

_BOTS_MANNERS = ("for_leaver", "for_away")


class Scenario(NamedTuple):
    name: str
    example: Example
    rule: str | None = None  # whose example it is
    revision: int = 1
    other_tables: int = 0  # that wait in the lobby

    @property
    def steps(self) -> list[str]:
        """Those that clients and the clock make. The server makes the others by itself."""
        return [step for step in steps_of(self.example) if not is_servers_step(step)]

    @property
    def refused_by(self) -> str | None:
        """The rule that refuses the last step."""
        return self.example.then.get("refused")

    def to_json(self) -> dict[str, Any]:
        shown = ("rule", "steps", "refused_by")
        facts = {name: getattr(self, name) for name in shown}
        return {"name": self.name, "title": self.example.title, **facts}


def is_servers_step(step: str) -> bool:
    return step == "deadline" or is_bots_step(step)


def is_bots_step(step: str) -> bool:
    return any(word in _BOTS_MANNERS for word in step.split())

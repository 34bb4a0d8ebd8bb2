"""What a verification found."""

from dataclasses import asdict, dataclass
from typing import Any

from durak.errors import DurakError


class UnreadableRecord(DurakError):
    """The input cannot be judged at all: it is no record that this release can read."""


@dataclass(frozen=True)
class Failure:
    """`check` names what failed, and `rule` the broken rule if there is one."""

    version: int | None
    check: str
    detail: str
    rule: str | None = None

    def __str__(self) -> str:
        where = "" if self.version is None else f"version {self.version}, "
        rule = "" if self.rule is None else f", rule {self.rule}"
        return f"{where}check {self.check}{rule}: {self.detail}"


class CheckFailed(Exception):
    def __init__(self, version: int | None, check: str, detail: str, rule: str | None = None):
        self.failure = Failure(version, check, detail, rule)
        super().__init__(str(self.failure))


@dataclass(frozen=True)
class Finding:
    check: str
    detail: str


@dataclass(frozen=True)
class Report:
    game: str
    events: int
    failure: Failure | None = None
    proved: tuple[Finding, ...] = ()
    not_proved: tuple[Finding, ...] = ()

    @property
    def valid(self) -> bool:
        return self.failure is None

    def to_json(self) -> dict[str, Any]:
        return {"valid": self.valid, **asdict(self)}

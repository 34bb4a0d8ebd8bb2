"""One thing that a server is held to."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from durak_api.cli.conform.probe import Probe

Trial = Callable[[Probe], None]  # raises Breach if the server fails it
T = TypeVar("T")


class Inconclusive(Exception):
    """A check cannot be finished, through no fault of the server."""


class Check(NamedTuple):
    group: str
    name: str
    trial: Trial
    revision: int = 1  # of the rules that it needs
    side_by_side: bool = False  # it may run at the same time as others

    @property
    def id(self) -> str:
        return f"{self.group}/{self.name}"


class Promises:
    """The checks of one module. A function's name is the promise."""

    def __init__(self, group: str) -> None:
        self._group = group
        self.checks: list[Check] = []

    def __call__(self, revision: int = 1) -> Callable[[Trial], Trial]:
        def declare(trial: Trial) -> Trial:
            name = trial.__name__.replace("_", "-")
            self.checks.append(Check(self._group, name, trial, revision))
            return trial

        return declare


def shared(set_up: Callable[[Probe], T]) -> Callable[[Probe], T]:
    """Makes a setup once for all checks that use it, and again after any check has failed.

    A server allows 60 new games and keyrings a minute, so their number sets a run's length. Each
    setup says how a check must leave it, and no check may depend on another having run.
    """

    def made_once(probe: Probe) -> T:
        if set_up not in probe.setups:
            probe.setups[set_up] = set_up(probe)
        return cast(T, probe.setups[set_up])

    return made_once

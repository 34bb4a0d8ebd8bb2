"""A game's events in memory. Copies share their past, so a copy costs the same at any length."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from durak.model.events import Event


class _Shared(NamedTuple):
    """The start of a list that another log may go on adding to."""

    log: "Log"
    version: int


class Log:
    """`own` has the events after version `start`. It is only ever added to."""

    __slots__ = ("_past", "own", "start")

    def __init__(self, events: Iterable[Event], start: int, past: _Shared | None = None) -> None:
        self.own, self.start, self._past = list(events), start, past

    @property
    def version(self) -> int:
        return self.start + len(self.own)

    def copy(self) -> "Log":
        version = self.version
        return Log((), version, _Shared(self, version) if self.own else self._past)

    def after(self, version: int) -> list[Event]:
        """The events after a version, as far back as the log goes."""
        log, parts = self, [self.own[max(version - self.start, 0) :]]
        while log.start > version and log._past is not None:
            log, last = log._past
            parts.append(log.own[max(version - log.start, 0) : last - log.start])
        return list(chain.from_iterable(reversed(parts)))

    def __reduce__(self) -> tuple[type["Log"], tuple[list[Event], int]]:
        events = self.after(0)
        return Log, (events, self.version - len(events))

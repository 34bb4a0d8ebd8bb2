"""A reader's place in a game's log."""

from collections.abc import Callable

from durak.engine.views import View
from durak.model.wire import EventJson
from durak_api.audit.format.chain import link

# Given a version and seconds to wait: the events after it, and the version that the game is at.
Fetch = Callable[[int, float], tuple[list[EventJson], int]]


class Cursor:
    """A failover or a restore can take events back. Reading then starts again at `game_created`."""

    def __init__(self, fetch: Fetch, after: int = 0) -> None:
        self._fetch = fetch
        self.version = after
        self._hash: str | None = None  # of the event at `version`, if it was read here

    def read(self, wait: float = 0) -> list[EventJson]:
        events, newest = self._fetch(self.version, wait)
        if self._hash is not None and (
            newest < self.version or (events and link(self._hash, events[0]) != events[0]["hash"])
        ):
            self._rewind()
            events, _ = self._fetch(0, 0)
        self.advance(events)
        return events

    def advance(self, events: list[EventJson]) -> None:
        if events:
            self.version, self._hash = events[-1]["version"], events[-1]["hash"]

    def is_at(self, view: View) -> bool:
        """Whether the events read lead to exactly this view. If they never can, it rewinds."""
        if view["version"] == self.version and self._hash not in (None, view["hash"]):
            self._rewind()
        return view["version"] == self.version

    def _rewind(self) -> None:
        self.version, self._hash = 0, None

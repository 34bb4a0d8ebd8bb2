"""A seat's number, which changes when the host starts a table that has free seats."""

import threading
from collections.abc import Callable, Iterable

from durak.engine.views import View
from durak.model.wire import EventJson
from durak_api.client.connection import ApiError
from durak_api.client.cursor import Fetch

_WHILE_WAITING = ("game_created", "player_joined", "player_left")


class SeatNumber:
    """It follows the public events, since a keyring is shown whichever seat it asks for.

    The seat had `number` at version `since` or, with none, in the first view that is noted.
    """

    def __init__(
        self, fetch_view: Callable[[], View], fetch: Fetch, number: int, since: int | None
    ) -> None:
        self._fetch_view, self._fetch = fetch_view, fetch
        self.current = self._first = number
        self.since = self._read_to = since
        self._can_change: bool | None = None  # unknown until a view is noted
        self._is_final = False
        self._lock = threading.RLock()  # one thread may follow the game while another acts

    @property
    def waiting_at(self) -> int | None:
        """The version last read, if the number may change at any moment."""
        with self._lock:
            return self._read_to if self._can_change and not self._is_final else None

    def note_view(self, view: View) -> None:
        """For a current view, whoever it was for."""
        with self._lock:
            if self.since is None:
                self.since = self._read_to = view["version"]
            if self._can_change is None:
                self._can_change = view.get("min_players") is not None
            is_waiting = view["status"] == "waiting"
            if is_waiting and self._is_final:  # a restore may have taken the start back
                self._is_final, self._read_to = False, None
            self.catch_up(view["version"])
            self._is_final = self._is_final or not is_waiting

    def catch_up(self, newest: int | None = None) -> None:
        """It asks the server only while the number may change, and `newest` has not been read."""
        with self._lock:
            if self._can_change is None:
                self.note_view(self._fetch_view())
                return
            is_read = newest is not None and newest == self._read_to
            if self._can_change and not self._is_final and not is_read:
                self._read_events()

    def after(self, events: Iterable[EventJson]) -> int:
        """The number after these events. Raises as a seat's token would, if the seat was freed."""
        if not self._can_change or self.since is None:
            return self._first
        for event in events:
            kind, is_news = event["type"], event["version"] > self.since
            if is_news and kind == "player_left" and event["data"]["seat"] == self._first:
                raise _no_seat()
            if is_news and kind == "game_started":
                if self._first not in event["data"]["former_seats"]:
                    raise _no_seat()
                return int(event["data"]["former_seats"].index(self._first))
            if kind not in _WHILE_WAITING:
                break
        return self._first

    def _read_events(self) -> None:
        events, newest = self._fetch(self.since or 0, 0)
        self.current, self._read_to = self.after(events), newest
        self._is_final = any(event["type"] not in _WHILE_WAITING for event in events)


def _no_seat() -> ApiError:
    detail = "This player no longer has a seat at the table."
    return ApiError(401, {"code": "unauthorized", "detail": detail})

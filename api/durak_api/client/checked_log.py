"""A signing seat's own copy of its game, so that it signs only what it has checked."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from durak.engine.views import View
from durak.errors import DurakError, InvalidInput
from durak.model.state import State
from durak.model.wire import EventJson
from durak.rules import CATALOGUE
from durak_api.audit.format.chain import GENESIS, link
from durak_api.audit.format.signed_moves import Seen
from durak_api.client.connection import ApiError, InconsistentReply
from durak_api.client.cursor import Fetch
from durak_api.client.view_check import evolve_as_seen, false_fields

# Given a game's events up to some version: the number that the seat has then.
SeatAfter = Callable[[Iterable[EventJson]], int]


def stale_version_error(detail: str, version: int) -> ApiError:
    """What the server would answer, without a signature having been sent to it."""
    return ApiError(409, {"code": "stale_version", "detail": detail, "version": version})


class CheckedLog:
    """Its events always form one chain, whose hashes were all worked out here."""

    def __init__(self, fetch: Fetch, seat_after: SeatAfter) -> None:
        self._fetch, self._seat_after = fetch, seat_after
        self._events: list[EventJson] = []
        self._state: State | None = None  # after some of them
        self._lock = threading.Lock()  # one thread may follow the game while another acts

    def take_in(self, events: list[EventJson]) -> None:
        """Consecutive events. If they are of another history, as after a failover, that is kept."""
        with self._lock, _distrusting_malformed_replies():
            self._join_on(deepcopy(events))

    def require_true(self, view: View, follows: Seen | None = None) -> int:
        """Raise unless the events up to the view's `hash` give it, and include `follows`.

        Returns the seat's number in that view, as those events have it.
        """
        with self._lock, _distrusting_malformed_replies():
            if view.get("closed"):  # it offers no moves, though its events would
                raise ApiError(409, {"code": "game_closed", "detail": "This game is closed."})
            at = Seen(view["version"], view["hash"])
            self._read_up_to(at)
            for seen in (at, follows or at):
                if self._hash_at(seen.version) != seen.hash or seen.version > at.version:
                    detail = f"The game no longer has version {seen.version:d} as it was shown."
                    raise stale_version_error(detail, len(self._events))
            seat = self._seat_after(self._events[: at.version])
            if wrong := false_fields(view, self._state_at(at.version, seat), seat):
                raise InconsistentReply(
                    f"The server's view of version {view['version']:d} differs from the game's "
                    f"events in {', '.join(wrong[:5])}, so nothing was signed."
                )
            return seat

    def _read_up_to(self, seen: Seen) -> None:
        if seen.version > len(self._events):
            self._join_on(self._fetch(len(self._events), 0)[0])
        if self._hash_at(seen.version) != seen.hash:
            self._start_again()

    def _join_on(self, events: list[EventJson]) -> None:
        if not events:
            return
        if events[0]["version"] > len(self._events) + 1:
            skipped, _ = self._fetch(len(self._events), 0)
            if skipped and self._links(skipped[0]):
                self._keep(skipped)
        if not self._links(events[0]):
            self._start_again()
        self._keep(events)

    def _start_again(self) -> None:
        self._events, self._state = [], None
        self._keep(self._fetch(0, 0)[0])

    def _keep(self, events: list[EventJson]) -> None:
        for event in events:
            version = event["version"]
            if not self._links(event):
                raise InconsistentReply(f"Event {version:d} does not match the game's hash chain.")
            if self._hash_at(version) != event["hash"]:
                if version <= len(self._events):
                    self._state = None
                self._events[version - 1 :] = [event]

    def _links(self, event: EventJson) -> bool:
        previous = self._hash_at(event["version"] - 1)
        return previous is not None and link(previous, event) == event["hash"]

    def _hash_at(self, version: int) -> str | None:
        if version == 0:
            return GENESIS
        return self._events[version - 1]["hash"] if 0 < version <= len(self._events) else None

    def _state_at(self, version: int, seat: int) -> State:
        revision = self._events[0]["data"]["rules_revision"]
        if revision > CATALOGUE.newest_revision:
            raise InvalidInput(f"This client cannot check revision {revision:d} to sign: upgrade.")
        state = self._state if self._state and self._state.version <= version else None
        for event in self._events[state.version if state else 0 : version]:
            state = evolve_as_seen(state, event, seat)
        assert state is not None
        self._state = state
        return state


@contextmanager
def _distrusting_malformed_replies() -> Iterator[None]:
    try:
        yield
    except DurakError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InconsistentReply("The server's view or events are not those of a game.") from error

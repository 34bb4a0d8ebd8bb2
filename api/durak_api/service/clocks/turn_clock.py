"""When a turn began, for the purposes of its deadline.

An outage moves that later. So does a clock that has been set back: dates in a game never go back,
so after such a correction they lie in the future and do not tell. The turn then counts from when a
server first noticed it. That is never before it truly began, and is stored so that all servers
agree, in a stream of its own that is no part of the game's record.
"""

from collections.abc import Callable
from contextlib import suppress

from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.service.clocks.outages import Outages, lost_ms
from durak_api.store.errors import Conflict, StoreUnavailable
from durak_api.util.times import parse_time

ORDINARY_SKEW_MS = 1000  # between servers' clocks


class TurnClock:
    def __init__(self, app: DurakApplication, outages: Outages, now_ms: Callable[[], int]) -> None:
        self._app, self.outages, self._now_ms = app, outages, now_ms

    def deadline_ms(self, game_id: str, last_at: str, last_hash: str, seconds: int) -> int:
        return self.began_ms(game_id, last_at, last_hash, seconds) + seconds * 1000

    def began_ms(self, game_id: str, last_at: str, last_hash: str, seconds: int) -> int:
        """By the present clock, given the date and hash of the event that gave the turn."""
        noticed_ms = self.noticed_ms(game_id, last_at, last_hash)
        return noticed_ms + lost_ms(self.outages.known(), noticed_ms, seconds * 1000)

    def noticed_ms(self, game_id: str, last_at: str, last_hash: str) -> int:
        """The same, before any outage."""
        now_ms = self._now_ms()
        dated_ms, latest_ms = parse_time(last_at), now_ms + ORDINARY_SKEW_MS
        if dated_ms <= latest_ms:
            return dated_ms
        app, stream = self._app, f"{game_id}/clock/{last_hash[:32]}"
        with suppress(StoreUnavailable):  # a move that is on disk must not fail for its deadline
            notes = app.raw_events.read(stream)
            if not notes or notes[-1].body["ms"] > latest_ms:  # set back once more
                with suppress(Conflict):  # another request noticed it first
                    app.save(DurakEvent(stream, len(notes) + 1, "turn_noticed", {"ms": now_ms}))
                notes = app.raw_events.read(stream)
            if notes:
                return int(notes[-1].body["ms"])
        return now_ms

"""The spells in which no server could store a move.

While any game's clock runs, servers keep writing the time to the store. Whoever next finds that
time stale appends the gap to a stream, so that all servers give the same deadlines.
"""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Conflict, StoreUnavailable
from durak_api.store.read_models import heartbeat

logger = logging.getLogger("durak.outages")
_BEATS_PER_OUTAGE = 4


class Outage(NamedTuple):
    from_ms: int
    until_ms: int


def lost_ms(outages: Sequence[Outage], began_ms: int, allowed_ms: int) -> int:
    """What outages took from a turn. One that begins after the deadline does not bring it back."""
    deadline, counted_to = began_ms + allowed_ms, began_ms
    for from_ms, until_ms in sorted(each for each in outages if each.until_ms > began_ms):
        if from_ms < deadline and until_ms > counted_to:
            deadline, counted_to = deadline + until_ms - max(from_ms, counted_to), until_ms
    return deadline - began_ms - allowed_ms


class Outages:
    def __init__(
        self, app: DurakApplication, now_ms: Callable[[], int], shortest_seconds: float
    ) -> None:
        self._app, self._now_ms = app, now_ms
        self._shortest_ms = shortest_seconds * 1000
        self._beat_ms = self._shortest_ms / _BEATS_PER_OUTAGE
        self._stored: tuple[Outage, ...] = ()
        self._sure_at = 0  # when this process last knew that a move could be stored
        self._one_at_a_time = threading.Lock()
        self._stopping = threading.Event()
        with suppress(StoreUnavailable):
            self.beat()
        self._thread = threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True)
        self._thread.start()

    def known(self) -> Sequence[Outage]:
        """With the one that may be going on, or may just have ended. The store is not asked."""
        now = self._now_ms()
        if now - self._sure_at > self._shortest_ms:
            return (*self._stored, Outage(self._sure_at, now))
        return self._stored

    def beat(self) -> None:
        """Afterwards every outage up to now is stored and known. Raises `StoreUnavailable`."""
        with self._one_at_a_time:
            while True:
                with suppress(Conflict):  # another server has stored the same outage
                    return self._beat()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _beat(self) -> None:
        now = self._now_ms()  # first, so that a slow read or write counts as silence
        [(alive_at, needed_until, count)] = self._app.recorder.query(heartbeat.READ)
        if count != len(self._stored):
            self._stored = tuple(
                Outage(**event.body) for event in self._app.raw_events.read(heartbeat.OUTAGES)
            )
        # A server that was watching knows better than the time from another, whose clock may lag.
        silence = Outage(max(alive_at, self._sure_at), now)
        if alive_at <= needed_until and abs(now - alive_at) >= self._beat_ms:
            self._app.recorder.require_no_failed_append()
            if now - silence.from_ms > self._shortest_ms:
                self._store_outage(silence)
            else:
                self._app.recorder.execute([heartbeat.beat(now)])
        self._sure_at = now

    def _store_outage(self, outage: Outage) -> None:
        expected = ExpectedVersion(heartbeat.OUTAGES, len(self._stored))
        length = outage.until_ms - outage.from_ms
        event = DurakEvent(expected.stream, expected.version + 1, "outage_ended", outage._asdict())
        self._app.save(
            event, statements=[heartbeat.beat(outage.until_ms, length)], expected=[expected]
        )
        self._stored += (outage,)
        logger.warning("no move could be stored for %.1f s: clocks stood still", length / 1000)

    def _keep_beating(self) -> None:
        while not self._stopping.wait(self._beat_ms / 1000):
            try:
                self.beat()
            except StoreUnavailable:
                pass  # the follower and the requests report it
            except Exception:  # clocks stand still without this loop, so it must outlive anything
                logger.exception("cannot note that the store is in reach")
                self._stopping.wait(self._shortest_ms / 1000)

"""Following the log from another program, as the library's projections do."""

import threading
from collections import deque
from collections.abc import Sequence

from eventsourcing.persistence import ApplicationRecorder, Notification, Subscription

from durak_api.store.errors import Diverged

_PAGE = 500
_POLL_SECONDS = 0.1


class PollingSubscription(Subscription[ApplicationRecorder]):
    """Gives each later event once, in order. Raises `Diverged` if the store loses one of them."""

    def __init__(self, store: ApplicationRecorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(store, gt, topics)
        self._store, self._wanted_topics = store, topics
        self._searched_to = gt or 0
        self._end = store.max_notification_id() or 0
        self._last_event = self._event_at(self._end)
        self._unread: deque[Notification] = deque()
        self._stopping = threading.Event()
        if self._searched_to > self._end:
            raise Diverged

    def __next__(self) -> Notification:
        while not self._stopping.is_set():
            if self._unread:
                return self._unread.popleft()
            if self._searched_to == self._end:
                self._stopping.wait(_POLL_SECONDS)
            self._read_page()
        raise StopIteration

    def stop(self) -> None:
        super().stop()
        self._stopping.set()

    def _read_page(self) -> None:
        end = self._store.max_notification_id() or 0
        last_event = self._event_at(end)
        start = self._searched_to + 1
        page = self._store.select_notifications(start, _PAGE, end, self._wanted_topics)
        if self._event_at(self._end) != self._last_event:
            raise Diverged
        self._end, self._last_event = end, last_event
        self._unread.extend(page)
        self._searched_to = page[-1].id if len(page) == _PAGE else end

    def _event_at(self, position: int) -> Sequence[Notification]:
        return self._store.select_notifications(position, 1, stop=position)

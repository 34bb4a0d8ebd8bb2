"""Waiting on a feed. A reader is woken only by events that it will be shown."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from durak_api.application.app import DurakApplication
from durak_api.service.lists.feed_spans import spans_added
from durak_api.service.live.feed_pages import FeedPages, Page, PageSize
from durak_api.service.live.presence import Presence
from durak_api.service.pacing import give_way
from durak_api.service.state.history import History
from durak_api.store.read_models.feed_index import FeedIndex


class Feeds:
    def __init__(self, app: DurakApplication) -> None:
        self._store, self._index = app.recorder, FeedIndex(app.recorder.position_column)
        self.pages = FeedPages(app)
        self._lock = threading.Lock()
        self._waiting: defaultdict[str, set[threading.Event]] = defaultdict(set)
        self._stopping = False

    def wait(
        self, feed: str, cursor: str, size: PageSize, seconds: float, client: Presence
    ) -> Page:
        """The next page: empty if time is up, the client has gone, or the server is stopping."""
        give_up = time.monotonic() + seconds
        with self._listening(feed) as news, client.woken_by(news.set):
            while True:
                give_way()  # one event may wake every reader
                news.clear()  # before the read, so that what comes during it is not slept through
                page = self.pages.read(feed, cursor, size)
                cursor, left = page.cursor, give_up - time.monotonic()
                if page.has_news or left <= 0 or client.gone or self._stopping:
                    return page
                news.wait(left)

    def notice_append(self, before: History | None, after: History) -> None:
        if self._waiting:
            self._wake(span.feed for span in spans_added(before, after))

    def notice_positions(self, after: int, through: int) -> None:
        """For a stretch of the log that any server may have written."""
        if self._waiting and through > after:
            rows = self._store.query(self._index.feeds_between(after, through))
            self._wake(feed for (feed,) in rows)

    def wake_all(self) -> None:
        self._wake(list(self._waiting))

    def release_waiters(self) -> None:
        self._stopping = True
        self.wake_all()

    def _wake(self, feeds: Iterable[str]) -> None:
        with self._lock:
            for feed in feeds:
                for news in self._waiting.get(feed, ()):
                    news.set()

    @contextmanager
    def _listening(self, feed: str) -> Iterator[threading.Event]:
        news = threading.Event()
        with self._lock:
            self._waiting[feed].add(news)
        try:
            yield news
        finally:
            with self._lock:
                self._waiting[feed].remove(news)
                if not self._waiting[feed]:
                    del self._waiting[feed]

"""Waiting for events. One follower per process reads the store, however many clients wait."""

import logging
import threading
import time

from durak_api.service.cache import LogCache
from durak_api.service.log import GameLog
from durak_api.store.base import Store
from durak_api.store.errors import Damaged, StoreUnavailable

logger = logging.getLogger("durak.follower")
_RETRY_SECONDS = 0.2


class Follower:
    def __init__(self, store: Store, cache: LogCache) -> None:
        self._store, self._cache = store, cache
        self._position = store.position()
        self.stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="follower", daemon=True)
        self._thread.start()

    def wait(self, log: GameLog, after: int, seconds: float) -> None:
        """Return when the log has passed `after` or ended, time is up, or the server stops."""
        give_up = time.monotonic() + seconds
        with log.changed:
            log.waiters += 1
        try:
            if log.stored_version > log.version:  # seen while nobody was waiting
                self._cache.refresh(log)
            with log.changed:
                while log.version <= after and log.state.status != "finished":
                    left = give_up - time.monotonic()
                    if left <= 0 or self.stopping.is_set():
                        return
                    log.changed.wait(left)
        finally:
            with log.changed:
                log.waiters -= 1

    def release_waiters(self) -> None:
        self.stopping.set()
        for log in self._cache.in_use():
            with log.changed:
                log.changed.notify_all()

    def close(self) -> None:
        self.release_waiters()
        self._thread.join()

    def _follow(self) -> None:
        failing = False
        while not self.stopping.is_set():
            try:
                self._store.await_change()
                self._catch_up()
                if failing:
                    logger.warning("the store is back")
                failing = False
            except Exception as error:  # streams depend on this loop, so it must outlive anything
                if not failing:
                    unexpected = not isinstance(error, StoreUnavailable)
                    logger.error("cannot follow the store: %s", error, exc_info=unexpected)
                failing = True
                self.stopping.wait(_RETRY_SECONDS)

    def _catch_up(self) -> None:
        for position, stream, version in self._store.changes(self._position):
            log = self._cache.find(stream)
            if log is not None and version > log.version:
                log.stored_version = version
                if log.waiters:
                    try:
                        self._cache.refresh(log)
                    except Damaged as damage:
                        logger.error("game %.8s is damaged: %s", stream, damage)
            self._position = position

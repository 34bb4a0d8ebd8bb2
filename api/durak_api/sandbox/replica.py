"""A copy of the store that lags behind it, for a failover that really loses events."""

import sqlite3
from contextlib import closing, suppress

from durak_api.service.assembly import Service
from durak_api.store.errors import Diverged


class Replica:
    """The store as it was when this object was made."""

    def __init__(self, service: Service) -> None:
        self._service, self._position = service, service.store.position()
        self._copy = sqlite3.connect(":memory:")
        with closing(sqlite3.connect(service.settings.db)) as store:
            store.backup(self._copy)

    @property
    def lags(self) -> bool:
        return self._service.store.position() > self._position

    def take_over(self) -> None:
        with closing(sqlite3.connect(self._service.settings.db)) as store:
            self._copy.backup(store)
        # The follower would notice too, but not always before the next request.
        for game in self._service.cache.in_use():
            if game.known is not None:
                with suppress(Diverged):
                    self._service.cache.refresh(game)
        self._service.feeds.wake_all()

    def __del__(self) -> None:
        self._copy.close()

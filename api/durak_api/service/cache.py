"""Recently used logs. Dropping any of them changes nothing but speed."""

import re
import threading
from collections import OrderedDict
from weakref import WeakValueDictionary

from durak_api.service.log import GameLog
from durak_api.service.problems import Problem
from durak_api.store.base import Store

_GAME_ID = re.compile("[0-9a-f]{32}")
_OVERHEAD_IN_EVENTS = 10  # what an empty log weighs


class LogCache:
    def __init__(self, store: Store, max_events: int) -> None:
        self._store, self._max_events = store, max_events
        self._lock = threading.Lock()
        self._recent: OrderedDict[GameLog, int] = OrderedDict()
        self.weight = 0
        # A log that a stream still holds stays findable, so that a move reaches the stream.
        self._in_use: WeakValueDictionary[str, GameLog] = WeakValueDictionary()

    def get(self, game_id: str, *, fresh: bool) -> GameLog:
        """Without `fresh` the log may lag the store, which only a write can safely ignore."""
        log = self.find(game_id)
        if log is not None and log.version and not fresh:
            return log
        if not _GAME_ID.fullmatch(game_id):
            raise Problem("game_not_found", "A game's id is 32 lower-case hexadecimal digits.")
        log = self.slot(game_id)
        self.refresh(log)
        self.keep(log)
        return log

    def slot(self, game_id: str) -> GameLog:
        with self._lock:
            log = self._in_use.get(game_id)
            if log is None:
                log = self._in_use[game_id] = GameLog(game_id)
            return log

    def find(self, game_id: str) -> GameLog | None:
        return self._in_use.get(game_id)

    def in_use(self) -> list[GameLog]:
        with self._lock:
            return list(self._in_use.values())

    def refresh(self, log: GameLog) -> None:
        if rows := self._store.read(log.id, after=log.version):
            log.load(rows)

    def keep(self, log: GameLog) -> None:
        state = log.state
        # Uncapped, a game longer than the cache would be replayed whole for each of its moves.
        weight = min(state.version, self._max_events // 4) + _OVERHEAD_IN_EVENTS
        weight += len(state.setup.deals)  # an arranged deck is about as large as an event
        with self._lock:
            self.weight += weight - self._recent.pop(log, 0)
            self._recent[log] = weight
            while self.weight > self._max_events:
                self.weight -= self._recent.popitem(last=False)[1]

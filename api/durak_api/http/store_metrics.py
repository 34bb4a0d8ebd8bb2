"""The metrics that are read from the store at each scrape, and so are alike on all its servers."""

from collections.abc import Iterator
from typing import get_args

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from durak_api.store.batch import Statement
from durak_api.store.errors import StoreUnavailable
from durak_api.store.read_models import deadlines, game_statuses, lobby
from durak_api.store.recorder import Store


class StoreMetrics(Collector):
    def __init__(self, store: Store, now_ms: int) -> None:
        self._store, self._now_ms = store, now_ms

    def text(self) -> bytes:
        """Empty while the store is down, when the other metrics are needed most."""
        try:
            return generate_latest(self)
        except StoreUnavailable:
            return b""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        counts = dict(self._store.query(game_statuses.COUNTS))
        games = GaugeMetricFamily("durak_games", "Games in the store.", labels=["status"])
        for status in get_args(game_statuses.GameStatus):
            games.add_metric([status], counts.get(status, 0))
        yield games
        yield GaugeMetricFamily(
            "durak_store_bytes", "The size of the store.", self._store.size_in_bytes()
        )
        yield GaugeMetricFamily(
            "durak_bot_lag_seconds",
            "How long the game that has waited longest for a bot's move has waited.",
            self._seconds_since(lobby.OLDEST_BOT_TURN),
        )
        yield GaugeMetricFamily(
            "durak_deadline_lag_seconds",
            "How overdue the oldest deadline is that the server has yet to act on.",
            self._seconds_since(deadlines.NEXT_LOOK),
        )

    def _seconds_since(self, earliest: Statement) -> float:
        [(at_ms,)] = self._store.query(earliest)
        return 0.0 if at_ms is None else max(0.0, (self._now_ms - int(at_ms)) / 1000)

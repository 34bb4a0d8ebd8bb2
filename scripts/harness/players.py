"""Tables that keep playing through faults, and remember every move that was acknowledged."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import httpx

from durak_api import Client

_LONGEST_RUN_SECONDS = 1800


def require(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(f"expected: {what}")


def wait_until(holds: Callable[[], bool], what: str, seconds: float = 60) -> None:
    give_up = time.monotonic() + seconds
    while not holds():
        require(time.monotonic() < give_up, what)
        time.sleep(0.02)


class Players:
    def __init__(self, url: str, tables: int) -> None:
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False)
        self._client = Client(url, patience=60)
        self._acknowledged: list[tuple[str, int, str]] = []  # the game, its version and its hash
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor(tables)
        self._tables = [self._threads.submit(self._play, seed) for seed in range(tables)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._threads.shutdown()
        self._client.close()
        self.http.close()

    def await_progress(self) -> None:
        wanted = len(self._acknowledged) + 30

        def reached() -> bool:
            for table in self._tables:
                if table.done():
                    table.result()
            return len(self._acknowledged) >= wanted

        wait_until(reached, "play goes on")

    def stop_and_check(self) -> str:
        self._stopping.set()
        for table in self._tables:
            table.result()
        games = {game for game, _, _ in self._acknowledged}
        logs = {game: self._client.record(game)["events"] for game in games}
        for game, version, head in self._acknowledged:
            stored = logs[game][version - 1 : version]
            require(stored and stored[0]["hash"] == head, f"version {version} of {game} is there")
        moves = sum(e["rule"] is None and e["version"] > 3 for log in logs.values() for e in log)
        require(moves == len(self._acknowledged), "no move is there twice")
        return f"{moves:,} acknowledged moves in {len(games)} games: each is in the log, once"

    def _play(self, seed: int) -> None:
        rng, give_up = random.Random(seed), time.monotonic() + _LONGEST_RUN_SECONDS
        while not self._stopping.is_set() and time.monotonic() < give_up:
            game = self._client.create_game({"points_to_win": 1}, visibility="public")["id"]
            seats = [self._client.join(game, name) for name in "AB"]
            view = seats[0].view()
            while (
                view["round"] and view["round"]["turn"] is not None and not self._stopping.is_set()
            ):
                seat = seats[view["round"]["turn"]]
                you = seat.view()["you"]
                assert you is not None
                view = seat.act(rng.choice(you["legal_actions"]), expected_version=view["version"])
                self._acknowledged.append((game, view["version"], view["hash"]))

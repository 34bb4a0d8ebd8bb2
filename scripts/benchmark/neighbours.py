"""What one client's heavy use costs the other tables."""

import asyncio
import json
import os
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence

from scripts.benchmark import load
from scripts.benchmark.load import Line, percentile_ms
from scripts.benchmark.processes import peak_megabytes, processor_seconds, worker_of
from scripts.benchmark.run import PACED_SECONDS, PACED_SPELLS, Run
from scripts.harness.long_games import stalled_game, store_game
from scripts.harness.server import Server

OTHERS_RATE = 200  # moves a second
_COLD_READERS = 8
_COLD_STARTS = 3
_BOT_TABLES = 28
_BOT_RULES = {"players": 6, "deck_size": 52, "points_to_win": 25}
_BOT_BURST_SECONDS = 10  # by when they have spent what their budget had saved up
_BOT_STEADY_SECONDS = 5
_EXPERT_GAMES = 8


def others(replies: Sequence[float]) -> str:
    """The slowest is shown too: a stall holds only one move of each table, so p99 can miss it."""
    return (
        f"others at {OTHERS_RATE} moves a second: p99 {percentile_ms(replies, 0.99):.1f} ms, "
        f"slowest {1000 * max(replies):.0f} ms"
    )


def _beside_long_game(
    run: Run, events: int, starts: int, read: Callable[[int, str], Awaitable[object]]
) -> str:
    """Each start is of a new server, which has yet to load the game."""
    db = run.new_db()
    path = f"/v1/games/{store_game(db, stalled_game(events))}"
    os.sync()  # or the first moves' fsyncs would pay for that

    def spell(server: Server) -> tuple[list[float], float]:
        port = server.port
        return asyncio.run(load.latencies_beside(port, OTHERS_RATE, lambda: read(port, path)))

    replies, seconds, peaks = list[float](), [], []
    for _ in range(starts):
        with run.server(db) as server:
            times, took = spell(server)
            replies += times
            seconds.append(took)
            peaks.append(peak_megabytes(worker_of(server)))
    return f"{max(seconds):.1f} s, worker's peak {max(peaks):.0f} MB; {others(replies)}"


def cold_views(run: Run) -> Iterator[str]:
    async def views(port: int, path: str) -> None:
        await asyncio.gather(*(load.download(port, path) for _ in range(_COLD_READERS)))

    events = run.sized(40_000)
    found = _beside_long_game(run, events, _COLD_STARTS, views)
    yield f"{_COLD_READERS} cold views of {events:,} events: {found}"


def long_record(run: Run) -> Iterator[str]:
    events = run.sized(400_000)
    found = _beside_long_game(run, events, 1, lambda port, at: load.download(port, f"{at}/record"))
    yield f"a cold record of {events:,} events: {found}"


def bot_tables(run: Run) -> Iterator[str]:
    async def open_tables(port: int) -> None:
        line = await Line.to(port)
        for _ in range(_BOT_TABLES):
            game = await line.post("/v1/games", {"rules": _BOT_RULES})
            for _ in range(_BOT_RULES["players"]):
                await line.post(f"/v1/games/{game['id']}/players", {"bot": "random"})
        line.close()
        await asyncio.sleep(run.sized(_BOT_BURST_SECONDS))

    async def measure(port: int, worker: int) -> str:
        async def counters() -> tuple[float, float, float]:
            events = await load.metric(port, "durak_events_total")
            return events, processor_seconds(worker), time.perf_counter()

        replies, _ = await load.latencies_beside(port, OTHERS_RATE, lambda: open_tables(port))
        before = await counters()
        await asyncio.sleep(run.sized(_BOT_STEADY_SECONDS))
        events, busy, seconds = (b - a for a, b in zip(before, await counters(), strict=True))
        return (
            f"{_BOT_TABLES} tables of bots: {events / seconds:,.0f} events a second and "
            f"{busy / seconds:.0%} of a core; from their start, {others(replies)}"
        )

    with run.server() as server:
        yield asyncio.run(measure(server.port, worker_of(server)))


def experts(run: Run) -> Iterator[str]:
    async def measure(server: Server) -> str:
        rate, line = await load.peak_rate(server.port, run.seconds) / 2, await Line.to(server.port)
        paths = []
        for _ in range(_EXPERT_GAMES):
            game = await line.post("/v1/games", {"rules": {"points_to_win": 25}})
            paths.append(f"/v1/games/{game['id']}")
            for _ in range(2):
                await line.post(f"{paths[-1]}/players", {"bot": "expert"})
        replies, _ = await load.latencies(server.port, rate, PACED_SPELLS * PACED_SECONDS)
        views = [json.loads(await line.call(path)) for path in paths]
        line.close()
        if any(view["status"] != "playing" for view in views):
            raise RuntimeError("an expert game ended before the measurement did")
        return (
            f"{_EXPERT_GAMES} expert games ({sum(view['version'] for view in views):,} events), "
            f"others at half of peak: move p99 {percentile_ms(replies, 0.99):.1f} ms"
        )

    with run.server() as server:
        yield asyncio.run(measure(server))

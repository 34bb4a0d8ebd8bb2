"""Each measure yields lines of the report. Sides of a ratio take turns, to share the noise."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from statistics import median

from scripts.benchmark import archive, load, peers
from scripts.benchmark.load import Line, Table, percentile_ms
from scripts.harness.postgres import Cluster, find_postgres
from scripts.harness.server import DURAK, Server

_TURNS = 11
_PACED_SPELLS = 4
_PACED_SECONDS = 2.5
_IDLE_STREAMS = 2000
_EXPERT_GAMES = 8
_ROOT = str(Path(__file__).parents[2])
_numbers = count()


@dataclass
class Run:
    folder: Path
    seconds: float

    def new_db(self) -> str:
        return str(self.folder / f"{next(_numbers)}.db")

    def server(self, db: str | None = None, workers: int = 1) -> Server:
        return Server(db or self.new_db(), self.folder, workers=workers)

    def peak(self, server: Server, **how: bool) -> float:
        return asyncio.run(load.peak_rate(server.port, self.seconds, **how))

    def median_peak(self, server: Server) -> float:
        return _medians({"peak": lambda: self.peak(server)})["peak"][0]


def _medians(sides: Mapping[str, Callable[[], float]]) -> dict[str, tuple[float, list[float]]]:
    """For each side, its median rate and, turn by turn, the first side's rate over its own."""
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(1 + _TURNS):
        for name, side in sides.items():
            os.sync()  # or one side's fsync would pay for what another left unwritten
            rates[name].append(side())
    first = next(iter(rates.values()))
    return {  # the first turn only warms up
        name: (median(own[1:]), [a / b for a, b in zip(first[1:], own[1:], strict=True)])
        for name, own in rates.items()
    }


def _spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} times, from {min(ratios):.2f} to {max(ratios):.2f}"


def throughput(run: Run) -> Iterator[str]:
    peer = peers.BoardgameIo(run.folder / "boardgame")
    bare = (sys.executable, "-m", "scripts.benchmark.empty_server")
    with (
        run.server() as ours,
        Server(run.new_db(), run.folder, program=bare, env={"PYTHONPATH": _ROOT}) as empty,
        peer.server(on_files=True) as files,
        peer.server(on_files=False) as memory,
    ):
        rates = _medians(
            {
                "durable moves on SQLite": lambda: run.peak(ours),
                "empty Flask route": lambda: asyncio.run(load.empty_rate(empty.port, run.seconds)),
                "with an Idempotency-Key": lambda: run.peak(ours, keyed=True),
                "with a view before each": lambda: run.peak(ours, look=True),
                "boardgame.io on FlatFile": lambda: peer.rate(files, run.seconds),
                "boardgame.io in memory": lambda: peer.rate(memory, run.seconds),
            }
        )
    for name, (rate, ratios) in rates.items():
        yield f"{name}: {rate:,.0f} a second (the first line is {_spread(ratios)})"


def _latency(run: Run, db: str, store: str) -> Iterator[str]:
    """Each paced spell runs at half of the peak measured just before it."""
    with run.server(db) as one, run.server(db) as two:
        run.peak(one)
        for where, port in (("none", None), ("the same server", one.port), ("another", two.port)):
            peaks, replies, arrivals = [], [], []
            for _ in range(_PACED_SPELLS):
                peaks.append(run.peak(one))
                spell = asyncio.run(load.latencies(one.port, peaks[-1] / 2, _PACED_SECONDS, port))
                replies += spell[0]
                arrivals += spell[1]
            to_stream = (
                f"; to the stream p99 {percentile_ms(arrivals, 0.99):.1f} ms" if port else ""
            )
            yield (
                f"{store} at {median(peaks) / 2:,.0f} moves a second, streams on {where}: move p50 "
                f"{percentile_ms(replies, 0.5):.1f} ms, p99 {percentile_ms(replies, 0.99):.1f} ms"
                + to_stream
            )


def latency(run: Run) -> Iterator[str]:
    yield from _latency(run, run.new_db(), "SQLite")


def postgres(run: Run) -> Iterator[str]:
    programs = find_postgres()
    if programs is None:
        yield "SKIPPED: PostgreSQL is not installed"
        return
    with Cluster(programs) as cluster:
        with run.server(cluster.new_database()) as server:
            yield f"durable moves on PostgreSQL: {run.median_peak(server):,.0f} a second"
        yield from _latency(run, cluster.new_database(), "PostgreSQL")


def streams(run: Run) -> Iterator[str]:
    async def measure(plain: Server, loaded: Server) -> str:
        line, idle = await Line.to(loaded.port), []
        for _ in range(_IDLE_STREAMS):
            game = await line.post("/v1/games", {})
            idle.append(await Line.to(loaded.port))
            idle[-1].send(f"/v1/games/{game['id']}/stream")
            await idle[-1].reader.readuntil(b"game_created")
        kept = []
        for _ in range(_TURNS):  # long enough for rounds of heartbeats
            rates = [await load.peak_rate(s.port, run.seconds) for s in (plain, loaded)]
            kept.append(rates[1] / rates[0])
        if f"durak_open_streams {_IDLE_STREAMS}.0".encode() not in await line.call("/metrics"):
            raise RuntimeError("some streams closed")
        pages = sum(int(Path(f"/proc/{p}/statm").read_text().split()[1]) for p in loaded.pids())
        for each in (line, *idle):
            each.close()
        megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
        return (
            f"{_IDLE_STREAMS} idle streams: {megabytes:.0f} MB, {median(kept):.0%} of the move rate"
        )

    with run.server() as plain, run.server() as loaded:
        yield asyncio.run(measure(plain, loaded))


async def _timed(call: Awaitable[object]) -> float:
    began = time.perf_counter()
    await call
    return time.perf_counter() - began


def growth(run: Run) -> Iterator[str]:
    dbs = {rounds: run.new_db() for rounds in (1_000, 10_000)}
    stored = [archive.fill(db, rounds) for rounds, db in dbs.items()]

    async def measure(*servers: Server) -> dict[str, list[list[float]]]:
        times: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
        lines = [await Line.to(server.port) for server in servers]
        tables = [await Table.open(line, 0) for line in lines]
        for step in range(400):
            for side, (line, table, ids) in enumerate(zip(lines, tables, stored, strict=True)):
                times["move"][side].append(await table.play(line, next(table.moves)))
                times["view"][side].append(await _timed(line.call(table.path)))
                query = ("", "status=finished", "preset=basic", "player=Player+1")[step % 4]
                times["lobby"][side].append(await _timed(line.call(f"/v1/games?{query}")))
                if step < len(stored[0]):
                    first_look = line.call(f"/v1/games/{ids[step]}")
                    times["view of an uncached game"][side].append(await _timed(first_look))
        early, late = [await Table.open(lines[0], 0, points=25) for _ in range(2)]
        for move in islice(late.moves, len(load.script(0, 25)[1]) - 300):
            await late.play(lines[0], move)
        for moves in zip(early.moves, late.moves, strict=False):
            for side, table in enumerate((early, late)):
                times["series"][side].append(await table.play(lines[0], moves[side]))
        for line in lines:
            line.close()
        return times

    for rounds, db in dbs.items():
        yield f"audit of {rounds:,} rounds: {_audit(db)}"
    with run.server(dbs[1_000]) as small, run.server(dbs[10_000]) as large:
        for name, sides in asyncio.run(measure(small, large)).items():
            before, after = (1000 * median(side) for side in sides)
            what = (
                "move, early and late in a series to 25"
                if name == "series"
                else f"{name}, 1,000 and 10,000 rounds stored"
            )
            yield f"{what}: {before:.2f} and {after:.2f} ms ({after / before:.2f} times)"


def _audit(db: str) -> str:
    with subprocess.Popen([*DURAK, "audit", "--db", db, "--json"], stdout=subprocess.PIPE) as audit:
        peak_kb = 0
        while audit.poll() is None:
            status = Path(f"/proc/{audit.pid}/status").read_text()
            peak_kb = max(peak_kb, int((status.partition("VmHWM:")[2] or "0").split()[0]))
            time.sleep(0.1)
        summary = json.loads(audit.communicate()[0])
    return f"{summary['events'] / summary['seconds']:,.0f} events a second, {peak_kb / 1000:.0f} MB"


def experts(run: Run) -> Iterator[str]:
    async def measure(server: Server) -> str:
        rate, line = await load.peak_rate(server.port, run.seconds) / 2, await Line.to(server.port)
        paths = []
        for _ in range(_EXPERT_GAMES):
            game = await line.post("/v1/games", {"rules": {"points_to_win": 25}})
            paths.append(f"/v1/games/{game['id']}")
            for _ in range(2):
                await line.post(f"{paths[-1]}/players", {"bot": "expert"})
        replies, _ = await load.latencies(server.port, rate, _PACED_SPELLS * _PACED_SECONDS)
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


def library(run: Run) -> Iterator[str]:
    peer = peers.install_durakgame(run.folder / "durakgame")
    rates = _medians(
        {
            "ours": lambda: peers.library_rate(run.seconds / 3),
            "theirs": lambda: peers.durakgame_rate(peer, run.seconds / 3),
        }
    )
    (ours, _), (theirs, ratios) = rates.values()
    yield f"self-play moves a second: {ours:,.0f}, durakgame {theirs:,.0f} ({_spread(ratios)})"


MEASURES = {
    measure.__name__: measure
    for measure in (throughput, latency, postgres, streams, growth, experts, library)
}

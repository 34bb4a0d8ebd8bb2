"""Many streams, a large store and a long record."""

import asyncio
import json
import resource
import secrets
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from durak.library.game import log_of
from scripts.benchmark import archive, load
from scripts.benchmark.load import Line, Table, timed
from scripts.benchmark.processes import megabytes, run_durak, worker_of
from scripts.benchmark.run import TURNS, Run
from scripts.harness.long_games import stalled_game, store_game
from scripts.harness.server import Server


def streams(run: Run) -> Iterator[str]:
    yield _idle_streams(run, run.sized(2_000))


def many_streams(run: Run) -> Iterator[str]:
    yield _idle_streams(run, run.sized(10_000))


def _idle_streams(run: Run, count: int) -> str:
    async def measure(plain: Server, loaded: Server) -> str:
        line, idle = await Line.to(loaded.port), []
        for _ in range(count):
            game = await line.post("/v1/games", {})
            idle.append(await Line.to(loaded.port))
            idle[-1].send(f"/v1/games/{game['id']}/stream")
            await idle[-1].reader.readuntil(b"game_created")
        rates, kept = [], []
        for _ in range(run.sized(TURNS)):  # long enough for rounds of heartbeats
            without = await load.peak_rate(plain.port, run.seconds)
            rates.append(await load.peak_rate(loaded.port, run.seconds))
            kept.append(rates[-1] / without)
        if await load.metric(loaded.port, "durak_open_streams") != count:
            raise RuntimeError("some streams closed")
        worker, in_all = megabytes(worker_of(loaded)), sum(map(megabytes, loaded.pids()))
        for each in (line, *idle):
            each.close()
        return (
            f"{count:,} idle streams: {worker:.0f} MB in the worker and {in_all:.0f} MB in all, "
            f"{median(rates):,.0f} moves a second, {median(kept):.0%} of the rate without them"
        )

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with run.server() as plain, run.server(DURAK_MAX_STREAMS=str(count)) as loaded:
        return asyncio.run(measure(plain, loaded))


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
                times["view"][side].append(await timed(line.call(table.path)))
                query = ("", "status=finished", "preset=basic", "player=Player+1")[step % 4]
                times["lobby"][side].append(await timed(line.call(f"/v1/games?{query}")))
                if step < len(stored[0]):
                    first_look = line.call(f"/v1/games/{ids[step]}")
                    times["view of an uncached game"][side].append(await timed(first_look))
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
    audit = run_durak("audit", "--db", db, "--json")
    summary = json.loads(audit.output)
    rate = summary["events"] / summary["seconds"]
    return f"{rate:,.0f} events a second, {audit.peak_megabytes:.0f} MB"


def verify(run: Run) -> Iterator[str]:
    for wanted in (1_000, run.sized(730_000)):
        db, game = run.new_db(), stalled_game(wanted)
        game_id, record = store_game(db, game), f"{db}.json"
        key = secrets.token_hex(32)
        export = run_durak("export", game_id, "--db", db, "-o", record, DURAK_SIGNING_KEY=key)
        check = run_durak("verify", record)
        size = Path(record).stat().st_size / 1e6
        yield (
            f"a record of {len(log_of(game)):,} events ({size:.1f} MB): "
            f"export {export.seconds:.1f} s and {export.peak_megabytes:.0f} MB, "
            f"verify {check.seconds:.1f} s and {check.peak_megabytes:.0f} MB"
        )

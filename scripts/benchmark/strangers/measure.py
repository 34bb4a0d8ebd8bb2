"""One stranger sends a case's requests without pause, while other tables play."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle

from scripts.benchmark import load
from scripts.benchmark.load import percentile_ms
from scripts.benchmark.neighbours import OTHERS_RATE
from scripts.benchmark.run import NO_POSTGRES, Run
from scripts.benchmark.strangers.cases import Case, all_cases
from scripts.benchmark.strangers.heavy_games import store_heavy_games
from scripts.harness.postgres import Cluster, find_postgres


def strangers(run: Run) -> Iterator[str]:
    yield from _beside_each_case(run, run.new_db(), "SQLite")


def strangers_on_postgres(run: Run) -> Iterator[str]:
    programs = find_postgres()
    if programs is None:
        yield NO_POSTGRES
        return
    with Cluster(programs) as cluster:
        yield from _beside_each_case(run, cluster.new_database(), "PostgreSQL")


async def send_for(seconds: float, port: int, case: Case) -> int:
    """Returns how many replies began in that time."""
    requests, answered = cycle(case.requests), 0

    async def keep_sending() -> None:
        nonlocal answered
        while True:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                writer.write(next(requests))
                with suppress(ConnectionError):  # the server need not read all of a bad request
                    status = await reader.readline()
                    if int(status[9:12] or 0) not in case.statuses:
                        raise RuntimeError(f"{case.title}: {status + await reader.read(900)!r}")
                    answered += 1
                    while await reader.read(1 << 20):
                        pass
            finally:
                writer.transport.abort()

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as senders:
            for _ in range(case.connections):
                senders.create_task(keep_sending())
    return answered


def _beside_each_case(run: Run, db: str, store: str) -> Iterator[str]:
    results = []
    for case in all_cases(store_heavy_games(run, db)):
        os.sync()  # or the first moves' fsyncs would pay for what came before
        with run.server(db) as server:
            replies, answered = asyncio.run(_beside(server.port, 2 * run.seconds, case))
        p99, slowest = percentile_ms(replies, 0.99), 1000 * max(replies)
        results.append((p99, slowest, case.title))
        yield f"{case.title} ({answered:,} replies): p99 {p99:.0f} ms, slowest {slowest:.0f} ms"
    (p99, _, title), slowest = max(results), max(each[1] for each in results)
    yield (
        f"{store}, {len(results)} cases beside {OTHERS_RATE} moves a second: the worst p99 is "
        f"{p99:.0f} ms ({title}), and the slowest move {slowest:.0f} ms"
    )


async def _beside(port: int, seconds: float, case: Case) -> tuple[list[float], int]:
    answered = []

    async def stranger() -> None:
        answered.append(await send_for(seconds, port, case))

    replies, _ = await load.latencies_beside(port, OTHERS_RATE, stranger)
    return replies, answered[0]

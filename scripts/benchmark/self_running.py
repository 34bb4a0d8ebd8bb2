"""What the server's own clocks cost other tables, and what a keyring's statistics cost."""

import asyncio
from collections.abc import Iterator
from statistics import median

import orjson

from durak_api.util.times import now_ms, parse_time
from scripts.benchmark import load
from scripts.benchmark.load import TABLES, Line, percentile_ms
from scripts.benchmark.neighbours import OTHERS_RATE, others
from scripts.benchmark.run import Run, medians, spread

_RUNNING = 10_000
_CLOCK_TURNS = 55  # since the difference is much smaller than one turn's noise
_FALLING_DUE = 1000
_BURST_CLOCK_SECONDS = 12  # longer than it takes to set the tables up
_COUNTED_GAMES = 300
_PEOPLE = 20
_READS = 200


def running_clocks(run: Run) -> Iterator[str]:
    """Both stores hold the same games, so that only the clocks differ."""
    count = run.sized(_RUNNING)
    with run.server() as timed, run.server() as untimed:
        asyncio.run(_deal(timed.port, count, {"seconds_per_move": 3600, "on_timeout": "autoplay"}))
        asyncio.run(_deal(untimed.port, count, {}))
        sides = {"timed": lambda: run.peak(timed), "untimed": lambda: run.peak(untimed)}
        rates = medians(sides, run.sized(_CLOCK_TURNS))
    yield (
        f"{count:,} running clocks: {rates['timed'][0]:,.0f} moves a second, against "
        f"{rates['untimed'][0]:,.0f} with none ({spread(rates['untimed'][1])})"
    )


def deadlines(run: Run) -> Iterator[str]:
    for count, on_timeout in ((1, "lose"), (_FALLING_DUE, "lose"), (_FALLING_DUE, "autoplay")):
        count, seconds = run.sized(count), 1 + run.sized(_BURST_CLOCK_SECONDS)
        with run.server() as server:
            found = asyncio.run(_burst(server.port, count, seconds, on_timeout))
        yield f"{count:,} deadlines under {on_timeout}: {found}"


async def _burst(port: int, count: int, clock_seconds: int, on_timeout: str) -> str:
    """Tables that were dealt later get shorter clocks, so all fall due within about a second."""
    due_ms, line = now_ms() + clock_seconds * 1000, await Line.to(port)
    paths = await _deal(port, count, {"on_timeout": on_timeout}, due_ms)
    await asyncio.sleep((due_ms - now_ms()) / 1000 - 1)

    async def until_the_last_has_passed() -> None:
        await asyncio.sleep(2)
        for path in paths[:: -max(1, count // 20)]:
            await line.call(f"{path}/events?after=7&wait=60")

    replies, _ = await load.latencies_beside(port, OTHERS_RATE, until_the_last_has_passed)
    due, delays = [], []
    for path in paths:
        await line.call(f"{path}/events?after=7&wait=60")
        created, *_, dealt, passed = orjson.loads(await line.call(f"{path}/events?limit=8"))[
            "events"
        ]
        due.append(parse_time(dealt["at"]) + created["data"]["seconds_per_move"] * 1000)
        delays.append((parse_time(passed["at"]) - due[-1]) / 1000)
    line.close()
    return (
        f"due within {(max(due) - min(due)) / 1000:.1f} s, and kept after p50 "
        f"{percentile_ms(delays, 0.5):,.0f} ms, at most {1000 * max(delays):,.0f} ms; "
        + others(replies)
    )


async def _deal(
    port: int, count: int, table: dict[str, object], due_ms: int | None = None
) -> list[str]:
    paths: list[str] = []
    numbers = iter(range(count))

    async def deal_some() -> None:
        line = await Line.to(port)
        for _ in numbers:
            clock = {"seconds_per_move": (due_ms - now_ms()) // 1000 + 1} if due_ms else {}
            path = f"/v1/games/{(await line.post('/v1/games', table | clock))['id']}"
            for name in "AB":
                await line.post(f"{path}/players", {"name": name})
            paths.append(path)
        line.close()

    await asyncio.gather(*(deal_some() for _ in range(TABLES)))
    return paths


def statistics(run: Run) -> Iterator[str]:
    count = run.sized(_COUNTED_GAMES)
    with run.server() as small, run.server() as large:
        few = asyncio.run(_keyring_with(small.port, count))
        many = asyncio.run(_keyring_with(large.port, 10 * count))
        times = medians(
            {
                "many": lambda: asyncio.run(_read_seconds(large.port, many)),
                "few": lambda: asyncio.run(_read_seconds(small.port, few)),
            }
        )
    yield (
        f"a keyring's statistics: {1000 * times['many'][0]:.2f} ms at {10 * count:,} games, "
        f"against {1000 * times['few'][0]:.2f} ms at {count:,} ({spread(times['few'][1])})"
    )


async def _keyring_with(port: int, games: int) -> str:
    """Its header."""
    line = await Line.to(port)
    ring = f"Authorization: Bearer {(await line.post('/v1/keyrings', {}))['token']}\r\n"
    for number in range(games):
        await _play_one(line, ring, number)
    line.close()
    return ring


async def _read_seconds(port: int, ring: str) -> float:
    line = await Line.to(port)
    reads = [await load.timed(line.call("/v1/keyring/stats", None, ring)) for _ in range(_READS)]
    line.close()
    return median(reads)


async def _play_one(line: Line, ring: str, number: int) -> None:
    created = await line.call("/v1/games", orjson.dumps({"reference": "chat"}), ring)
    path = f"/v1/games/{orjson.loads(created)['id']}"
    for person in (number % _PEOPLE, (number + 1) % _PEOPLE):
        join = {"name": "Guest", "reference": f"user-{person}"}
        await line.call(f"{path}/players", orjson.dumps(join), ring)
    await line.call(f"{path}/actions?seat=0", b'{"type": "resign"}', ring)

"""A light HTTP client that plays real games at many tables at once."""

import asyncio
import random
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, Self

import orjson

from durak import Game
from durak.model.cards import ordered_deck

TABLES = 16


class Line:
    """One keep-alive connection. A full client would cost more than the server under test."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self._writer = reader, writer

    @classmethod
    async def to(cls, port: int) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    def send(self, path: str, body: bytes | None = None, headers: str = "") -> None:
        if body is not None:
            headers += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        start = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: localhost\r\n"
        self._writer.write(f"{start}{headers}\r\n".encode() + (body or b""))

    async def call(self, path: str, body: bytes | None = None, headers: str = "") -> bytes:
        self.send(path, body, headers)
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0])
        content = await self.reader.readexactly(length)
        if head[9:10] != b"2":
            raise RuntimeError(f"{path}: {content!r}")
        return content

    async def post(self, path: str, body: object) -> Any:
        return orjson.loads(await self.call(path, orjson.dumps(body)))

    def close(self) -> None:
        self._writer.close()


class Move(NamedTuple):
    seat: int
    version: int  # of the game before it
    body: bytes


@cache
def script(seed: int, points: int = 5) -> tuple[dict[str, Any], list[Move]]:
    """A game's set-up and its random legal moves. Knowing the decks saves a look before each."""
    rng, deck = random.Random(seed), ordered_deck(36)
    deals = [{"dealer": 0, "deck": rng.sample(deck, len(deck))} for _ in range(2 * points - 1)]
    rules = {"points_to_win": points}
    game, moves = Game(rules, seed=seed, deals=deals), []
    while game.turn is not None:
        action, version = rng.choice(game.legal_actions), game.view()["version"]
        body = orjson.dumps({**action.to_json(), "expected_version": version})
        moves.append(Move(game.turn, version, body))
        game.play(action)
    return {"rules": rules, "deals": deals}, moves


@dataclass
class Table:
    path: str
    auth: list[str]
    moves: Iterator[Move]
    sent_at: dict[int, float] = field(default_factory=dict)  # by the version of the move's event

    @classmethod
    async def open(cls, line: Line, seed: int, points: int = 5) -> Self:
        setup, moves = script(seed, points)
        path = f"/v1/games/{(await line.post('/v1/games', setup))['id']}"
        joined = [await line.post(f"{path}/players", {"name": name}) for name in "AB"]
        return cls(path, [f"Authorization: Bearer {j['token']}\r\n" for j in joined], iter(moves))

    async def play(self, line: Line, move: Move, keyed: bool = False) -> float:
        """Returns the seconds that the move took."""
        key = f"Idempotency-Key: {uuid.uuid4()}\r\n" if keyed else ""
        began = time.perf_counter()
        if move.seat == 0:  # seat 1 has the stream
            self.sent_at[move.version + 1] = began
        await line.call(f"{self.path}/actions", move.body, self.auth[move.seat] + key)
        return time.perf_counter() - began


async def peak_rate(port: int, seconds: float, *, keyed: bool = False, look: bool = False) -> float:
    """Moves a second, each table moving as soon as it can."""
    lines, tables = await _seated(port)
    began = time.perf_counter()

    async def play(table: Table, line: Line) -> int:
        for made, move in enumerate(table.moves):
            if time.perf_counter() - began > seconds:
                line.close()
                return made
            if look:
                await line.call(table.path, None, table.auth[move.seat])
            await table.play(line, move, keyed)
        raise RuntimeError("a series ended before the turn did: use fewer --seconds")

    return sum(await asyncio.gather(*map(play, tables, lines))) / (time.perf_counter() - began)


async def _seated(port: int) -> tuple[list[Line], list[Table]]:
    lines = [await Line.to(port) for _ in range(TABLES)]
    return lines, [await Table.open(line, seed, points=12) for seed, line in enumerate(lines)]


async def empty_rate(port: int, seconds: float) -> float:
    began, body = time.perf_counter(), script(0)[1][0].body

    async def ask() -> int:
        line, made = await Line.to(port), 0
        while time.perf_counter() - began < seconds:
            await line.call("/empty", body)
            made += 1
        line.close()
        return made

    return sum(await asyncio.gather(*(ask() for _ in range(TABLES)))) / (
        time.perf_counter() - began
    )


async def latencies(
    port: int, rate: float, seconds: float, stream_port: int | None = None
) -> tuple[list[float], list[float]]:
    """Seconds to each reply, and to each move's arrival on the opponent's stream, at a set rate."""
    replies: list[float] = []
    arrivals: list[float] = []

    async def listen(table: Table, line: Line) -> None:
        while text := await line.reader.readline():
            if text.startswith(b"id: ") and (sent := table.sent_at.pop(int(text[4:]), None)):
                arrivals.append(time.perf_counter() - sent)

    async def play(table: Table, line: Line, rng: random.Random) -> None:
        due = began
        for move in table.moves:
            due += rng.expovariate(rate / TABLES)
            if due - began > seconds:
                break
            await asyncio.sleep(due - time.perf_counter())
            replies.append(await table.play(line, move))

    lines, tables = await _seated(port)
    streams = [await Line.to(stream_port) for _ in tables] if stream_port else []
    listeners = []
    for table, stream in zip(tables, streams, strict=False):
        stream.send(f"{table.path}/stream", None, table.auth[1])
        await stream.reader.readuntil(b"first_attacker_chosen")
        listeners.append(asyncio.create_task(listen(table, stream)))
    began = time.perf_counter()
    await asyncio.gather(*map(play, tables, lines, map(random.Random, range(TABLES))))
    await asyncio.sleep(0.3)
    for listener in listeners:
        listener.cancel()
    for line in lines + streams:
        line.close()
    return replies, arrivals


async def latencies_beside(
    port: int, rate: float, job: Callable[[], Awaitable[object]]
) -> tuple[list[float], float]:
    """Seconds to each reply, at a set rate for as long as a job lasts, and the job's seconds."""
    replies: list[float] = []

    async def play(table: Table, line: Line, rng: random.Random) -> None:
        due = time.perf_counter()
        for move in table.moves:
            due += rng.expovariate(rate / TABLES)
            await asyncio.sleep(due - time.perf_counter())
            if running.done():
                line.close()
                return
            replies.append(await table.play(line, move))
        raise RuntimeError("a series ended before the job did")

    lines, tables = await _seated(port)
    running = asyncio.create_task(timed(job()))
    await asyncio.gather(*map(play, tables, lines, map(random.Random, range(TABLES))))
    return replies, await running


async def download(port: int, path: str) -> None:
    """Read a JSON reply of any size to its end, and keep none of it."""
    line, end = await Line.to(port), b""
    line.send(path, None, "Connection: close\r\n")
    head = await line.reader.readuntil(b"\r\n\r\n")
    while piece := await line.reader.read(1 << 16):
        end = (end + piece)[-8:]
    line.close()
    whole = b"chunked" not in head or end.endswith(b"\r\n0\r\n\r\n")
    if head[9:12] != b"200" or not whole:
        raise RuntimeError(f"{path} failed or broke off: {head!r}")


async def metric(port: int, name: str) -> float:
    line = await Line.to(port)
    text = (await line.call("/metrics")).decode()
    line.close()
    return float(text.partition(f"\n{name} ")[2].split()[0])


async def timed(call: Awaitable[object]) -> float:
    began = time.perf_counter()
    await call
    return time.perf_counter() - began


def percentile_ms(seconds: Sequence[float], share: float) -> float:
    return 1000 * sorted(seconds)[int(share * len(seconds))]

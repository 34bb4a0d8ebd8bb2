"""Every combination of the lobby's filters, on a store of many games."""

import asyncio
from collections.abc import Iterator
from itertools import product
from statistics import median
from urllib.parse import urlencode

from durak.engine.referee import decide
from durak.model.actions import RESIGN, Action
from durak.model.chance import SeedChain
from durak.model.commands import Act, Command, CreateGame, Join
from durak.model.evolve import replay
from durak.model.options import resolve_options
from durak_api.application.app import DurakApplication
from durak_api.store import open_store
from durak_api.store.batch import Statement
from durak_api.util.times import format_time, now_ms
from scripts.benchmark.load import Line, timed
from scripts.benchmark.run import NO_POSTGRES, Run
from scripts.harness.postgres import Cluster, find_postgres
from scripts.harness.stored_games import as_stored

_GAMES = 100_000
_OLDEST_AND_ODD = 12
_GAMES_PER_WRITE = 500
_TRIES = 5
_NAMED = "status=playing&player=steady"
_chance = SeedChain(bytes(32))


def lobby(run: Run) -> Iterator[str]:
    games, began_ms = run.sized(_GAMES), now_ms() - 10**7
    with open_store(run.new_db()) as scratch:
        app = DurakApplication(store=scratch)
        changes = [_listing(app, number, began_ms + number) for number in range(games)]
    queries = _queries(format_time(began_ms + games // 2))

    def report(store_name: str, db: str) -> str:
        with run.server(db) as server:
            times = asyncio.run(_median_ms(server.port, queries))
        slowest = max(times, key=times.__getitem__)
        return (
            f"lobby of {games:,} games on {store_name}: ?{_NAMED} {times[_NAMED]:.1f} ms; of "
            f"{len(times)} combinations, median {median(times.values()):.1f} ms and slowest "
            f"{times[slowest]:.1f} ms (?{slowest})"
        )

    yield report("SQLite", _filled(run.new_db(), changes))
    programs = find_postgres()
    if programs is None:
        yield NO_POSTGRES
        return
    with Cluster(programs) as cluster:
        db = _filled(cluster.new_database(), changes)
        cluster.sql("ANALYZE", db)  # as autovacuum would have, while the store grew
        yield report("PostgreSQL", db)


def _listing(app: DurakApplication, number: int, at_ms: int) -> list[Statement]:
    """All but the oldest few are finished games of `basic` with `steady`: the worst for a scan."""
    odd = number < _OLDEST_AND_ODD
    rules = resolve_options({"preset": "podkidnoy" if odd and number % 2 else "basic"})
    commands: list[Command] = [
        Join("steady", "", bot="steady"),
        Join("Rare" if odd else f"Player {number % 1000}", ""),
        Act(1, Action(RESIGN)),
    ]
    create = CreateGame(f"{number:032x}", rules, _chance.commitment, visibility="public")
    events = decide(None, create, _chance)
    for command in commands[: 1 + number % 3] if odd else commands:
        events += decide(replay(events), command, _chance)
    _, changes = as_stored(app, events, _chance.secret, at_ms)
    return [(sql, values) for sql, values in changes if "durak_lobby" in sql]


def _filled(db: str, changes: list[list[Statement]]) -> str:
    """The lobby reads no events, so only its own tables are filled."""
    with open_store(db) as store:
        for start in range(0, len(changes), _GAMES_PER_WRITE):
            store.execute([s for game in changes[start : start + _GAMES_PER_WRITE] for s in game])
    return db


def _queries(middle: str) -> list[str]:
    choices = {
        "status": (None, "waiting", "playing", "finished"),
        "preset": (None, "basic", "podkidnoy"),
        "player": (None, "steady", "Rare"),
        "since": (None, middle),
        "until": (None, middle),
    }
    return [
        urlencode({name: value for name, value in zip(choices, values, strict=True) if value})
        for values in product(*choices.values())
    ]


async def _median_ms(port: int, queries: list[str]) -> dict[str, float]:
    line, times = await Line.to(port), {}
    for query in queries:
        tries = [await timed(line.call(f"/v1/games?{query}")) for _ in range(_TRIES)]
        times[query] = 1000 * median(tries)
    line.close()
    return times

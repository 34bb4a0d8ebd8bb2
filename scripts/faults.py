"""Faults under load, on both stores: `python -m scripts.faults [--kills N]`. Needs Linux.

Eight tables play without pause. Every drill checks that service, streams included,
returns by itself. At the end, every acknowledged action must be in the log and the audit must pass.
"""

import json
import random
import resource
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import httpx

from scripts.harness.players import Players, require, wait_until
from scripts.harness.postgres import Cluster, find_postgres
from scripts.harness.server import DURAK, Server

_WORKERS = 2
_READINESS_SECONDS = 0.5  # /readyz trusts a write for a moment
_AT_ONCE = 8  # of each kind of request, which is more than a worker has connections
Fault = Callable[[], AbstractContextManager[None]]


@dataclass(frozen=True)
class Plan:
    kills: int
    tables: int = 8
    prompt_seconds: float = 5  # the longest that a request may wait for its 503


@contextmanager
def locked_file(db: str) -> Iterator[None]:
    with closing(sqlite3.connect(db, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def no_room_for_files(server: Server) -> Iterator[None]:
    """The kernel refuses the workers' writes, as it does on a full disk."""
    limit, workers = resource.RLIMIT_FSIZE, server.pids()[1:]
    before = [resource.prlimit(pid, limit, (1, resource.prlimit(pid, limit)[1])) for pid in workers]
    try:
        yield
    finally:
        for pid, limits in zip(workers, before, strict=True):
            resource.prlimit(pid, limit, limits)


@contextmanager
def no_room_in_postgres(cluster: Cluster, db: str) -> Iterator[None]:
    """Every append raises PostgreSQL's own disk-full error, though other tables have room."""
    body = "BEGIN RAISE 'could not extend file: No space left' USING ERRCODE = 'disk_full'; END"
    cluster.sql(f"CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$", db)
    cluster.sql(
        "CREATE TRIGGER no_room BEFORE INSERT ON stored_events EXECUTE FUNCTION no_room()", db
    )
    yield
    cluster.sql("DROP TRIGGER no_room ON stored_events", db)


@contextmanager
def stopped(cluster: Cluster, mode: str) -> Iterator[None]:
    cluster.stop(mode)
    try:
        yield
    finally:
        cluster.start()


def ask_all_at_once(http: httpx.Client, game: str) -> float:
    """Writes and /readyz must get a 503, and reads that or an answer. Returns the longest wait."""
    asks = [("POST", "/v1/games"), ("GET", "/readyz"), ("GET", f"/v1/games/{game}")] * _AT_ONCE
    with ThreadPoolExecutor(len(asks)) as threads:
        replies = list(threads.map(lambda ask: http.request(*ask), asks))
    for (_, path), reply in zip(asks, replies, strict=True):
        refused = reply.status_code == 503 and "Retry-After" in reply.headers
        require(refused or (game in path and reply.status_code == 200), f"a 503 from {path}")
    return max(reply.elapsed.total_seconds() for reply in replies)


def outage(server: Server, other: Server, players: Players, fault: Fault, plan: Plan) -> str:
    wait_until(lambda: server.has_booted(_WORKERS), "every worker is up")
    http, pids = players.http, server.pids()
    game = http.post("/v1/games").json()["id"]
    with http.stream("GET", f"/v1/games/{game}/stream?after=1") as stream:
        with fault():
            time.sleep(_READINESS_SECONDS)
            took = max(ask_all_at_once(http, game) for _ in range(2))  # as it begins, and later
            require(took < plan.prompt_seconds, f"a prompt 503, not {took:.1f} s")
            require(http.get("/healthz").status_code == 200, "the process answers")
        began = time.monotonic()
        wait_until(lambda: http.get("/readyz").status_code == 200, "ready again")
        back = time.monotonic() - began
        players.await_progress()
        join = f"{other.url}/v1/games/{game}/players"  # which only the follower can see
        wait_until(lambda: http.post(join, json={"name": "After"}).is_success, "a join elsewhere")
        require("id: 2" in stream.iter_lines(), "a stream opened before the fault goes on")
    require(server.pids() == pids, "no restart")
    return f"503 in {took:.2f} s, ready {back:.2f} s after the fault ended"


def drill(db: str, folder: Path, plan: Plan, faults: dict[str, Fault | None]) -> Iterator[str]:
    rng = random.Random(0)
    with (
        Server(db, folder, workers=_WORKERS) as server,
        Server(db, folder) as other,
        Players(server.url, plan.tables) as players,
    ):
        for _ in range(plan.kills):
            players.await_progress()
            time.sleep(rng.uniform(0, 0.1))
            server.kill()
            server.start()
        yield f"{plan.kills} kills: play went on after each"
        for name, fault in faults.items():
            players.await_progress()
            cause = fault or (lambda: no_room_for_files(server))
            yield f"{name}: {outage(server, other, players, cause, plan)}"
        yield players.stop_and_check()
    audit = subprocess.run(
        [*DURAK, "audit", "--db", db, "--json"], capture_output=True, check=False
    )
    require(audit.returncode == 0, f"the audit passes: {audit.stdout!r}")
    yield f"audit: {json.loads(audit.stdout)['events']:,} events, all valid"


def on_sqlite(folder: Path, plan: Plan) -> Iterator[str]:
    db = str(folder / "faults.db")
    return drill(db, folder, plan, {"locked file": lambda: locked_file(db), "no space": None})


def on_postgres(folder: Path, plan: Plan, cluster: Cluster) -> Iterator[str]:
    db = cluster.new_database()
    faults: dict[str, Fault | None] = {
        "restart": lambda: stopped(cluster, "fast"),
        "crash": lambda: stopped(cluster, "immediate"),
        "frozen": cluster.frozen,
        "standby missing": cluster.missing_standby,
        "no space": lambda: no_room_in_postgres(cluster, db),
    }
    return drill(db, folder, plan, faults)


@click.command(help=__doc__)
@click.option("--kills", type=click.IntRange(0, 1000), default=50, show_default=True)
def main(kills: int) -> None:
    plan, programs = Plan(kills), find_postgres()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for line in on_sqlite(folder, plan):
            click.echo(f"SQLite, {line}")
        if programs is None:
            raise click.ClickException("PostgreSQL is not installed, so its drills did not run.")
        for line in on_postgres(folder, plan, stack.enter_context(Cluster(programs))):
            click.echo(f"PostgreSQL, {line}")


if __name__ == "__main__":
    main()

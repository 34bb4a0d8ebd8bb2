"""The backend in the docs, as it stands there, at a thousand tables."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from durak.model.actions import ACTION_OF_EVENT
from durak_api import Client
from durak_api.util.times import now_ms, parse_time
from scripts.benchmark.load import percentile_ms
from scripts.benchmark.run import Run
from scripts.harness.documented import documented_backend

_TABLES = 1000
_LONGEST_SECONDS = 900


def backend(run: Run) -> Iterator[str]:
    """A second reader of the same feed times each move from its date, since the backend is busy."""
    tables, folder = run.sized(_TABLES), Path(tempfile.mkdtemp(dir=run.folder))
    saved, delays, own_moves, events = folder / "keyring", [], 0, 0
    with run.server() as server, Client(server.url) as client:
        ring, cursor = client.keyring(), None
        saved.write_text(ring.token)
        command = [sys.executable, "-c", documented_backend(server.url), str(tables)]
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=folder) as process:
            while process.poll() is None:
                if time.perf_counter() - began > _LONGEST_SECONDS:
                    process.kill()
                page, cursor = ring.events(cursor, wait=0.5)
                moves = [event for event in page if event["type"] in ACTION_OF_EVENT]
                delays += [(now_ms() - parse_time(move["at"])) / 1000 for move in moves]
                own_moves += sum(move["data"]["seat"] == move["seat"] for move in moves)
                events += len(page)
        seconds = time.perf_counter() - began
    if process.returncode:
        raise RuntimeError("the backend did not finish its games")
    yield (
        f"a backend at {tables:,} tables: all played in {seconds:.0f} s, at "
        f"{own_moves / seconds:,.0f} of its own moves and {events / seconds:,.0f} events a second; "
        f"a move reaches the feed's reader in p50 {percentile_ms(delays, 0.5):.0f} ms, "
        f"p99 {percentile_ms(delays, 0.99):.0f} ms"
    )

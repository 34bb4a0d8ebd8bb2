"""What the sandbox adds to a client's test."""

import time
from collections.abc import Callable, Iterator
from statistics import median

from durak_api import Client
from durak_api.testing import Sandbox
from scripts.benchmark.run import Run


def sandbox(run: Run) -> Iterator[str]:
    def start_and_stop() -> None:
        with Sandbox():
            pass

    yield _timed("a start and a stop", start_and_stop, run.sized(5))
    with Sandbox() as running, Client(running.url) as client:

        def run_out_a_clock() -> None:
            running.reset()
            game = running.scenario("timeout", steps=0)["game"]
            running.advance(601)
            if client.view(game["id"])["status"] != "finished":
                raise RuntimeError("The clock did not run out.")

        yield _timed("a reset", running.reset, run.sized(100))
        yield _timed("a scenario", lambda: running.scenario("transfer"), run.sized(100))
        yield _timed(
            "a reset and a ten-minute clock that runs out", run_out_a_clock, run.sized(100)
        )


def _timed(what: str, work: Callable[[], object], times: int) -> str:
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append((time.perf_counter() - began) * 1000)
    return f"{what}: {median(spans):.1f} ms, from {min(spans):.1f} to {max(spans):.1f}"

"""Threads that play several rounds at once, each over a connection of its own."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import TypeVar

from durak_api.cli.conform.background import fulfil, result_of
from durak_api.cli.conform.probe import Crew, Probe

T = TypeVar("T")


def side_by_side(
    tasks: Sequence[Callable[[Probe], T]], probe: Probe, jobs: int
) -> Generator[T, None, None]:
    """The results in the order of the tasks. Closing this stops all tasks at their next request."""
    futures: list[Future[T]] = [Future() for _ in tasks]
    to_do, crew = deque(zip(tasks, futures, strict=True)), Crew()

    def work(own_probe: Probe) -> None:
        with closing(own_probe):
            while not crew.dismissed.is_set():
                try:
                    task, future = to_do.popleft()
                except IndexError:
                    return
                fulfil(future, partial(task, own_probe))

    try:
        for _ in range(min(jobs, len(tasks))):
            threading.Thread(target=work, args=(probe.for_worker(crew),), daemon=True).start()
        yield from map(result_of, futures)
    finally:
        crew.dismissed.set()

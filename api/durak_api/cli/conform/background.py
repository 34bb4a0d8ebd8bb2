"""Work in other threads, which Ctrl-C does not wait for.

Python joins the threads of a `ThreadPoolExecutor` before it exits, even those that are waiting
for a rate limit or a silent server. These are daemon threads instead.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")
_SIGNAL_CHECK_SECONDS = 0.1  # on Windows, a signal does not end a wait for a lock


def in_background(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=fulfil, args=(future, work), daemon=True).start()
    return future


def fulfil(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


def result_of(future: Future[T]) -> T:
    while not future.done():
        wait([future], _SIGNAL_CHECK_SECONDS)
    return future.result()

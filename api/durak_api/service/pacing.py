"""Long work is done in short slices, with the worker's other requests served between them."""

import threading
import time
from collections import deque

FEW_EVENTS = 32  # more than a move brings, and handled without standing in line
_SLICE_SECONDS = 0.003
_PAUSE_SECONDS = 0.001  # not 0, after which gevent may resume without looking at its sockets

_lock = threading.Lock()
_line: deque[threading.Event] = deque()


def give_way() -> None:
    """Call before a slice. All long jobs stand in one line, so many delay a move no more than one.

    A plain lock would not do: a job that lets it go takes it again before another wakes.
    """
    my_turn = threading.Event()
    with _lock:
        _line.append(my_turn)
        _line[0].set()
    try:
        my_turn.wait()
        time.sleep(_PAUSE_SECONDS)
    finally:
        with _lock:
            _line.remove(my_turn)
            if _line:
                _line[0].set()


class Pacer:
    """For work whose cost cannot be told beforehand. Call it after each small step."""

    def __init__(self) -> None:
        self._slice_ends = time.perf_counter() + _SLICE_SECONDS

    def __call__(self) -> None:
        if time.perf_counter() >= self._slice_ends:
            give_way()
            self._slice_ends = time.perf_counter() + _SLICE_SECONDS

"""Endgame analysis for the API: bounded, cached, and off the request path."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

from durak.errors import InvalidInput
from durak.model.events import Event
from durak.search.analysis import RoundAnalysis, analyze_round, require_exact
from durak_api.service.bots.background import BackgroundProcesses, ProcessDied
from durak_api.service.problems import Problem
from durak_api.service.state.history import History
from durak_api.store.batch import Head

logger = logging.getLogger("durak.analysis")
MAX_ROUNDS_PER_PAGE = 10
_CACHED_ROUNDS = 4096
_MAX_WAITING = 8


class Analyst:
    def __init__(self) -> None:
        self._background = BackgroundProcesses(1)
        # By the round's last event, since a number may mean another round after a restore.
        self._known: OrderedDict[Head, RoundAnalysis] = OrderedDict()
        self._one_at_a_time = threading.Lock()
        self._places = threading.Semaphore(_MAX_WAITING)

    def page(
        self, history: History, after: int, limit: int, before_working: Callable[[], None]
    ) -> dict[str, Any]:
        """`before_working` may raise to refuse the work. A cached page does not call it."""
        state, ends = history.state, history.metadata.round_ends
        try:
            require_exact(state)
        except InvalidInput as reason:
            raise Problem("not_applicable", str(reason)) from None
        numbers = range(after + 1, min(after + limit, state.rounds_ended) + 1)
        cached = [self._known.get(ends[number - 1]) for number in numbers]
        if None in cached:
            before_working()
        rounds = [
            known or self._analyze(history, n) for n, known in zip(numbers, cached, strict=True)
        ]
        return {"rounds": rounds, "rounds_ended": state.rounds_ended}

    def close(self) -> None:
        self._background.close()

    def _analyze(self, history: History, number: int) -> RoundAnalysis:
        if not self._places.acquire(blocking=False):
            raise Problem("rate_limited", "Too many analyses are waiting.", retry_after=2)
        end = history.metadata.round_ends[number - 1]
        before, last = history.round_span(number)

        def pages() -> Iterator[list[Event]]:
            return ([entry.event for entry in page] for page in history.pages(before, last))

        try:
            with self._one_at_a_time:
                if end not in self._known:
                    start = history.state_at(before)
                    self._known[end] = self._background.call(analyze_round, start, pages=pages)
                    if len(self._known) > _CACHED_ROUNDS:
                        self._known.popitem(last=False)
                return self._known[end]
        except ProcessDied as error:
            logger.error("cannot analyse game %.8s: %s", history.id, error)
            detail = "The process that analyses games was stopped before it finished."
            raise Problem("rate_limited", detail, retry_after=2) from None
        finally:
            self._places.release()

"""What the routes under /sandbox do. A method's name and docstring go into their contract."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from durak_api.sandbox.clock import DEFAULT_START_MS, LATEST_MS
from durak_api.sandbox.faults import DEFAULT_SECONDS, Fault
from durak_api.sandbox.findings import findings
from durak_api.sandbox.instance import Instance, SharedParts, empty_store
from durak_api.sandbox.proxy import FaultyProxy
from durak_api.sandbox.scenarios.common import common_scenarios
from durak_api.sandbox.scenarios.from_rules import scenarios_of_rules
from durak_api.sandbox.scenarios.scenario import Scenario
from durak_api.sandbox.scenarios.staging import Stage
from durak_api.service.bots.background import BackgroundProcesses
from durak_api.service.problems import Problem

Json = dict[str, Any]


class Controls:
    def __init__(self, seed: int, rule_packs: Sequence[str]) -> None:
        self._seed = seed
        self._shared = SharedParts(",".join(rule_packs), BackgroundProcesses(1), empty_store())
        self._cleaner = ThreadPoolExecutor(1)  # closing waits for threads, and a reset need not
        self._start(seed, DEFAULT_START_MS)

    def reset(self, seed: int | None = None, now: int = DEFAULT_START_MS) -> Json:
        """Start again with an empty store, no faults and an empty report.

        The same requests, sent one at a time, then get the same bytes. Open streams and long polls
        end.
        """
        _require_in_range(now)
        former = self.instance
        self._start(self._seed if seed is None else seed, now)
        former.release_waiters()
        self._cleaner.submit(former.close)
        return self._status()

    def advance_clock(self, advance: float) -> Json:
        """Move the clock on.

        The reply comes once every deadline on the way has been kept, and the bots have answered.
        The time counts towards a long poll's `wait`, a stall and `Retry-After`.
        """
        milliseconds = round(advance * 1000)
        _require_in_range(self.instance.clock.now_ms() + milliseconds)
        self.instance.service.advance(milliseconds)
        return self._status()

    def list_scenarios(self) -> Json:
        """List the situations that a game can be put in."""
        return {"scenarios": [each.to_json() for each in self._scenarios.values()]}

    def play_scenario(self, name: str, steps: int | None = None) -> Json:
        """Make a new game in a named situation.

        A step that a rule refuses is left for you to send, as `next`. A `wait` step moves the
        clock of all games.
        """
        if name not in self._scenarios:
            detail = f"No scenario is named {name!a:.100}. GET /sandbox/scenarios lists them."
            raise Problem("not_found", detail)
        return Stage(self.instance, self._scenarios[name]).play(steps)

    def add_fault(
        self, operation: str, fault: str, times: int = 1, seconds: int | None = None
    ) -> Json:
        """Make the next calls of an operation meet a fault.

        The faults of one operation are met in the order in which they were added.
        """
        if seconds is None:
            seconds = DEFAULT_SECONDS.get(fault, 0)
        elif fault not in DEFAULT_SECONDS:
            raise Problem("not_applicable", f"Only {', '.join(DEFAULT_SECONDS)} take seconds.")
        self.proxy.faults.add(Fault(operation, fault, times, seconds))
        return {"pending_faults": self.proxy.faults.to_json()}

    def get_report(self) -> Json:
        """See what the client has done wrong since the last reset."""
        return {
            "findings": findings(self.proxy.log),
            "pending_faults": self.proxy.faults.to_json(),
            "request_count": len(self.proxy.log),
        }

    def close(self) -> None:
        self._shared.thinkers.interrupt()
        self.instance.close()
        self._cleaner.shutdown()
        self._shared.thinkers.close()

    def _start(self, seed: int, start_ms: int) -> None:
        self.instance = Instance(seed, start_ms, self._shared)
        self.proxy = FaultyProxy(self.instance)

    def _status(self) -> Json:
        return {"seed": self.instance.seed, "now": self.instance.service.clock_and_luck.now()}

    @cached_property
    def _scenarios(self) -> dict[str, Scenario]:
        every = (*common_scenarios(), *scenarios_of_rules(self.instance.service.packs))
        return {scenario.name: scenario for scenario in every}


def _require_in_range(now_ms: int) -> None:
    if not 0 <= now_ms < LATEST_MS:
        raise Problem("not_applicable", "The sandbox's clock runs from 1970 until 2100.")

"""Running checks against one server."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple

from durak_api.cli.conform.check import Check, Inconclusive
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Breach, NoAnswer
from durak_api.cli.conform.revision import offered_revision
from durak_api.cli.conform.workers import side_by_side

_SILENCES_BEFORE_GIVING_UP = 3


class Outcome(NamedTuple):
    check: Check
    verdict: Literal["passed", "failed", "skipped"]
    seconds: float = 0.0
    reason: str = ""
    curl: str = ""
    unanswered: bool = False


class Run:
    def __init__(self, probe: Probe, revision: int | None, jobs: int = 1) -> None:
        self._probe, self._jobs = probe, jobs
        self.revision = revision
        self.greeting = Check("server", "lists-its-options", self._learn_the_revision)

    def outcomes(self, checks: Sequence[Check]) -> Generator[Outcome, None, None]:
        """In the order of the checks, whichever of them ends first."""
        greeting = _attempt(self.greeting, self._probe)
        yield greeting
        if greeting.verdict == "failed":
            return
        tasks = [partial(_attempt, c) for c in checks if c.side_by_side and self._is_offered(c)]
        silences = 0
        # The workers start when the first of their outcomes is asked for.
        with closing(side_by_side(tasks, self._probe, self._jobs)) as from_workers:
            for check in checks:
                if silences >= _SILENCES_BEFORE_GIVING_UP:
                    from_workers.close()
                    yield Outcome(check, "skipped", reason="The server has stopped answering.")
                elif not self._is_offered(check):
                    yield Outcome(check, "skipped", reason=f"Revision {check.revision} is needed.")
                else:
                    in_worker = check.side_by_side
                    outcome = next(from_workers) if in_worker else _attempt(check, self._probe)
                    silences = silences + 1 if outcome.unanswered else 0
                    yield outcome

    def _is_offered(self, check: Check) -> bool:
        return check.revision <= (self.revision or 1)

    def _learn_the_revision(self, probe: Probe) -> None:
        found = offered_revision(probe)
        self.revision = self.revision or found
        if found < self.revision:
            raise Breach(f"The server offers only revision {found}.", probe.last_request)


def _attempt(check: Check, probe: Probe) -> Outcome:
    started = time.monotonic()
    try:
        breach = _breach_of(check, probe)
    except Inconclusive as reason:
        return Outcome(check, "skipped", time.monotonic() - started, str(reason))
    seconds = time.monotonic() - started
    if breach is None:
        return Outcome(check, "passed", seconds)
    probe.setups.clear()  # they may be spoilt, and the failed request must stay repeatable
    return Outcome(check, "failed", seconds, str(breach), breach.curl, isinstance(breach, NoAnswer))


def _breach_of(check: Check, probe: Probe) -> Breach | None:
    try:
        check.trial(probe)
    except Breach as breach:
        return breach
    except KeyError as field:
        return Breach(f"A reply lacks the field {field}.", probe.last_request)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        # Checks read replies as the contract describes them, and this one is otherwise.
        return Breach(f"A reply does not have the contract's shape: {error}.", probe.last_request)
    return None

"""Running checks against one server."""

import time
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from durak.model.options import OPTION_SPECS
from durak.rules import CATALOGUE
from durak_api.cli.conform.check import Check
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Breach, NoAnswer

_SILENCES_BEFORE_GIVING_UP = 3


class Outcome(NamedTuple):
    check: Check
    verdict: Literal["passed", "failed", "skipped"]
    seconds: float = 0.0
    reason: str = ""
    curl: str = ""


class Run:
    def __init__(self, probe: Probe, revision: int | None) -> None:
        self._probe, self._silences = probe, 0
        self.revision = revision

    def outcomes(self, checks: Sequence[Check]) -> Iterator[Outcome]:
        greeting = self._attempt(Check("server", "lists-its-options", self._learn_the_revision))
        yield greeting
        if greeting.verdict == "failed":
            return
        for check in checks:
            if self._silences >= _SILENCES_BEFORE_GIVING_UP:
                yield Outcome(check, "skipped", reason="The server has stopped answering.")
            elif check.revision > (self.revision or 1):
                yield Outcome(check, "skipped", reason=f"Revision {check.revision} is needed.")
            else:
                yield self._attempt(check)

    def _learn_the_revision(self, probe: Probe) -> None:
        reply = probe.get("/v1/presets", revision=CATALOGUE.newest_revision)
        if reply.status in (400, 422):  # the first revision has no such parameter
            reply = probe.get("/v1/presets")
        reply.has_status(200, "Asking a Durak server for its presets")
        offered = {option["name"] for option in reply["options"]}
        since = [spec.since_revision for name, spec in OPTION_SPECS.items() if name in offered]
        found = max(since, default=1)
        self.revision = self.revision or found
        reply.require(found >= self.revision, f"The server offers only revision {found}.")

    def _attempt(self, check: Check) -> Outcome:
        started, breach = time.monotonic(), self._breach_of(check)
        seconds = time.monotonic() - started
        self._silences = self._silences + 1 if isinstance(breach, NoAnswer) else 0
        if breach is None:
            return Outcome(check, "passed", seconds)
        return Outcome(check, "failed", seconds, str(breach), breach.curl)

    def _breach_of(self, check: Check) -> Breach | None:
        try:
            check.trial(self._probe)
        except Breach as breach:
            return breach
        except KeyError as field:
            return Breach(f"A reply lacks the field {field}.", self._probe.last_request)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            # Checks read replies as the contract describes them, and this one is otherwise.
            what = f"A reply does not have the contract's shape: {error}."
            return Breach(what, self._probe.last_request)
        return None

"""What `durak verify` prints, in words and as JSON."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import click

from durak_api.audit.archives.archive import Gap, Outcome, Summary
from durak_api.audit.report import Failure, Finding, UnreadableRecord
from durak_api.cli.display.painter import counted
from durak_api.util.printable import printable

_VERDICTS = {
    True: click.style("VALID", "green"),
    False: click.style("INVALID", "red"),
    None: "UNREADABLE",
}
_COUNTS = ("valid", "invalid", "unreadable")


def outcome_in_words(outcome: Outcome, source: str | None) -> str:
    if isinstance(outcome, UnreadableRecord):
        where = f"{source}: " if source and source not in str(outcome) else ""
        return f"{_VERDICTS[None]}  {printable(f'{where}{outcome}')}"
    if isinstance(outcome, Failure):
        return f"{_VERDICTS[False]}  {printable(outcome)}"
    game = printable(outcome.game[:64] + (f" in {source}" if source else ""))
    heading = f"{_VERDICTS[outcome.valid]}  game {game}"
    if outcome.failure is not None:
        return f"{heading}: {printable(outcome.failure)}"
    return _with_findings(heading, outcome.proved, outcome.not_proved)


def outcome_as_json(outcome: Outcome, source: str | None) -> dict[str, Any]:
    where = {"source": source} if source else {}
    if isinstance(outcome, UnreadableRecord):
        return {"valid": None, "unreadable": str(outcome), **where}
    if isinstance(outcome, Failure):
        return {"valid": False, "game": None, "failure": asdict(outcome)}
    return outcome.to_json() | where


def summary_in_words(summary: Summary) -> str:
    counts = ", ".join(f"{summary.counts[name]:,} {name}" for name in _COUNTS)
    heading = f"{_VERDICTS[summary.valid]}  archive: {counts}."
    if summary.passed_over:
        heading += f" Passed over {counted(summary.passed_over, 'other file')}."
    gaps = map(_as_finding, summary.gaps.values())
    return _with_findings(heading, summary.proved, [*summary.not_proved, *gaps])


def summary_as_json(summary: Summary) -> dict[str, Any]:
    return {
        "valid": summary.valid,
        "summary": {
            **{name: summary.counts[name] for name in _COUNTS},
            "passed_over": summary.passed_over,
            "games_not_proved": {gap.check: gap.games for gap in summary.gaps.values()},
        },
        "proved": [*map(asdict, summary.proved)],
        "not_proved": [*map(asdict, summary.not_proved)],
    }


def _as_finding(gap: Gap) -> Finding:
    example = "" if gap.is_alike else f", such as {gap.game}"
    return Finding(gap.check, f"In {counted(gap.games, 'game')}{example}: {gap.detail}")


def _with_findings(heading: str, proved: Iterable[Finding], not_proved: Iterable[Finding]) -> str:
    return "\n".join(
        [
            heading,
            *(f"  proved      {finding.detail}" for finding in proved),
            *(f"  not proved  {finding.detail}" for finding in not_proved),
        ]
    )

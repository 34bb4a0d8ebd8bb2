import math
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from fnmatch import fnmatchcase
from typing import BinaryIO

import click
import httpx

from durak.errors import InvalidInput
from durak.rules import CATALOGUE
from durak_api.cli.conform.check import Check
from durak_api.cli.conform.junit import junit_xml
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.promises import PROMISES
from durak_api.cli.conform.round_checks import round_checks
from durak_api.cli.conform.run import Outcome, Run
from durak_api.cli.display.painter import counted
from durak_api.client.http_client import checked_url
from durak_api.util.printable import printable
from durak_api.util.urls import shown_url


@click.command("conform")
@click.argument("url")
@click.option(
    "--only",
    "patterns",
    metavar="PATTERN",
    multiple=True,
    help="Run only a group, such as retries, or checks such as 'rounds/*-1'. May be repeated.",
)
@click.option(
    "--junit",
    metavar="FILE",
    type=click.File("wb", lazy=False),
    help="Also write the results as JUnit XML.",
)
@click.option(
    "--revision",
    type=click.IntRange(1, CATALOGUE.newest_revision),
    help="Hold the server to this revision of the rules.  [default: the one that it offers]",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 30),
    default=10,
    show_default=True,
    help="How long a reply or a streamed event may take.",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1, 32),
    default=8,
    show_default=True,
    help="How many recorded rounds to play at once.",
)
@click.option("--no-pacing", is_flag=True, help="For a server whose rate limits are off.")
def command(
    url: str,
    patterns: tuple[str, ...],
    junit: BinaryIO | None,
    revision: int | None,
    timeout: int,
    jobs: int,
    no_pacing: bool,
) -> None:
    """Test a server against the rules and the protocol.

    It plays about 170 games at URL, within the default rate limits, which takes over two minutes.
    Two of them are public, and are ended at once. Each failure comes with a request to repeat.
    Exits with 0 if all checks pass, and with 1 if any fails.
    """
    server, checks, outcomes = _server_at(url), _chosen(patterns), []
    started = time.monotonic()
    with closing(Probe(server, timeout, _Waiter().wait, paced=not no_pacing)) as probe:
        run = Run(probe, revision, jobs)
        try:
            with closing(run.outcomes(checks)) as running:
                for outcome in running:
                    outcomes.append(outcome)
                    _show(outcome)
        except BaseException:  # such as Ctrl-C. An empty file would not be valid XML
            not_run = [run.greeting, *checks][len(outcomes) :]
            outcomes += [Outcome(c, "skipped", reason="The run was stopped.") for c in not_run]
            raise
        finally:
            if junit:
                junit.write(junit_xml(shown_url(server), outcomes, time.monotonic() - started))
                junit.flush()  # click would hide a full disk
    raise SystemExit(_sum_up(outcomes, run.revision))


def _server_at(url: str) -> httpx.URL:
    try:
        server = checked_url(url)
    except InvalidInput as error:
        raise click.UsageError(str(error)) from None
    if server.query:
        raise click.UsageError("Give the server's URL without a query.")
    return server.copy_with(fragment=None)


def _chosen(patterns: Sequence[str]) -> list[Check]:
    checks, wanted = [*PROMISES, *round_checks()], set()
    for pattern in patterns:
        found = {c.id for c in checks if pattern == c.group or fnmatchcase(c.id, pattern)}
        if not found:
            groups = ", ".join(dict.fromkeys(check.group for check in checks))
            raise click.UsageError(f"No check matches {pattern!a}. The groups are {groups}.")
        wanted |= found
    return [check for check in checks if check.id in wanted or not patterns]


class _Waiter:
    """Says once that the run is waiting, however many workers are."""

    def __init__(self) -> None:
        self._lock, self._announced_until = threading.Lock(), -math.inf

    def wait(self, seconds: float) -> None:
        with self._lock:
            now = time.monotonic()
            if seconds > 2 and now >= self._announced_until:
                self._announced_until = now + seconds
                click.echo(f"Waiting {math.ceil(seconds)} s for the rate limit.", err=True)
        time.sleep(seconds)


def _show(outcome: Outcome) -> None:
    if outcome.verdict == "passed":
        click.echo(f"{click.style('ok', 'green')}    {outcome.check.id}")
    elif outcome.verdict == "failed":
        click.echo(f"{click.style('FAIL', 'red')}  {outcome.check.id}")
        click.echo(f"      {printable(outcome.reason)}\n      {printable(outcome.curl)}")


def _sum_up(outcomes: Sequence[Outcome], revision: int | None) -> int:
    skips = Counter(outcome.reason for outcome in outcomes if outcome.verdict == "skipped")
    for reason, count in skips.items():
        click.echo(f"{click.style('skip', 'yellow')}  {counted(count, 'check')}. {reason}")
    counts = Counter(outcome.verdict for outcome in outcomes)
    totals = f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
    click.echo(f"{totals}, under revision {revision}." if revision else f"{totals}.")
    return 1 if counts["failed"] else 0

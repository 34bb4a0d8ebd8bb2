"""Plants each mutant in a forked copy of one pytest run, which stops at its first failure."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TextIO

import click
import pytest

from scripts.mutation.mutants import Mutant, mutants_of

ROOT = Path(__file__).resolve().parents[2]
_GAME_TESTS = (
    "tests/rules",
    *(f"--ignore=tests/rules/test_{name}.py" for name in ("properties", "chance", "packs")),
    "tests/compatibility/test_library_games.py",
)
_VERIFIER = (
    *("chain", "signing", "chain_check", "verify", "rules_check", "placeholder_deck"),
    *("recorded_commands", "signed_moves", "player_keys", "roster"),
)
_VERIFIER_TESTS = (
    *("each_check", "fine_points", "later_rules", "tampering", "formats"),
    *("forged_moves", "player_keys", "hosted_records", "scope_of_proof"),
)
# The files to change, and the tests that must notice.
TARGETS = {
    "rules": (
        [
            "rules/**/*.py",
            *(f"engine/{name}.py" for name in ("play", "referee", "rounds", "seating")),
        ],
        "domain/durak",
        _GAME_TESTS,
    ),
    "evolve": (["model/evolve.py", "model/state.py"], "domain/durak", _GAME_TESTS),
    "views": (["engine/views.py", "model/wire.py"], "domain/durak", _GAME_TESTS),
    "verifier": (
        [f"*/{name}.py" for name in _VERIFIER],
        "api/durak_api/audit",
        tuple(f"tests/audit/test_{name}.py" for name in _VERIFIER_TESTS),
    ),
}
_SLOWEST_TEST_SECONDS = 0.12  # of processor time. Slower ones are left out: the score is a floor
_HUNG_SECONDS = 5


def _described(mutant: Mutant) -> str:
    return f"{mutant.path.relative_to(ROOT)}:{mutant.line}: {mutant.change}"


class _Mutating:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, mutants: Sequence[Mutant]) -> None:
        self._mutants, self._failed = mutants, False
        self.survivors: list[Mutant] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._failed |= report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        seconds = self._passed(None, session.items)
        if len(seconds) < len(session.items):
            pytest.exit(f"{session.items[len(seconds)].nodeid} fails with no mutant.", 1)
        timed = sorted(zip(seconds, session.items, strict=True), key=lambda pair: pair[0])
        tests = [test for took, test in timed if took < _SLOWEST_TEST_SECONDS]
        for mutant in self._mutants:
            passed = len(self._passed(mutant, tests))
            if passed < len(tests):
                tests.insert(0, tests.pop(passed))  # it may well catch the next one too
            else:
                self.survivors.append(mutant)
                click.echo(_described(mutant))
        return True

    def _passed(self, mutant: Mutant | None, tests: Sequence[pytest.Item]) -> list[float]:
        """The seconds that each test took, up to the first that fails or hangs."""
        context = multiprocessing.get_context("fork")
        results, sender = context.Pipe(duplex=False)
        child = context.Process(target=self._run, args=(mutant, tests, sender))
        child.start()
        sender.close()
        seconds = []
        with results, contextlib.suppress(EOFError):
            while results.poll(None if mutant is None else _HUNG_SECONDS):
                seconds.append(results.recv())
        child.join(0.5)
        if child.exitcode:  # a mutant that could not be planted must not count as caught
            pytest.exit(f"The run failed at {mutant and mutant.change}.", 1)
        child.kill()
        child.join()
        return seconds

    def _run(self, mutant: Mutant | None, tests: Sequence[pytest.Item], to: Connection) -> None:
        if mutant is not None:
            mutant.plant()
        for test, following in zip(tests, [*tests[1:], None], strict=True):
            began = time.process_time()
            test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
            if self._failed:
                return
            to.send(time.process_time() - began)


@click.command()
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.option(
    "--survivors-of",
    "earlier",
    type=click.File(encoding="utf-8"),
    help="The output of a whole run on the same source, after which only tests were added.",
)
def main(target: str, earlier: TextIO | None) -> None:
    """List the mutants of one part that no test catches, and give the score. Needs `fork`."""
    os.chdir(ROOT)
    patterns, folder, tests = TARGETS[target]
    files = sorted(path for pattern in patterns for path in (ROOT / folder).glob(pattern))
    files = [path for path in files if path.name != "packs.py"]  # its tests are all slow
    mutants = [mutant for path in files for mutant in mutants_of(path)]
    listed = None if earlier is None else earlier.read().splitlines()
    plugin = _Mutating([each for each in mutants if listed is None or _described(each) in listed])
    quiet = ["-p", "no:terminal", "-p", "no:cacheprovider", "-o", "addopts=", "-s"]
    if pytest.main([*quiet, "--import-mode=importlib", *tests], [plugin]):
        raise click.ClickException("The tests do not pass as they stand.")
    caught = len(mutants) - len(plugin.survivors)
    click.echo(f"{target}: {caught} of {len(mutants)} caught ({caught / len(mutants):.1%})")


if __name__ == "__main__":
    main()

"""Rounds overlap, and nothing that a person reads depends on which of them ends first."""

import re
import signal
import subprocess
import sys
import threading
from contextlib import closing
from xml.etree import ElementTree

import httpx
import pytest

from durak_api.cli.conform.check import Check, shared
from durak_api.cli.conform.probe import Dismissed, Probe
from durak_api.cli.conform.replies import Breach, NoAnswer
from durak_api.cli.conform.run import Run
from durak_api.cli.conform.workers import side_by_side
from scripts.harness.server import clean_env
from tests.conform.faulty_proxy import faulty_proxy
from tests.support.cli import durak

SHORT_ROUNDS = ["open-12", "open-13", "open-14"]
ONLY_THOSE = ("--only", "rounds/open-1[234]")
# A test run that was started in the background inherits an ignored Ctrl-C.
IN_A_TERMINAL = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from durak_api.cli import main
main()
"""


@pytest.fixture
def probe(shared_server):
    with closing(Probe(httpx.URL(shared_server.url), 30, pytest.fail, paced=False)) as probe:
        yield probe


def verdicts(probe, trials, jobs):
    checks = [Check("group", str(n), trial, side_by_side=True) for n, trial in enumerate(trials)]
    outcomes = list(Run(probe, None, jobs).outcomes(checks))[1:]
    assert [outcome.check for outcome in outcomes] == checks
    return [outcome.verdict for outcome in outcomes]


def backwards(*faults):
    """Trials that end from the last to the first, so all must be running at once."""
    ended = [threading.Event() for _ in faults]

    def trial(number, fault):
        def run(probe):
            assert all(later.wait(30) for later in ended[number + 1 :])
            ended[number].set()
            if fault:
                raise fault("It is wrong.", probe.last_request)

        return run

    return [trial(number, fault) for number, fault in enumerate(faults)]


def test_recorded_rounds_overlap_and_are_reported_in_order(shared_server, tmp_path):
    all_three = threading.Barrier(3, timeout=30)

    def meet(sent):
        if sent.path == "/v1/games":
            all_three.wait()

    with faulty_proxy(shared_server.port, meet) as url:
        done = durak("conform", url, *ONLY_THOSE, "--jobs", 3, "--junit", tmp_path / "out.xml")
    assert re.findall("^ok +rounds/(.*)", done.stdout, re.MULTILINE) == SHORT_ROUNDS, done.output
    cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert [case.get("name") for case in cases] == ["lists-its-options", *SHORT_ROUNDS]


def test_outcomes_keep_the_order_of_the_checks(probe):
    assert verdicts(probe, backwards(Breach, None, None), jobs=3) == ["failed", "passed", "passed"]


def test_giving_up_does_not_depend_on_what_ended_first(probe):
    trials = backwards(NoAnswer, None, NoAnswer, NoAnswer, NoAnswer, None)
    due = ["failed", "passed", "failed", "failed", "failed", "skipped"]
    assert verdicts(probe, trials, jobs=6) == due


def test_there_are_as_many_workers_as_jobs(probe):
    pair, threads = threading.Barrier(2, timeout=30), set()

    def trial(_):
        threads.add(threading.current_thread())
        pair.wait()

    assert verdicts(probe, [trial] * 6, jobs=2) == ["passed"] * 6 and len(threads) == 2


def test_a_bug_in_a_worker_is_raised_and_not_waited_for(probe):
    with pytest.raises(ZeroDivisionError):
        verdicts(probe, [lambda _: 1 / 0], jobs=1)


def test_workers_send_nothing_more_once_the_run_has_ended(probe):
    started, ended, refused = (threading.Event() for _ in range(3))

    def slow(own):
        started.set()
        ended.wait(30)
        try:
            own.get("/v1/presets")
        except Dismissed:
            refused.set()

    with closing(side_by_side([lambda _: started.wait(30), slow], probe, 2)) as results:
        assert next(results)
    ended.set()
    assert refused.wait(30)


def test_a_setup_is_shared_until_a_check_fails(probe):
    setup, used = shared(lambda _: object()), []

    def passes(probe):
        used.append(setup(probe))

    def fails(probe):
        passes(probe)
        raise Breach("It is wrong.", probe.last_request)

    checks = [Check("group", "name", trial) for trial in (passes, fails, passes, passes)]
    list(Run(probe, None).outcomes(checks))
    assert [used.index(each) for each in used] == [0, 0, 2, 2]


def test_ctrl_c_does_not_wait_for_the_workers_and_leaves_a_junit_file(shared_server, tmp_path):
    def keep_them_waiting(sent):
        if sent.method == "POST":
            sent.retry_after = 120

    with faulty_proxy(shared_server.port, keep_them_waiting) as url:
        command = [sys.executable, "-c", IN_A_TERMINAL, "conform", url, *ONLY_THOSE]
        command += ["--junit", tmp_path / "out.xml"]
        with subprocess.Popen(
            command,
            env=clean_env(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                assert process.stderr.readline() == "Waiting 120 s for the rate limit.\n"
                process.send_signal(signal.SIGINT)
                assert (process.wait(100), process.stderr.read()) == (130, "")
            finally:
                process.kill()
    skips = ElementTree.parse(tmp_path / "out.xml").iter("skipped")
    assert [skip.get("message") for skip in skips] == ["The run was stopped."] * 3

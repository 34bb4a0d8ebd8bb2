"""Signals, closed pipes and closed streams, with real processes."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

from durak_api.audit.format.record import record_text
from scripts.harness.server import DURAK, clean_env
from tests.support.records import record
from tests.support.together import eventually

ARENA = ("arena", "random", "random", "--workers")
WRITERS = [("verify", "game.json"), ("replay", "game.json"), ("play",), (*ARENA, "1", "--rounds=2")]
SIGNALS = [(signal.SIGINT, 130), (signal.SIGTERM, 143)]
SLOW_ONCE = """
import os, time

def bot(view, events):
    try:
        os.mkdir("slept")
    except FileExistsError:
        return view["you"]["legal_actions"][0]
    time.sleep(90)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "game.json").write_text(record_text(record(moves=4)))

    @contextmanager
    def started(*arguments, closing="", stdin=DEVNULL, stdout=PIPE):
        with subprocess.Popen(
            ["sh", "-c", f'exec "$@" {closing}', "sh", *DURAK, *arguments],
            cwd=tmp_path,
            env=clean_env() | {"DURAK_HOME": str(tmp_path)},
            stdin=stdin,
            stdout=stdout,
            stderr=PIPE,
            text=True,
            start_new_session=True,
            # A test run in the background of a script inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    return started


def ending(process):
    """Its pipes close only when all its children have gone too."""
    errors = process.communicate(timeout=60)[1]
    return process.returncode, errors


@pytest.mark.parametrize("arguments", [*WRITERS, ("--help",)], ids=" ".join)
def test_a_reader_that_has_gone_ends_a_command_silently_with_141(start, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe, start(*arguments, stdout=pipe) as process:
        assert ending(process) == (141, "")


@pytest.mark.parametrize("arguments", WRITERS, ids=" ".join)
def test_a_command_runs_with_its_input_and_output_closed(start, arguments):
    with start(*arguments, closing="<&- >&-") as process:
        assert ending(process) == (0, "")


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_closed_input_is_an_empty_record(start, command):
    with start(command, "-", closing="<&-") as process:
        code, errors = ending(process)
    assert (code, errors.count("\n")) == (2, 1) and "empty" in errors


@pytest.mark.parametrize("arguments", [WRITERS[0], WRITERS[-1]], ids=" ".join)
def test_a_full_disk_is_one_line_and_no_verdict(start, arguments):
    with start(*arguments, closing=">/dev/full") as process:
        code, errors = ending(process)
    assert (code, errors.count("\n")) == (2, 1) and "No space left" in errors


@pytest.mark.parametrize(("number", "code"), SIGNALS)
@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_signal_while_reading_gives_no_verdict(start, command, number, code):
    with start(command, "-", stdin=PIPE) as process:
        process.stdin.write(" " * 2**21)  # more than a pipe holds, so it has begun to read
        process.stdin.flush()
        process.send_signal(number)
        assert ending(process) == (code, "")


@pytest.mark.parametrize(("number", "code"), SIGNALS)
def test_a_signal_in_a_game_says_how_to_resume(start, number, code):
    with start("play", stdin=PIPE) as process:
        assert any("version" in line for line in process.stdout)
        process.send_signal(number)
        assert process.wait(60) == code
        assert "Resume it with: durak play" in process.stdout.read()
        assert process.stderr.read() == ""


@pytest.mark.parametrize(("number", "code"), SIGNALS)
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_ends_a_match_and_all_its_workers(start, tmp_path, send, number, code):
    with start(*ARENA, "2", "--rounds=100000", "--save=rounds") as process:
        eventually(lambda: list(tmp_path.glob("rounds/*")), 60)
        send(process.pid, number)
        assert ending(process) == (code, "")


def test_sigterm_to_the_group_ends_a_match_with_one_worker_busy_and_one_idle(start, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_ONCE)
    options = ("--workers=2", "--rounds=4", "--move-seconds=100", "--save=rounds")
    with start("arena", "slow:bot", "random", *options) as process:
        eventually(lambda: len(list(tmp_path.glob("rounds/*"))) == 2, 60)
        os.killpg(process.pid, signal.SIGTERM)
        assert ending(process) == (143, "")


def test_ctrl_c_is_quiet_while_the_workers_of_a_match_are_starting(start):
    with start(*ARENA, "2", "--rounds=100000") as process:
        tasks = Path(f"/proc/{process.pid}/task")

        def has_started_its_workers():
            ignored = (tasks.parent / "status").read_text().split("SigIgn:")[1].split()[0]
            return not int(ignored, 16) & 1 << signal.SIGINT - 1

        eventually(lambda: len(list(tasks.iterdir())) > 1 and has_started_its_workers(), 60)
        os.killpg(process.pid, signal.SIGINT)
        assert ending(process) == (130, "")

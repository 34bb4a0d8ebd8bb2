"""Interrupting a real command at a chosen moment."""

import subprocess
import sys

from scripts.harness.server import clean_env
from tests.fixtures.make import SIGNING_KEY

KEY = {"DURAK_SIGNING_KEY": SIGNING_KEY}
# The real command, which gets a real signal at the chosen call of a function.
SIGNALLED = """
import os, signal, sys
# As in a terminal: a test run started in the background inherits an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
from durak_api.cli import main
number, function, call, *sys.argv[1:] = sys.argv[1:]
calls = []
def watch(frame, event, argument):
    if frame.f_code.co_name == function:
        calls.append(function)
        if len(calls) == int(call):
            os.kill(os.getpid(), int(number))
sys.settrace(watch)
main()
"""


def interrupted(number, function, *arguments, call=2):
    command = [
        sys.executable,
        "-c",
        SIGNALLED,
        *map(str, (number.value, function, call, *arguments)),
    ]
    done = subprocess.run(
        command, env=clean_env() | KEY, capture_output=True, text=True, timeout=120
    )
    assert done.returncode in (-number, 128 + number), done.stderr
    return done.stdout

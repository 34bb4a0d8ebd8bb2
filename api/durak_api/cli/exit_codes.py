"""How every subcommand ends when it is interrupted, or its reader or its input has gone.

The exit code is then 128 plus the signal's number, as shells expect, and never a verdict's.
"""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from durak_api.util.printable import printable

_BY_SIGNAL = 128
_CLOSED_PIPE = _BY_SIGNAL + 13  # SIGPIPE, which Python ignores and Windows lacks
_CANNOT_RUN = 2
_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopped(SystemExit):
    """A signal asked for the end. It unwinds the command, so drafts and children are cleared."""


@contextmanager
def conventional_exit_codes() -> Iterator[None]:
    _prepare_streams()
    try:
        with _stopping_on_signals(), exit_at_a_closed_pipe():
            try:
                yield
            finally:
                sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):
            print(f"Error: {printable(error)}", file=sys.stderr)
        _leave(_CANNOT_RUN)


@contextmanager
def exit_at_a_closed_pipe() -> Iterator[None]:
    """click and rich would each exit with 1, which here means "invalid"."""
    try:
        yield
    except BrokenPipeError:
        _leave(_CLOSED_PIPE)
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):
            _leave(_CLOSED_PIPE)
        raise


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            # This takes the closed stream's number, which would otherwise go to a database.
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            stream = os.fdopen(descriptor, mode, closefd=False)
            setattr(sys, name, stream)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a suit symbol or a name gets an escape, not a crash.
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    def stop(number: int, frame: object) -> NoReturn:
        raise Stopped(_BY_SIGNAL + number)

    may_handle = threading.current_thread() is threading.main_thread()
    earlier = {
        number: signal.signal(number, stop)
        for number in _STOP_SIGNALS
        if may_handle and signal.getsignal(number) != signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _leave(code: int) -> NoReturn:
    """Python flushes both streams as it exits, and would complain if that failed again."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(code)

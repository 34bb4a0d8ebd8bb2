"""Long computations, done in low-priority processes so that they never hold up a request."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any, TypeVar

from durak.errors import DurakError

T = TypeVar("T")
Pages = Callable[[], Iterable[Sequence[object]]]
_OWN_GROUP = None if sys.platform == "win32" else 0


class ProcessDied(DurakError):
    """A background process ended before it answered, as when the system kills it for memory."""


class BackgroundProcesses:
    """Plain pipes, because `multiprocessing` does not mix with gevent.

    A process starts when first needed, and ends when its pipe closes, even after a `kill -9`.
    """

    def __init__(self, count: int) -> None:
        self._idle: queue.LifoQueue[subprocess.Popen[bytes] | None] = queue.LifoQueue()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._interrupted = False
        for _ in range(count):
            self._idle.put(None)

    def call(self, function: Callable[..., T], *arguments: Any, pages: Pages) -> T:
        """The function's last argument is a list of all the items in `pages()`.

        They are sent a page at a time, so that this process never holds them all. If the other
        process dies, a new one has one more try.
        """
        try:
            return self._call_once(function, arguments, pages)
        except ProcessDied:
            if self._interrupted:
                raise
            return self._call_once(function, arguments, pages)

    def _call_once(self, function: Callable[..., T], arguments: object, pages: Pages) -> T:
        process = self._idle.get()
        try:
            if process is None or process.poll() is not None:
                self._end(process)
                command = [sys.executable, "-P", "-m", __name__]
                # In a group of its own, Ctrl-C cannot reach it while it is still starting.
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=_OWN_GROUP
                )
                self._running.add(process)
            result: T | Exception = _exchange(process, (function, arguments), pages)
        except BaseException:
            self._end(process)
            process = None
            raise
        finally:
            self._idle.put(process)
        if isinstance(result, Exception):
            raise result
        return result

    def interrupt(self) -> None:
        self._interrupted = True
        for process in list(self._running):
            process.kill()

    def close(self) -> None:
        for process in list(self._running):
            self._end(process)

    def _end(self, process: subprocess.Popen[bytes] | None) -> None:
        if process is not None:
            self._running.discard(process)
            with contextlib.suppress(OSError), process:
                process.kill()


def _exchange(process: subprocess.Popen[bytes], call: object, pages: Pages) -> Any:
    assert process.stdin is not None and process.stdout is not None
    try:
        _send(call, process.stdin)
        for page in pages():
            _send(page, process.stdin)
        _send(None, process.stdin)
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise ProcessDied("a background process ended before it answered") from None


def _send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(15)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            pages = iter(lambda: pickle.load(sys.stdin.buffer), None)
            items = [item for page in pages for item in page]
            try:
                result = function(*arguments, items)
            except Exception as error:
                result = error
            _send(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()

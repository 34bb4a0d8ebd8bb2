"""Whether a waiting client is still there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Presence:
    def __init__(self) -> None:
        self.gone = False
        self._wake: Callable[[], None] | None = None

    def hang_up(self) -> None:
        self.gone = True
        if wake := self._wake:
            wake()

    @contextmanager
    def woken_by(self, wake: Callable[[], None]) -> Iterator[None]:
        """Within the block, look at `gone` before each wait."""
        self._wake = wake
        try:
            yield
        finally:
            self._wake = None

"""Work that a server repeats in the background for as long as it runs."""

import logging
import threading
from collections.abc import Callable

from durak_api.store.errors import Diverged, StoreUnavailable


def repeat(
    work: Callable[[], None],
    seconds: float,
    stopping: threading.Event,
    logger: logging.Logger,
    failure: str,
) -> None:
    """Wait so many seconds and do the work, until `stopping` is set. No error ends the loop."""
    while not stopping.wait(seconds):
        try:
            work()
        except (StoreUnavailable, Diverged):
            pass  # the follower and the requests report it
        except Exception:
            logger.exception(failure)

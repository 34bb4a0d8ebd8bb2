"""How much of a worker the bots may take when no person sits at their table."""

import time

_BURST_SECONDS = 20.0  # of the budget can be saved up, so that a single game is not slowed
_SHARE_OF_TIME = 0.2


class Budget:
    """A rate of moves and a share of the time, whichever is used up first.

    A move's time includes its wait behind other requests, so bots slow down as people get busy.
    """

    def __init__(self, moves_a_second: float) -> None:
        self._least_cost = 1 / moves_a_second
        self._paid_at = time.monotonic() - _BURST_SECONDS

    def spend(self, seconds: float) -> float:
        """Count a move that took so long, and return the seconds to rest before the next."""
        now = time.monotonic()
        cost = max(self._least_cost, seconds / _SHARE_OF_TIME)
        self._paid_at = max(self._paid_at, now - _BURST_SECONDS) + cost
        return max(0.0, self._paid_at - now)

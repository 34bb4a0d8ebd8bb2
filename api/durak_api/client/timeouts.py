"""Fitting a seat's requests into the time on its clock."""

from durak.engine.views import View
from durak_api.util.times import now_ms, parse_time

LONG_POLL_SECONDS = 25.0
_SHARE_OF_THE_CLOCK = 1 / 4  # a lost long poll costs this twice: its wait, and then its timeout
_SHARE_OF_WHAT_IS_LEFT = 1 / 3
_SHORTEST_SECONDS = 0.25


class Timeouts:
    def __init__(self) -> None:
        self._clock_seconds: int | None = None
        self._deadline_ms: int | None = None
        self._is_own_turn = False

    def note_view(self, view: View) -> None:
        deadline = view.get("deadline")
        self._clock_seconds = None if view["status"] == "finished" else view["seconds_per_move"]
        self._deadline_ms = None if deadline is None else parse_time(deadline)
        round, you = view["round"], view["you"]
        self._is_own_turn = round is not None and you is not None and round["turn"] == you["seat"]

    def seconds_per_try(self, timed_out: int) -> float | None:
        """`None` with no clock. It grows with each try that `timed_out`, for slow networks."""
        if self._clock_seconds is None:
            return None
        seconds, left = self._clock_seconds * _SHARE_OF_THE_CLOCK, self._seconds_left()
        if self._is_own_turn and left > 0:
            seconds = min(seconds, left * _SHARE_OF_WHAT_IS_LEFT)
        return max(seconds, _SHORTEST_SECONDS * 1.5 ** min(timed_out, 30))

    def seconds_to_wait(self) -> float:
        """For a long poll. No event marks a deadline, so a wait must end there."""
        seconds = min(LONG_POLL_SECONDS, self.seconds_per_try(0) or LONG_POLL_SECONDS)
        if self._deadline_ms is not None and (left := self._seconds_left()) > -seconds:
            seconds = min(seconds, max(left, _SHORTEST_SECONDS))  # our clock may be fast
        return round(seconds, 3)

    def _seconds_left(self) -> float:
        return 0 if self._deadline_ms is None else (self._deadline_ms - now_ms()) / 1000

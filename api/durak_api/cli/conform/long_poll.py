"""Making a move while a long poll waits for it."""

import time
from collections.abc import Callable

import httpx

from durak_api.cli.conform.background import in_background, result_of
from durak_api.cli.conform.replies import NoAnswer, Reply
from durak_api.cli.conform.table import Table

_LONGEST_WAIT = 60  # in seconds, as the contract allows
_HEAD_START_SECONDS = 0.2  # for a long poll to reach the server before the move does


def poll_during(
    table: Table, poll: Callable[[float], Reply], move: Callable[[], Reply]
) -> tuple[Reply, Reply]:
    """The replies to both. `poll` is given the seconds to wait."""
    wait = min(2 * table.probe.timeout, _LONGEST_WAIT)  # so that only news can end it in time

    def move_soon() -> Reply:
        time.sleep(_HEAD_START_SECONDS)
        return move()

    moving = in_background(move_soon)
    polled = poll(wait)
    moved = result_of(moving)
    if not polled["events"]:
        polled.require(_cuts_streams_short(table), "The long poll came back empty without waiting.")
        polled = poll(wait)
    return polled, moved


def _cuts_streams_short(table: Table) -> bool:
    """A server may be set to end every wait early, as for a fuzzer."""
    try:
        return table.get("/stream").status == httpx.codes.OK
    except NoAnswer:
        return False

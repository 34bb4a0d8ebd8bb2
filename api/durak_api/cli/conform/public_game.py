"""A public game, for as long as a check of the public feed needs one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx

from durak_api.cli.conform.check import Inconclusive
from durak_api.cli.conform.hosted_table import HostedTable
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Breach
from durak_api.cli.conform.shuffled_game import ShuffledGame
from durak_api.cli.conform.table import NAME

_SECONDS_AFTER_CTRL_C = 1


@contextmanager
def public_game(probe: Probe) -> Iterator[ShuffledGame]:
    """It is ended however the check ends, so that nobody finds it waiting in the lobby."""
    table = HostedTable(probe, visibility="public")
    try:
        _take_both_seats(table)
        yield ShuffledGame(table)
    except (KeyboardInterrupt, SystemExit):
        probe.timeout = min(probe.timeout, _SECONDS_AFTER_CTRL_C)
        raise
    finally:
        to_blame = probe.last_request
        with suppress(Breach):  # the check's own verdict says more
            _end(table)
        probe.last_request = to_blame


def _take_both_seats(table: HostedTable) -> None:
    for _ in range(2):
        joined = table.ask_to_join()
        if joined.status == httpx.codes.CREATED:
            table.keep_token(joined)
        elif _has_a_stranger(table):
            break
        else:
            joined.has_status(201, "Joining a public table")
    if len(table.tokens) < 2:
        raise Inconclusive("Someone else sat down at the check's public table.")


def _has_a_stranger(table: HostedTable) -> bool:
    return any(not player["name"].startswith(NAME) for player in table.view()["players"])


def _end(table: HostedTable) -> None:
    """A cancel is refused once the cards are dealt, and both are once the game has ended."""
    if table.ask_to_cancel(table.host).status != httpx.codes.OK and table.tokens:
        table.attempt(min(table.tokens), "resign")

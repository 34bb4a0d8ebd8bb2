"""Playing a match: the sittings are shared out among worker processes."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator
from multiprocessing.pool import Pool

from durak import InvalidInput
from durak.bots import BOTS
from durak_api.audit.format.signing import Signer
from durak_api.cli.arena.bot_process import BotProcess, Forfeit
from durak_api.cli.arena.table import Match, RoundResult, Table


def check_bots(match: Match) -> None:
    """Raise `InvalidInput` now for a bot that would forfeit every round by failing to load."""
    for name in dict.fromkeys(match.bots):
        if name in BOTS:
            continue
        module, _, attribute = name.partition(":")
        if not (module and attribute and name.isprintable()):
            choices = ", ".join(BOTS)
            raise InvalidInput(f"{name!a:.60} is not a bot: use {choices} or module:callable.")
        bot_process = BotProcess(name, match.seconds_per_move)
        try:
            bot_process.start()
        except Forfeit as forfeit:
            raise InvalidInput(f"{name} {forfeit}") from None
        finally:
            bot_process.close()


def play_match(match: Match, workers: int) -> Generator[RoundResult, None, None]:
    """Each round's result, as it finishes. The results do not depend on `workers`."""
    server_key = Signer.generate().to_pem().decode() if match.keep_records else None
    sittings = range(match.rounds // match.schedule.places)
    workers = min(workers, len(sittings))
    if workers == 1:
        table = Table(match, server_key)
        try:
            for sitting in sittings:
                yield from table.play_sitting(sitting)
        finally:
            table.close()
        return
    with _start_workers(workers, match, server_key) as pool:
        for results in pool.imap_unordered(_play_sitting, sittings):
            yield from results


def _start_workers(count: int, match: Match, server_key: str | None) -> Pool:
    # The main process answers Ctrl-C for all. Workers inherit this, so it holds as they start.
    answer = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        # Forking would copy the progress bar's thread, and its locks.
        return multiprocessing.get_context("spawn").Pool(count, _open_table, (match, server_key))
    finally:
        signal.signal(signal.SIGINT, answer)


_table: Table  # of a worker process; its bots see their pipes close when it ends


def _open_table(match: Match, server_key: str | None) -> None:
    global _table
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        # A signal to the whole group could end an idle worker that holds the pool's lock.
        os.setpgid(0, 0)
    _table = Table(match, server_key)


def _play_sitting(sitting: int) -> list[RoundResult]:
    # The pool ends its workers with SIGTERM, and a bot in mid-move would be left behind.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    try:
        return _table.play_sitting(sitting)
    except SystemExit:
        _table.close()
        raise
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

"""Holding the read models to the log, and mending them, while servers go on writing."""

from collections.abc import Iterator
from typing import NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.service.lists.changes import ReadModelChanges, listing_of
from durak_api.service.lists.listed_game import listed
from durak_api.service.state.history import History
from durak_api.service.state.loading import load_history, replayed, with_moderation_and_names
from durak_api.service.state.seating import SEATING_EVENTS
from durak_api.service.state.turns import clock_seconds
from durak_api.store.batch import ExpectedVersion, Statement
from durak_api.store.errors import Damaged
from durak_api.store.read_models import heartbeat, keyring_stats
from durak_api.store.read_models.listings import (
    Listing,
    are_stats_wrong,
    orphans,
    stored_listing,
    unlist,
)
from durak_api.util.spool import Spool
from durak_api.util.times import parse_time

_STATEMENT_SIZE = 300  # characters, roughly


class Comparison(NamedTuple):
    """A game's rows as they are stored and as they should be, both at the end of `history`."""

    history: History
    stored: Listing
    due: Listing


class Rebuilt(NamedTuple):
    mended: int  # games
    damaged: list[Damaged]  # the games that could not be read, and so are left out


class _Repair(NamedTuple):
    game: str
    holds_for: tuple[ExpectedVersion, ...]
    statements: list[Statement]


def compare(app: DurakApplication, game_id: str) -> Comparison:
    history = load_history(app, game_id)
    while True:
        stored, before = stored_listing(app.recorder, game_id), history
        if newer := list(history.stream.events_after(history.stored_head)):
            history = replayed(history.stream, history, newer, keep=1)
        history = with_moderation_and_names(history, before)
        if history is before:
            break
    last_of_seating = history.metadata.last_seating if history.state.round else history.version
    opening = app.raw_events.read(game_id, limit=last_of_seating)
    seating = [event for event in opening if event.type in SEATING_EVENTS]
    due = listing_of(app.recorder, listed(history), seating)
    return Comparison(history, stored, due)


def rebuild_read_models(app: DurakApplication) -> Rebuilt:
    """Find what is wrong with no lock, and then mend all of it in one transaction.

    So readers see the old lists or the new, and moves wait only while the repairs are written.
    """
    start, ownerless = app.recorder.bookmark(), list(orphans(app.recorder))
    with_orphans = {orphan.game for orphan in ownerless}
    repairs, damaged, latest_ms, last_deadline_ms = Spool[_Repair](), [], 0, 0
    for game_id in app.recorder.game_ids():
        try:
            found = compare(app, game_id)
        except Damaged as damage:
            damaged.append(damage)
            continue
        if found.stored != found.due or game_id in with_orphans:
            repair = _repair_of(app, found)
            repairs.append(repair, _STATEMENT_SIZE * len(repair.statements))
        state, at_ms = found.history.state, parse_time(found.history.head.at)
        latest_ms = max(latest_ms, at_ms)
        if seconds := clock_seconds(state):
            last_deadline_ms = max(last_deadline_ms, at_ms + seconds * 1000)
    must_recount = bool(len(repairs) or damaged or ownerless or are_stats_wrong(app.recorder))

    def all_repairs() -> Iterator[Statement]:
        app.recorder.require_bookmark(start)  # raises if the store was replaced meanwhile
        yield from (orphan.deletion for orphan in ownerless)
        for damage in damaged:
            yield from unlist(damage.stream, stored_listing(app.recorder, damage.stream))
        for game_id, holds_for, statements in repairs:
            if any(app.raw_events.read(stream, after, limit=1) for stream, after in holds_for):
                statements = _repair_of(app, compare(app, game_id)).statements
            yield from statements
        if must_recount:
            yield from keyring_stats.RECOUNT
        if last_deadline_ms:
            yield heartbeat.need_until(last_deadline_ms, latest_ms)
        yield heartbeat.alive_at_least(latest_ms)

    app.recorder.execute_exclusively(all_repairs)
    return Rebuilt(len(repairs), damaged)


def _repair_of(app: DurakApplication, found: Comparison) -> _Repair:
    history, due = found.history, found.due
    statements = unlist(history.id, found.stored) + ReadModelChanges(app.recorder).rebuilt(
        history, due
    )
    can_move = () if history.is_over else (ExpectedVersion(history.id, history.version),)
    return _Repair(history.id, (history.moderation.expected, *can_move), statements)

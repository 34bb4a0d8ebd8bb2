"""Holding the read models to the log, and mending them, while servers go on writing."""

from collections.abc import Iterator
from typing import NamedTuple

from durak_api.service.lists.projections import Projections, listing_of
from durak_api.service.state.history import History
from durak_api.service.state.replaying import caught_up, load_history
from durak_api.service.state.seating import SEATING_EVENTS
from durak_api.store.base import Store
from durak_api.store.errors import Damaged
from durak_api.store.read_models import heartbeat
from durak_api.store.read_models.listings import Listing, stored_listing, strays, unlist
from durak_api.store.read_models.lobby import Statement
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
    version: int | None  # that it holds for, if the game can still move
    statements: list[Statement]


def compare(store: Store, game_id: str) -> Comparison:
    history = load_history(store, game_id)
    while True:
        stored = stored_listing(store, game_id)
        if not (newer := history.stored.rows_after(history.head)):
            break
        history = caught_up(history.stored, history, newer, keep=1)
    last_of_seating = history.landmarks.last_join if history.state.round else history.version
    seating = [r for r in store.read(game_id, limit=last_of_seating) if r.type in SEATING_EVENTS]
    due = listing_of(history.state, seating, history.head.at, history.head.hash)
    return Comparison(history, stored, due)


def rebuild_read_models(store: Store) -> Rebuilt:
    """Find what is wrong with no lock, and then mend all of it in one transaction.

    So readers see the old lists or the new, and moves wait only while the repairs are written.
    """
    start, ownerless = store.mark(), list(strays(store))
    with_strays = {stray.game for stray in ownerless}
    repairs, damaged, latest_ms, last_deadline_ms = Spool[_Repair](), [], 0, 0
    for game_id in store.game_ids():
        try:
            found = compare(store, game_id)
        except Damaged as damage:
            damaged.append(damage)
            continue
        if found.stored != found.due or game_id in with_strays:
            repair = _repair_of(store, found)
            repairs.append(repair, _STATEMENT_SIZE * len(repair.statements))
        state, at_ms = found.history.state, parse_time(found.history.head.at)
        latest_ms = max(latest_ms, at_ms)
        if state.setup.seconds_per_move and state.status == "playing":
            last_deadline_ms = max(last_deadline_ms, at_ms + state.setup.seconds_per_move * 1000)

    def all_repairs() -> Iterator[Statement]:
        next(store.changes(start), None)  # raises if the store was replaced meanwhile
        yield from (stray.deletion for stray in ownerless)
        for damage in damaged:
            yield from unlist(damage.stream, stored_listing(store, damage.stream))
        for game_id, version, statements in repairs:
            if version is not None and store.read(game_id, after=version, limit=1):  # it has moved
                statements = _repair_of(store, compare(store, game_id)).statements
            yield from statements
        if last_deadline_ms:
            yield heartbeat.need_until(last_deadline_ms, latest_ms)
        yield heartbeat.alive_at_least(latest_ms)

    store.execute_exclusively(all_repairs)
    return Rebuilt(len(repairs), damaged)


def _repair_of(store: Store, found: Comparison) -> _Repair:
    history, due = found.history, found.due
    statements = unlist(history.id, found.stored) + Projections(store).rebuilt(history, due)
    is_over = history.state.status == "finished"
    return _Repair(history.id, None if is_over else history.version, statements)

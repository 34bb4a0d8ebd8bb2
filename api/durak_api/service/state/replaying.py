"""Making a game's history, and making it longer."""

from collections.abc import Sequence

from durak.model.evolve import evolve
from durak.model.state import State
from durak_api.audit.format.chain import GENESIS, Entry
from durak_api.service.pacing import EVENTS_PER_SLICE
from durak_api.service.problems import Problem
from durak_api.service.state.history import History, Landmarks
from durak_api.service.state.seating import SEATING_EVENTS
from durak_api.service.state.stored_game import UNREADABLE, StoredGame
from durak_api.store.base import Store
from durak_api.store.rows import Head, Row

_MOST_CHECKPOINTS = 32
_KEPT_BY_A_LONE_READER = 10_000  # events, so that an export reads all but the longest games once


def load_history(store: Store, game_id: str) -> History:
    """A game as it is stored now, for work outside a server."""
    stored = StoredGame(store, game_id)
    return caught_up(stored, None, stored.rows_after(None), _KEPT_BY_A_LONE_READER)


def caught_up(stored: StoredGame, before: History | None, rows: list[Row], keep: int) -> History:
    """Replay a page of rows and all that the store has after it, with `keep` events in memory."""
    if not rows:
        if before is None:
            raise Problem("game_not_found", "No game has this id.")
        return before
    history = replayed(stored, before, rows)
    while len(rows) == EVENTS_PER_SLICE:
        stored.between_pages()
        rows = stored.rows_after(history.head)
        history = replayed(stored, history, rows).keeping(keep)
    return history


def replayed(stored: StoredGame, before: History | None, rows: Sequence[Row]) -> History:
    """Take in stored rows, raising `Damaged` unless they continue the history."""
    after, previous_hash = (0, GENESIS) if before is None else (before.version, before.head.hash)
    return extended(stored, before, stored.entries_of(rows, after, previous_hash), rows)


def extended(
    stored: StoredGame, before: History | None, entries: Sequence[Entry], rows: Sequence[Row]
) -> History:
    """`rows` are the stored form of `entries`, which has what is sealed."""
    state, marks = (None, Landmarks()) if before is None else (before.state, before.landmarks)
    for entry, row in zip(entries, rows, strict=True):
        try:
            state = evolve(state, entry.event)
            marks = _marked(marks, entry, row)
        except UNREADABLE:
            raise stored.unreadable(entry.version) from None
        if entry.version % marks.stride == 0:
            marks = _with_checkpoint(marks, state)
    assert state is not None
    return History(stored, state, (before.recent if before else ()) + tuple(entries), marks)


def _marked(marks: Landmarks, entry: Entry, row: Row) -> Landmarks:
    if row.type in SEATING_EVENTS:
        marks = marks._replace(seating=marks.seating.after(row))
    if row.type == "game_created":
        secret = bytes.fromhex(row.body["sealed"]["secret"])
        return marks._replace(created_at=entry.at, secret=secret)
    if row.type == "player_joined":
        return marks._replace(last_join=entry.version)
    if row.type == "round_ended":
        end = Head(row.originator_id, entry.version, entry.hash)
        return marks._replace(round_ends=(*marks.round_ends, end))
    return marks


def _with_checkpoint(marks: Landmarks, state: State) -> Landmarks:
    checkpoints = (*marks.checkpoints, state)
    if len(checkpoints) < _MOST_CHECKPOINTS:
        return marks._replace(checkpoints=checkpoints)
    return marks._replace(checkpoints=checkpoints[1::2], stride=marks.stride * 2)

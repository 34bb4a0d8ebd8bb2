"""A game's events as rows of the store, and back."""

from typing import Any, TypeAlias

from durak_api.audit.format.chain import Entry
from durak_api.store.rows import Row

Sealed: TypeAlias = dict[str, Any]


def row_of(game_id: str, entry: Entry, sealed: Sealed | None = None) -> Row:
    """`sealed` is stored with the event and shown to nobody."""
    body: dict[str, Any] = {**entry.shown_to(None, revealed=True)}
    del body["version"], body["type"]
    if sealed:
        body["sealed"] = sealed
    return Row(game_id, entry.version, entry.event.type, body)


def full_event(row: Row) -> dict[str, Any]:
    """A stored event with all its hidden cards, and without what is sealed."""
    event = {**row.body, "version": row.originator_version, "type": row.type}
    event.pop("sealed", None)
    return event

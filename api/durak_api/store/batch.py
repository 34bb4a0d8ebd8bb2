"""What one transaction writes, and what must be true for it to be written."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import orjson
from eventsourcing.persistence import StoredEvent

from durak_api.store.errors import Conflict

Statement: TypeAlias = tuple[str, tuple[Any, ...]]  # SQL for both databases, with `?` for values


class Head(NamedTuple):
    """The event that an append means to follow."""

    stream: str
    version: int
    hash: str

    @property
    def stored_hash(self) -> bytes:
        """Bytes that only this event's body holds, since a quote in a user's text is escaped."""
        return b'"hash":' + orjson.dumps(self.hash)


class ExpectedVersion(NamedTuple):
    """The version at which an append believes another stream to end, or 0 if it is empty."""

    stream: str
    version: int


class Batch(NamedTuple):
    events: Sequence[StoredEvent] = ()
    statements: Sequence[Statement] = ()
    heads: Sequence[Head] = ()  # each must be in the log, or nothing is written
    expected: Sequence[ExpectedVersion] = ()  # and each must be true


def merged(batches: Sequence[Batch]) -> Batch:
    """Raises `Conflict` if one batch appends to a stream whose version a later one expects.

    A transaction checks every version before it writes anything, so it would not notice that.
    """
    written: set[object] = set()
    for batch in batches:
        if any(each.stream in written for each in batch.expected):
            raise Conflict
        written.update(event.originator_id for event in batch.events)
    return Batch(
        [event for batch in batches for event in batch.events],
        [statement for batch in batches for statement in batch.statements],
        [head for batch in batches for head in batch.heads],
        [each for batch in batches for each in batch.expected],
    )

"""What one transaction writes."""

from collections.abc import Sequence
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

from durak_api.store.errors import Conflict
from durak_api.store.read_models.lobby import Statement
from durak_api.store.rows import End, Head


class Batch(NamedTuple):
    events: Sequence[StoredEvent] = ()
    statements: Sequence[Statement] = ()
    heads: Sequence[Head] = ()  # each must be in the log, or nothing is written
    ends: Sequence[End] = ()  # and each must be true


def merged(batches: Sequence[Batch]) -> Batch:
    """Raises `Conflict` if one batch appends to a stream whose end a later one states.

    A transaction checks every end before it writes anything, so it would not notice that.
    """
    written: set[object] = set()
    for batch in batches:
        if any(end.stream in written for end in batch.ends):
            raise Conflict
        written.update(event.originator_id for event in batch.events)
    return Batch(
        [event for batch in batches for event in batch.events],
        [statement for batch in batches for statement in batch.statements],
        [head for batch in batches for head in batch.heads],
        [end for batch in batches for end in batch.ends],
    )

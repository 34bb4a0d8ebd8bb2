"""One game's events in the store, read a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from durak.errors import DurakError
from durak.model.wire import parse_event
from durak_api.audit.format.chain import GENESIS, Entry, link
from durak_api.service.pacing import EVENTS_PER_SLICE
from durak_api.service.state.log import full_event
from durak_api.store.base import Store
from durak_api.store.errors import Damaged, Diverged
from durak_api.store.rows import Row

UNREADABLE = (DurakError, LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class StoredGame:
    """A read is given the newest event that its caller knows, as `head`.

    That event's hash covers all before it. So if the store still has it, the store has the
    caller's history, and otherwise the read raises `Diverged`.
    """

    store: Store
    id: str
    between_pages: Callable[[], None] = lambda: None

    def rows_after(self, head: Entry | None, limit: int = EVENTS_PER_SLICE) -> list[Row]:
        if head is None:
            return self.store.read(self.id, after=0, limit=limit)
        rows = self.store.read(self.id, after=head.version - 1, limit=limit + 1)
        if not rows or rows[0].body.get("hash") != head.hash:
            raise Diverged(self.id)
        return rows[1:]

    def page(self, after: int, last: int, head: Entry) -> list[Entry]:
        """The events after one version, through another that is not beyond `head`."""
        first = max(after, 1)  # the event before the page has the hash that it continues
        rows = self.store.read(self.id, after=first - 1, limit=last - first + 1)
        self.rows_after(head, limit=0)
        if len(rows) <= last - first:
            raise Damaged(self.id, first + len(rows), "is missing")
        previous_hash = rows.pop(0).body.get("hash", "") if after else GENESIS
        return self.entries_of(rows, after, previous_hash)

    def entries_of(self, rows: Sequence[Row], after: int, previous_hash: str) -> list[Entry]:
        """Parse the rows that follow a version, checking that each continues the chain."""
        entries = []
        for version, row in enumerate(rows, after + 1):
            try:
                event = full_event(row)
                previous_hash = link(previous_hash, event)
                if (event["version"], event["hash"]) != (version, previous_hash):
                    raise Damaged(self.id, version, "does not continue the hash chain")
                entries.append(Entry(version, event["at"], parse_event(event), previous_hash))
            except Damaged:
                raise
            except UNREADABLE:
                raise self.unreadable(version) from None
        return entries

    def unreadable(self, version: int) -> Damaged:
        return Damaged(self.id, version, "cannot be read as an event")

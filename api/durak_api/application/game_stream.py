"""One game's events in the store, read a page at a time and held to the hash chain."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from durak_api.application.events import UNREADABLE, DurakEvent, revealed_json, unreadable
from durak_api.application.raw_events import RawEventStore
from durak_api.audit.format.chain import GENESIS, link
from durak_api.store.batch import Head
from durak_api.store.errors import Damaged, Diverged

EVENTS_PER_PAGE = 100  # a few milliseconds of reading, replaying or writing out


@dataclass(frozen=True)
class GameStream:
    """A read is given the newest event that its caller knows, as `head`.

    That event's hash covers all before it. So if the store still has it, the store has the
    caller's history, and otherwise the read raises `Diverged`.
    """

    raw_events: RawEventStore
    id: str
    between_pages: Callable[[], None] = lambda: None

    def page_after(self, head: Head | None, limit: int = EVENTS_PER_PAGE) -> list[DurakEvent]:
        """The next events as they are stored, with their own hashes not yet checked."""
        if head is None:
            return self.raw_events.read(self.id, after=0, limit=limit)
        page = self.raw_events.read(self.id, after=head.version - 1, limit=limit + 1)
        if not page or page[0].hash != head.hash:
            raise Diverged(self.id)
        return page[1:]

    def events_after(
        self, head: Head | None, first_page: list[DurakEvent] | None = None
    ) -> Iterator[DurakEvent]:
        """All later events. A caller that has read `page_after(head)` already passes it in."""
        page = self.page_after(head) if first_page is None else first_page
        while True:
            yield from self._continuing(head, page)
            if len(page) < EVENTS_PER_PAGE:
                return
            head = Head(self.id, page[-1].originator_version, page[-1].body["hash"])
            self.between_pages()
            page = self.page_after(head)

    def events_between(self, after: int, last: int, head: Head) -> Iterator[DurakEvent]:
        """The events after one version, through another that is not beyond `head`."""
        first = max(after, 1)  # the event before the page has the hash that it continues
        page = self.raw_events.read(self.id, after=first - 1, limit=last - first + 1)
        self.page_after(head, limit=0)
        if len(page) <= last - first:
            raise Damaged(self.id, first + len(page), "is missing")
        previous = Head(self.id, after, page.pop(0).hash or "") if after else None
        return self._continuing(previous, page)

    def _continuing(self, head: Head | None, events: Iterable[DurakEvent]) -> Iterator[DurakEvent]:
        """Raises `Damaged` at the first event that does not continue the chain from `head`."""
        after, due_hash = (0, GENESIS) if head is None else (head.version, head.hash)
        for version, event in enumerate(events, after + 1):
            try:
                due_hash = link(due_hash, revealed_json(event))
                continues = (event.originator_version, event.body["hash"]) == (version, due_hash)
            except UNREADABLE:
                raise unreadable(event) from None
            if not continues:
                raise Damaged(self.id, version, "does not continue the hash chain")
            yield event

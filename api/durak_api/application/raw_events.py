"""The event store that the server itself reads."""

from typing import cast

from eventsourcing.persistence import EventStore, StoredEvent

from durak_api.application.events import DurakEvent
from durak_api.application.mapper import RawMapper
from durak_api.store.recorder import Store


class RawEventStore(EventStore[str]):
    """Its events keep their secrets, which the server needs to deal and to check tokens."""

    def __init__(self, store: Store) -> None:
        super().__init__(RawMapper(), store)
        self.store = store

    def read(self, stream: str, after: int = 0, limit: int | None = None) -> list[DurakEvent]:
        return cast("list[DurakEvent]", list(self.get(stream, gt=after, limit=limit)))

    def decoded(self, stored: StoredEvent) -> DurakEvent:
        return cast("DurakEvent", self.mapper.to_domain_event(stored))

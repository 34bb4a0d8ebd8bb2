"""The stored form of an event. Topics are fixed text, so moving code never breaks a store."""

from typing import Any, NamedTuple

import orjson
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent

from durak_api.store.errors import Damaged

_TOPIC_PREFIX = "durak:"


class Row(NamedTuple):
    """One event of one stream. A game is the stream that has its id."""

    originator_id: str
    originator_version: int
    type: str
    body: dict[str, Any]


def topic(kind: str) -> str:
    return _TOPIC_PREFIX + kind


class RowMapper(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream, version, kind, body = domain_event
        return StoredEvent(stream, version, topic(kind), orjson.dumps(body))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        stream, version = str(stored_event.originator_id), stored_event.originator_version
        try:
            body = orjson.loads(stored_event.state)
        except orjson.JSONDecodeError:
            body = None
        if not isinstance(body, dict):
            raise Damaged(stream, version, "is not a JSON object")
        return Row(stream, version, str(stored_event.topic).removeprefix(_TOPIC_PREFIX), body)

"""Domain events to stored events, and back.

A topic is fixed text and not a module's path, so that moving code never breaks a store.
"""

import re
from typing import Any

import orjson
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent, Transcoder

from durak_api.application.events import DurakEvent
from durak_api.store.errors import Damaged
from durak_api.store.recorder import TOPIC_PREFIX, is_game_id

_SHOWN = ("rule", "data", "private", "at", "hash")
_HASH_IN_NAME = re.compile("(?<=/)[0-9a-f]{32,}$")  # of a keyring's token or an idempotency key


class OrjsonTranscoder(Transcoder):
    def encode(self, obj: Any) -> bytes:
        return orjson.dumps(obj)

    def decode(self, data: bytes) -> Any:
        return orjson.loads(data)


class RawMapper(Mapper[str]):
    """Gives all that is stored of an event, secrets included."""

    def __init__(self) -> None:
        super().__init__(OrjsonTranscoder())

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        if not isinstance(domain_event, DurakEvent):
            raise TypeError(f"A Durak store cannot hold a {type(domain_event).__name__}.")
        return StoredEvent(
            domain_event.originator_id,
            domain_event.originator_version,
            TOPIC_PREFIX + domain_event.type,
            self.transcoder.encode(domain_event.body),
        )

    def to_domain_event(self, stored_event: StoredEvent) -> DurakEvent:
        stream, version = str(stored_event.originator_id), stored_event.originator_version
        try:
            body = self.transcoder.decode(stored_event.state)
        except orjson.JSONDecodeError:
            body = None
        if not isinstance(body, dict):
            raise Damaged(stream, version, "is not a JSON object")
        return DurakEvent(stream, version, str(stored_event.topic).removeprefix(TOPIC_PREFIX), body)


class DurakMapper(RawMapper):
    """Stores an event whole, and gives it back without secrets or token hashes."""

    def to_domain_event(self, stored_event: StoredEvent) -> DurakEvent:
        return without_secrets(super().to_domain_event(stored_event))


def without_secrets(event: DurakEvent) -> DurakEvent:
    """It copies what may be shown, so that a new kind of secret stays out by itself."""
    stream, version = event.originator_id, event.originator_version
    if not is_game_id(stream):
        return DurakEvent(_HASH_IN_NAME.sub("*", stream), version, event.type, {})
    shown = {name: event.body[name] for name in _SHOWN if name in event.body}
    return DurakEvent(stream, version, event.type, shown)

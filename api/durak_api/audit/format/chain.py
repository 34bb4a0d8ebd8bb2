"""The hash chain over a game's events."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson

from durak.model.events import Event
from durak.model.wire import EventJson, event_json

GENESIS = "0" * 64


class Entry(NamedTuple):
    """An event in its place in a log."""

    version: int
    at: str
    event: Event
    hash: str

    def shown_to(self, seat: int | None, revealed: bool) -> EventJson:
        shown = event_json(self.event, self.version, seat, revealed)
        shown["at"] = self.at
        shown["hash"] = self.hash
        return shown


def canonical(value: object) -> bytes:
    """RFC 8785 for what events hold: ASCII keys, and no numbers but small integers."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def link(previous_hash: str, event: Mapping[str, Any]) -> str:
    """The hash of an event. Hidden cards stay out, since a hashed hand is easy to guess."""
    public = {
        "version": event["version"],
        "type": event["type"],
        "at": event["at"],
        "rule": event["rule"],
        "data": event["data"],
    }
    return hashlib.sha256(bytes.fromhex(previous_hash) + canonical(public)).hexdigest()


def chained(events: Iterable[Event], at: str, after: Entry | None) -> list[Entry]:
    version, head = (0, GENESIS) if after is None else (after.version, after.hash)
    entries = []
    for event in events:
        version += 1
        shown = event_json(event, version, None, False)
        shown["at"] = at
        head = link(head, shown)
        entries.append(Entry(version, at, event, head))
    return entries

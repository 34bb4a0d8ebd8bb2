"""The application's domain event, and how a game's events become one."""

from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from durak.errors import DurakError
from durak.model.wire import parse_event
from durak_api.audit.format.chain import Entry
from durak_api.store.errors import Damaged

Secrets: TypeAlias = dict[str, Any]  # a game's secret and token hashes, which are shown to nobody
UNREADABLE = (DurakError, LookupError, TypeError, ValueError, AttributeError)
_SECRETS = "sealed"  # their name in a stored event


@dataclass(slots=True)
class DurakEvent:
    """One event of one stream. A game is the stream that has its id.

    The other streams are the server's own, such as a keyring's, and have no `data`.
    """

    originator_id: Final[str]
    originator_version: Final[int]
    type: Final[str]
    body: Final[dict[str, Any]]

    @property
    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = self.body.get("data", {})
        return data

    @property
    def private(self) -> dict[str, Any] | None:
        """The hidden cards, if the event has any."""
        return self.body.get("private")

    @property
    def rule(self) -> str | None:
        return self.body.get("rule")

    @property
    def at(self) -> str | None:
        return self.body.get("at")

    @property
    def hash(self) -> str | None:
        return self.body.get("hash")


def game_event(game_id: str, entry: Entry, secrets: Secrets | None = None) -> DurakEvent:
    body: dict[str, Any] = {**entry.shown_to(None, revealed=True)}
    del body["version"], body["type"]
    if secrets:
        body[_SECRETS] = secrets
    return DurakEvent(game_id, entry.version, entry.event.type, body)


def secrets_of(event: DurakEvent) -> Secrets:
    secrets: Secrets = event.body.get(_SECRETS, {})
    return secrets


def revealed_json(event: DurakEvent) -> dict[str, Any]:
    """A game's event as a record has it once the round has ended: with all its hidden cards."""
    revealed = {**event.body, "version": event.originator_version, "type": event.type}
    revealed.pop(_SECRETS, None)
    return revealed


def entry_of(event: DurakEvent) -> Entry:
    """A game's event as the rules take it. Raises `Damaged` if it is no such event."""
    try:
        parsed = parse_event(revealed_json(event))
        return Entry(event.originator_version, event.body["at"], parsed, event.body["hash"])
    except UNREADABLE:
        raise unreadable(event) from None


def unreadable(event: DurakEvent) -> Damaged:
    return Damaged(event.originator_id, event.originator_version, "cannot be read as an event")

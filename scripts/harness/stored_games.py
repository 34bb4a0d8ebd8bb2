"""A game's events as a server would have stored them."""

from collections.abc import Sequence

from durak.model.events import Event, GameCreated
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent, Secrets, game_event
from durak_api.audit.format.chain import chained
from durak_api.service.lists.changes import ReadModelChanges
from durak_api.service.state.loading import extended
from durak_api.store.batch import Statement
from durak_api.util.times import format_time


def as_stored(
    app: DurakApplication, events: Sequence[Event], secret: bytes, at_ms: int
) -> tuple[list[DurakEvent], list[Statement]]:
    """The events to save, and their changes to the read models. No token holds a seat."""
    created = events[0]
    assert isinstance(created, GameCreated)
    secrets: dict[str, Secrets] = {
        "game_created": {"secret": secret.hex()},
        "player_joined": {"token_hash": ""},
    }
    entries = chained(events, format_time(at_ms), None)
    to_save = [game_event(created.id, entry, secrets.get(entry.event.type)) for entry in entries]
    history = extended(app.repository.stream(created.id), None, zip(entries, to_save, strict=True))
    return to_save, ReadModelChanges(app.recorder).changes(None, history, at_ms)

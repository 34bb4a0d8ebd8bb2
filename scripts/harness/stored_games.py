"""A game's events as a server would have stored them."""

from collections.abc import Sequence

from durak.model.events import Event, GameCreated
from durak_api.audit.format.chain import chained
from durak_api.service.lists.projections import Projections
from durak_api.service.state.log import Sealed, row_of
from durak_api.service.state.replaying import extended
from durak_api.service.state.stored_game import StoredGame
from durak_api.store.base import Store
from durak_api.store.read_models.lobby import Statement
from durak_api.store.rows import Row
from durak_api.util.times import format_time


def as_stored(
    store: Store, events: Sequence[Event], secret: bytes, at_ms: int
) -> tuple[list[Row], list[Statement]]:
    """The rows, and their changes to the read models. No token holds a seat."""
    created = events[0]
    assert isinstance(created, GameCreated)
    sealed: dict[str, Sealed] = {
        "game_created": {"secret": secret.hex()},
        "player_joined": {"token_hash": ""},
    }
    entries = chained(events, format_time(at_ms), None)
    rows = [row_of(created.id, entry, sealed.get(entry.event.type)) for entry in entries]
    history = extended(StoredGame(store, created.id), None, entries, rows)
    return rows, Projections(store).changes(None, history, at_ms)

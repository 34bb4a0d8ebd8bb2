"""Games by id, rebuilt by replaying their events."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from eventsourcing.application import AggregateNotFoundError, Repository
from eventsourcing.persistence import EventStore

from durak.model.evolve import evolve
from durak.model.state import State
from durak_api.application.events import DurakEvent, entry_of
from durak_api.application.game_stream import GameStream
from durak_api.application.mapper import without_secrets
from durak_api.application.raw_events import RawEventStore
from durak_api.store.recorder import is_game_id


def project_game(state: State | None, events: Iterable[DurakEvent]) -> State | None:
    """The library's projector function. `evolve` asks no rule, so a load never runs them."""
    for event in events:
        state = evolve(state, entry_of(event).event)
    return state


class GameRepository(Repository[str]):
    def __init__(self, events: EventStore[str], raw_events: RawEventStore) -> None:
        super().__init__(events)
        self._raw_events = raw_events

    def get(
        self,
        aggregate_id: str,
        *,
        version: int | None = None,
        projector_func: Callable[[Any, Iterable[Any]], Any] = project_game,
        fastforward_skipping: bool = False,  # these two concern the library's cache, which is off
        deepcopy_from_cache: bool = True,
    ) -> Any:
        """A game's `State`, at a version or at its newest. A long game takes no more memory."""
        if is_game_id(str(aggregate_id)) and (version is None or version > 0):
            events = islice(self.stream(aggregate_id).events_after(None), version)
            if (game := projector_func(None, map(without_secrets, events))) is not None:
                return game
        raise AggregateNotFoundError(f"Game {aggregate_id!r} version {version!r} not found.")

    def stream(self, game_id: str, between_pages: Callable[[], None] = lambda: None) -> GameStream:
        """What `get` replays. The server's cache reads it too, from where it left off."""
        return GameStream(self._raw_events, game_id, between_pages)

"""Reading a stream that belongs to a game, but is no part of its record."""

from collections.abc import Iterator

from durak_api.application.events import DurakEvent
from durak_api.application.game_stream import EVENTS_PER_PAGE, GameStream
from durak_api.store.errors import Diverged


def side_events(game: GameStream, stream: str, known: DurakEvent | None) -> Iterator[DurakEvent]:
    """Those after the last one that is `known`. Raises `Diverged` if the store has lost that."""
    if known is None:
        return _paged(game, stream, after=0)
    events = _paged(game, stream, after=known.originator_version - 1)
    if next(events, None) != known:
        raise Diverged(game.id)
    return events


def _paged(game: GameStream, stream: str, after: int) -> Iterator[DurakEvent]:
    while True:
        page = game.raw_events.read(stream, after=after, limit=EVENTS_PER_PAGE)
        yield from page
        if len(page) < EVENTS_PER_PAGE:
            return
        after = page[-1].originator_version
        game.between_pages()

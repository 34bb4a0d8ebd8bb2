"""Reading a feed. It costs what it returns: no game is replayed."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import orjson
from eventsourcing.persistence import StoredEvent

from durak.model.wire import event_json, parse_event
from durak_api.application.app import DurakApplication
from durak_api.application.events import UNREADABLE, DurakEvent, revealed_json, unreadable
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.service.pacing import Pacer, give_way
from durak_api.service.problems import Problem
from durak_api.store.errors import Damaged
from durak_api.store.read_models.feed_index import PUBLIC, FeedIndex

logger = logging.getLogger("durak.feeds")
START, NOW = "start", "now"
CURSOR_PATTERN = f"^({START}|{NOW}|[0-9]{{1,15}}-[0-5]-[0-9]{{1,9}}-[0-9a-f]{{16}})$"
_MOST_BYTES = 1024 * 1024  # of a page's events, since one may hold 256 arranged decks


class Page(NamedTuple):
    events: list[dict[str, Any]]
    cursor: str


class _Item(NamedTuple):
    """A row of a feed. The one for taking a seat also stands for the game's events before it."""

    place: int
    seat: int
    event: DurakEvent

    def cursor(self, version: int) -> str:
        """It holds the public hash. A digest of the stored event would give its cards away."""
        hash_prefix = f"{self.event.body.get('hash', '')!s:0<16.16}"
        return f"{self.place}-{self.seat}-{version}-{hash_prefix}"


class FeedPages:
    def __init__(self, app: DurakApplication) -> None:
        self._app, self._index = app, FeedIndex(app.recorder.position_column)

    def read(self, feed: str, cursor: str, limit: int) -> Page:
        if cursor == NOW:
            rows = self._app.recorder.query(self._index.last_row(feed))
            last = [self._item(*row) for row in rows]
            return Page([], last[0].cursor(last[0].event.originator_version) if last else START)
        events, size, pause = list[dict[str, Any]](), 0, Pacer()
        for item, event in islice(self._after(feed, cursor, limit), limit):
            pause()  # after the read, since the reads of several readers may end together
            after_it = item.cursor(event.originator_version)
            with suppress(Damaged):
                shown = _shown(event, None if feed == PUBLIC else item.seat, after_it)
                size += len(orjson.dumps(shown)) + 1
                if events and size > _MOST_BYTES:
                    break
                events.append(shown)
            cursor = after_it
        return Page(events, cursor)

    def _after(self, feed: str, cursor: str, limit: int) -> Iterator[tuple[_Item, DurakEvent]]:
        """Each query starts at the row last read, which proves that the store still has it."""
        wanted = min(limit, EVENTS_PER_PAGE) + 1
        while True:
            place, seat, version = (0, 0, 0) if cursor == START else map(int, cursor.split("-")[:3])
            rows = self._app.recorder.query(self._index.rows_from(feed, place, seat, wanted))
            items = (self._item(*row) for row in rows)
            if cursor != START:
                item = next(items, None)
                if item is None or item.cursor(version) != cursor or not _covers(item, version):
                    detail = "This feed does not have that cursor's event. Start again with none."
                    raise Problem("stale_cursor", detail)
                yield from self._events_of(item, after=version)
            for item in items:
                is_join = item.event.type == "player_joined" and feed != PUBLIC
                takes_seat = is_join and item.event.data.get("seat") == item.seat
                yield from self._events_of(item, 0 if takes_seat else _version(item) - 1)
                cursor = item.cursor(_version(item))
            if len(rows) < wanted:
                return

    def _item(
        self, place: int, seat: int, game: str, version: int, topic: str, state: bytes | None
    ) -> _Item:
        try:
            if state is not None:
                stored = StoredEvent(game, version, topic, state)
                return _Item(place, seat, self._app.mapper.to_domain_event(stored))
            give_way()
            return _Item(place, seat, self._app.raw_events.read(game, version - 1, 1)[0])
        except (Damaged, TypeError, IndexError):
            return _Item(place, seat, DurakEvent(game, version, "", {}))

    def _events_of(self, item: _Item, after: int) -> Iterator[tuple[_Item, DurakEvent]]:
        game, own = item.event.originator_id, _version(item)
        for start in range(after, own - 1, EVENTS_PER_PAGE):
            with suppress(Damaged):
                limit = min(EVENTS_PER_PAGE, own - 1 - start)
                earlier = self._app.raw_events.read(game, start, limit)
                yield from ((item, event) for event in earlier)
        if after < own:
            yield item, item.event


def _version(item: _Item) -> int:
    return item.event.originator_version


def _covers(item: _Item, version: int) -> bool:
    is_part_way = item.event.type == "player_joined" and 0 < version < _version(item)
    return is_part_way or version == _version(item)


def _shown(event: DurakEvent, seat: int | None, cursor: str) -> dict[str, Any]:
    """As the seat saw it when it happened. One damaged game must not stop a feed for all."""
    game, version = event.originator_id, event.originator_version
    try:
        shown = event_json(parse_event(revealed_json(event)), version, seat, revealed=False)
        shown["at"], shown["hash"] = event.body["at"], event.body["hash"]
    except UNREADABLE:
        logger.error("game %.8s is damaged: a feed leaves out version %d", game, version)
        raise unreadable(event) from None
    return {**shown, "game": game, **({} if seat is None else {"seat": seat}), "cursor": cursor}

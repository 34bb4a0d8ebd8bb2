"""Reading a feed. It costs what it returns: no game is replayed."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
from eventsourcing.persistence import StoredEvent

from durak.model.wire import event_json, parse_event
from durak_api.application.app import DurakApplication
from durak_api.application.events import UNREADABLE, DurakEvent, revealed_json, unreadable
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.service.live.feed_notes import ReferenceReader, rematch_notices
from durak_api.service.pacing import Pacer, give_way
from durak_api.service.problems import Problem
from durak_api.store.errors import Damaged
from durak_api.store.read_models.feed_index import (
    CATCH_UP_TOPIC,
    HIDDEN,
    MODERATION_SUFFIX,
    PUBLIC,
    REMATCH_NOTICE,
    FeedIndex,
)
from durak_api.store.read_models.keyring_seats import NO_SEAT

logger = logging.getLogger("durak.feeds")
START, NOW = "start", "now"
CURSOR_PATTERN = f"^({START}|{NOW}|[0-9]{{1,15}}-[0-7]-[0-9]{{1,9}}-[0-9a-f]{{16}})$"
_MOST_REMATCHES = 1000
_MOST_BYTES = 1024 * 1024  # of a page's events, since one may hold 256 arranged decks


class PageSize(NamedTuple):
    events: int
    games: int | None = None


class Page(NamedTuple):
    events: list[dict[str, Any]]
    cursor: str
    rematches: Sequence[dict[str, Any]] = ()

    @property
    def has_news(self) -> bool:
        return bool(self.events or self.rematches)

    def to_json(self) -> dict[str, Any]:
        rematches = {"rematches": self.rematches} if self.rematches else {}
        return {"events": self.events, "cursor": self.cursor, **rematches}


class _Item(NamedTuple):
    """A row of a feed. It stands for its game's events after one version, through `event`.

    Mostly that is one event. The row for taking a seat stands for all before it too, and the row
    for showing a hidden game again for all that happened meanwhile.
    """

    place: int
    seat: int
    since: int | None
    after: int
    event: DurakEvent
    is_hidden: bool

    def cursor(self, version: int) -> str:
        """It holds the public hash. A digest of the stored event would give its cards away."""
        hash_prefix = f"{self.event.body.get('hash', '')!s:0<16.16}"
        return f"{self.place}-{self.seat}-{version}-{hash_prefix}"


class FeedPages:
    def __init__(self, app: DurakApplication) -> None:
        self._app, self._index = app, FeedIndex(app.recorder.position_column)

    def read(self, feed: str, cursor: str, size: PageSize) -> Page:
        store = self._app.recorder
        if cursor == NOW:
            last = [self._item(*row) for row in store.query(self._index.last_row(feed))]
            return Page([], last[0].cursor(_version(last[0])) if last else START)
        events, rematches = list[dict[str, Any]](), list[dict[str, Any]]()
        games, read, byte_count = set[str](), 0, 0
        references, pause = ReferenceReader(store, feed), Pacer()
        for item, event in self._after(feed, cursor, size.events):
            pause()  # after the read, since the reads of several readers may end together
            game, after_it = event.originator_id, item.cursor(event.originator_version)
            if item.seat == REMATCH_NOTICE:
                # It does not count as an event: to older programs an empty page is the last.
                rematches += rematch_notices(self._app, feed, event)
            elif game not in games and len(games) == size.games:
                break
            else:
                read += 1
                games.add(game)
                with suppress(Damaged):
                    seat = None if feed == PUBLIC or item.seat == NO_SEAT else item.seat
                    shown = _shown(event, seat, after_it)
                    shown |= references.fields_for(game, item.seat, item.since)
                    byte_count += len(orjson.dumps(shown)) + 1
                    if events and byte_count > _MOST_BYTES:
                        break
                    events.append(shown)
            cursor = after_it
            if read == size.events or len(rematches) >= _MOST_REMATCHES:
                break
        return Page(events, cursor, rematches)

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
                if not item.is_hidden:
                    yield from self._events_of(item, after=version)
            for item in items:
                yield from self._events_of(item, item.after)
                cursor = item.cursor(_version(item))
            if len(rows) < wanted:
                return

    def _item(
        self,
        feed: str,
        place: int,
        seat: int,
        since: int | None,
        stream: str,
        version: int,
        topic: str,
        state: bytes | None,
    ) -> _Item:
        read, after = self._app.raw_events.read, version - 1
        try:
            if topic == CATCH_UP_TOPIC:
                decision = read(stream, after, 1)[0].body
                game, through = stream.removesuffix(MODERATION_SUFFIX), decision["game_version"]
                after, event = decision["hidden_after"], read(game, through - 1, 1)[0]
            elif state is not None:
                event = self._app.mapper.to_domain_event(StoredEvent(stream, version, topic, state))
            else:
                give_way()
                event = read(stream, after, 1)[0]
        except (Damaged, TypeError, LookupError):
            event = DurakEvent(stream, version, "", {})
        is_join = event.type == "player_joined" and feed not in (PUBLIC, HIDDEN)
        takes_seat = is_join and event.data.get("seat") == seat
        return _Item(place, seat, since, 0 if takes_seat else after, event, feed == HIDDEN)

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
    return item.after < version <= _version(item)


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

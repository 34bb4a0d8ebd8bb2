"""Reading a feed, and comparing it with the events of each game."""

import re
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import httpx

from durak_api.cli.conform.keyring import Keyring
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Breach, NoAnswer, Reply
from durak_api.cli.conform.stream import BUFFERING_HINT, RECONNECT_SECONDS, events_in
from durak_api.cli.conform.table import Table

_ADDED_BY_A_FEED = ("game", "seat", "cursor")


class Delivery(NamedTuple):
    reply: Reply
    event: Any


class Reader(NamedTuple):
    """A seat at a table, or with no seat a spectator."""

    table: Table
    seat: int | None


# The events that a feed owes, by game and seat. The order between two such lists is free.
Due = dict[tuple[str, int | None], list[Any]]


def events_for(readers: Iterable[Reader], after: int = 0) -> Due:
    """Ask before the round ends, since a game's own events then show all cards."""
    return {(table.id, seat): table.events(seat, after=after)["events"] for table, seat in readers}


def resuming_after(delivery: Delivery) -> dict[str, str]:
    cursor = delivery.event["cursor"]
    delivery.reply.require(re.fullmatch("[!-~]+", cursor), "The cursor cannot be a header.")
    return {"Last-Event-ID": cursor}


def _label(event: Any) -> str:
    seat = f" for seat {event['seat']}" if "seat" in event else ""
    return f"version {event['version']} of game {event['game']}{seat}"


class Feed:
    """A keyring's feed, or the public one. Given `games`, it passes over those of other people."""

    def __init__(
        self, probe: Probe, ring: Keyring | None = None, games: Sequence[str] | None = None
    ) -> None:
        self._probe, self._games = probe, games
        self._path, self._bearer = ("/v1/keyring", ring.bearer) if ring else ("/v1", {})

    def ask(self, route: str, **query: Any) -> Reply:
        return self._probe.get(self._path + route, self._bearer, **query)

    def page(self, **query: Any) -> Reply:
        return self.ask("/events", **query).has_status(200, "Reading a feed")

    def end(self) -> str:
        page = self.page(cursor="now")
        page.require(not page["events"], "A page at `now` should have no events.")
        return str(page["cursor"])

    def stream_request(self, headers: dict[str, str] | None = None, **query: Any) -> httpx.Request:
        headers = self._bearer | (headers or {})
        return self._probe.request("GET", f"{self._path}/stream", headers, params=query or None)

    def polled(self, page: Reply, **query: Any) -> Iterator[Delivery]:
        """The events of this page and of those after it, until one is empty."""
        give_up = self._deadline()
        while page["events"]:
            for event in filter(self._is_ours, page["events"]):
                yield Delivery(page, event)
                give_up = self._deadline()
            if time.monotonic() > give_up:
                return  # other people's games may keep the feed going for ever
            page = self.page(cursor=page["cursor"], **query)

    def streamed(
        self, headers: dict[str, str] | None = None, **query: Any
    ) -> Generator[Delivery, None, None]:
        """A server may hang up, so this reconnects. It ends if none of our events comes in time."""
        give_up = self._deadline()
        while time.monotonic() < give_up:
            request = self.stream_request(headers, **query)
            try:
                with self._probe.opened(request) as (reply, pieces):
                    for event in events_in(reply, pieces, id_field="cursor"):
                        headers = resuming_after(Delivery(reply, event))
                        if self._is_ours(event):
                            yield Delivery(reply, event)
                            give_up = self._deadline()
                        elif time.monotonic() > give_up:
                            break
            except NoAnswer as silence:
                what = f"A feed's next event did not arrive. {silence} {BUFFERING_HINT}"
                raise Breach(what, request) from None
            self._probe.last_request = request  # the one to blame if the reading ends here
            time.sleep(RECONNECT_SECONDS)

    def require(self, deliveries: Iterator[Delivery], due: Due) -> list[Delivery]:
        """Read until all that is due has come, each event once and in its game's order."""
        waiting, read = {reader: deque(events) for reader, events in due.items()}, []
        while owed := [(reader, events[0]) for reader, events in waiting.items() if events]:
            if (delivery := next(deliveries, None)) is None:
                (game, _), event = owed[0]
                what = f"The feed lacks version {event['version']} of game {game}."
                raise Breach(what, self._probe.last_request)
            reply, event = delivery
            events = waiting.get((event["game"], event.get("seat")))
            if not events:
                raise reply.breach(f"The feed should not have {_label(event)} here.")
            expected = events.popleft()
            reply.same(
                "The version of the feed's next event", event["version"], expected["version"]
            )
            as_in_its_game = {k: v for k, v in event.items() if k not in _ADDED_BY_A_FEED}
            reply.same(f"In the feed, {_label(event)}", as_in_its_game, expected)
            read.append(delivery)
        return read

    def require_only(self, deliveries: Iterator[Delivery], due: Due) -> list[Delivery]:
        read = self.require(deliveries, due)
        if (extra := next(deliveries, None)) is not None:
            raise extra.reply.breach(f"The feed should not have {_label(extra.event)} here.")
        return read

    def require_next(self, deliveries: Iterator[Delivery], after: Any, due: Any) -> None:
        what = f"After the cursor of {_label(after)}, the feed should go on with {_label(due)}"
        if (delivery := next(deliveries, None)) is None:
            raise Breach(f"{what}, but it ends.", self._probe.last_request)
        reply, event = delivery
        reply.require(_label(event) == _label(due), f"{what}, but has {_label(event)}.")
        reply.same("The event after a cursor", event, due)

    def _is_ours(self, event: Any) -> bool:
        return self._games is None or event["game"] in self._games

    def _deadline(self) -> float:
        return time.monotonic() + self._probe.timeout

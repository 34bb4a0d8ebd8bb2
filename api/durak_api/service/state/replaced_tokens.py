"""Seat tokens that have been replaced. They have a stream of their own, beside the game's."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from durak_api.application.events import DurakEvent
from durak_api.application.game_stream import EVENTS_PER_PAGE, GameStream
from durak_api.service.state.seating import SeatHolder
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Damaged, Diverged


class ReplacedTokens(NamedTuple):
    game: str
    last: DurakEvent | None = None
    hashes: Mapping[int, str] = {}  # by the version at which the seat was taken

    @property
    def expected(self) -> ExpectedVersion:
        return ExpectedVersion(
            f"{self.game}/tokens", self.last.originator_version if self.last else 0
        )

    def hash_for(self, holder: SeatHolder) -> str:
        return self.hashes.get(holder.since, holder.token_hash)

    def next_event(self, holder: SeatHolder, token_hash: str, at: str) -> DurakEvent:
        body = {"since": holder.since, "token_hash": token_hash, "at": at}
        return DurakEvent(self.expected.stream, self.expected.version + 1, "token_replaced", body)

    def caught_up(self, stream: GameStream) -> "ReplacedTokens":
        """Raises `Diverged` if the store has lost a replacement."""
        version = self.expected.version
        events = self._events(stream, after=max(0, version - 1))
        if self.last is not None and next(events, None) != self.last:
            raise Diverged(self.game)
        last, newer = self.last, {}
        try:
            for last in events:
                newer[last.body["since"]] = last.body["token_hash"]
        except (LookupError, TypeError):
            raise Damaged(self.game, version + 1, "of its replaced tokens cannot be read") from None
        return ReplacedTokens(self.game, last, {**self.hashes, **newer}) if newer else self

    def join_given(self, stream: GameStream, token_hash: str) -> int | None:
        """The version of the join whose seat was ever given this token as a replacement."""
        for event in self._events(stream, after=0):
            if event.body["token_hash"] == token_hash:
                return int(event.body["since"])
        return None

    def _events(self, stream: GameStream, after: int) -> Iterator[DurakEvent]:
        while True:
            page = stream.raw_events.read(self.expected.stream, after=after, limit=EVENTS_PER_PAGE)
            yield from page
            if len(page) < EVENTS_PER_PAGE:
                return
            after = page[-1].originator_version
            stream.between_pages()

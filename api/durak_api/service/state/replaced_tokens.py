"""Seat tokens that have been replaced. They have a stream of their own, beside the game's."""

from collections.abc import Mapping
from typing import NamedTuple

from durak_api.application.events import DurakEvent
from durak_api.application.game_stream import GameStream
from durak_api.service.state.seating import SeatHolder
from durak_api.service.state.side_streams import side_events
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Damaged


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
        events = side_events(stream, self.expected.stream, self.last)
        last, newer = self.last, {}
        try:
            for last in events:
                newer[last.body["since"]] = last.body["token_hash"]
        except (LookupError, TypeError):
            raise Damaged(self.game, version + 1, "of its replaced tokens cannot be read") from None
        return ReplacedTokens(self.game, last, {**self.hashes, **newer}) if newer else self

    def join_given(self, stream: GameStream, token_hash: str) -> int | None:
        """The version of the join whose seat was ever given this token as a replacement."""
        for event in side_events(stream, self.expected.stream, None):
            if event.body["token_hash"] == token_hash:
                return int(event.body["since"])
        return None

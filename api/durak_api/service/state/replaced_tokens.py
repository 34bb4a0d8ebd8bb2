"""Seat tokens that have been replaced. They have a stream of their own, beside the game's."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from durak_api.service.pacing import EVENTS_PER_SLICE
from durak_api.service.state.seating import Holder
from durak_api.service.state.stored_game import StoredGame
from durak_api.store.errors import Damaged, Diverged
from durak_api.store.rows import End, Row


class ReplacedTokens(NamedTuple):
    game: str
    last: Row | None = None
    hashes: Mapping[int, str] = {}  # by the version at which the seat was taken

    @property
    def end(self) -> End:
        return End(f"{self.game}/tokens", self.last.originator_version if self.last else 0)

    def hash_for(self, holder: Holder) -> str:
        return self.hashes.get(holder.since, holder.token_hash)

    def next_row(self, holder: Holder, token_hash: str, at: str) -> Row:
        body = {"since": holder.since, "token_hash": token_hash, "at": at}
        return Row(self.end.stream, self.end.version + 1, "token_replaced", body)

    def caught_up(self, stored: StoredGame) -> "ReplacedTokens":
        """Raises `Diverged` if the store has lost a replacement."""
        version = self.end.version
        rows = self._rows(stored, after=max(0, version - 1))
        if self.last is not None and next(rows, None) != self.last:
            raise Diverged(self.game)
        last, newer = self.last, {}
        try:
            for last in rows:
                newer[last.body["since"]] = last.body["token_hash"]
        except (LookupError, TypeError):
            raise Damaged(self.game, version + 1, "of its replaced tokens cannot be read") from None
        return ReplacedTokens(self.game, last, {**self.hashes, **newer}) if newer else self

    def join_given(self, stored: StoredGame, token_hash: str) -> int | None:
        """The version of the join whose seat was ever given this token as a replacement."""
        for row in self._rows(stored, after=0):
            if row.body["token_hash"] == token_hash:
                return int(row.body["since"])
        return None

    def _rows(self, stored: StoredGame, after: int) -> Iterator[Row]:
        while True:
            page = stored.store.read(self.end.stream, after=after, limit=EVENTS_PER_SLICE)
            yield from page
            if len(page) < EVENTS_PER_SLICE:
                return
            after = page[-1].originator_version
            stored.between_pages()

"""What a store does, whichever database is under it."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar

from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent

from durak_api.store.batch import Batch
from durak_api.store.errors import Diverged, Rejected, StoreUnavailable
from durak_api.store.group_commit import GroupCommit
from durak_api.store.read_models.lobby import Statement
from durak_api.store.rows import End, Head, Mark, Row, from_stored, mark_of, to_stored, topic

PATIENCE_SECONDS = 1.0  # for a lock or a connection, before giving up with a 503
_PAGE = 1000
_PROBE_BYTES = 32 * 1024  # more than any append, so that a nearly full disk does not pass
_PROBE_SECONDS = 0.25
_FAILING_SECONDS = 2.0  # longer than a client waits before it tries again

T = TypeVar("T")


class Store(ABC):
    position_column: str

    def __init__(self, name: str, recorder: ApplicationRecorder) -> None:
        self.name = name
        self._recorder = recorder
        self._commits = GroupCommit(self._commit)
        self._ready_until = self._failing_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def append(
        self,
        rows: Sequence[Row],
        statements: Sequence[Statement] = (),
        continues: Head | None = None,
        ends: Sequence[End] = (),
    ) -> None:
        """Write events and their read-model changes, all or none, durably.

        Raises `Conflict` if a version is taken or a stream does not end as `ends` says, and
        `Diverged` if the log lacks `continues`.
        """
        heads = [] if continues is None else [continues]
        self._commits.append(Batch([to_stored(row) for row in rows], statements, heads, ends))

    def append_stored(self, events: Sequence[StoredEvent]) -> None:
        """Write another store's events, byte for byte."""
        self._commits.append(Batch(events))

    def execute(self, statements: Sequence[Statement]) -> None:
        """Write to tables other than the log, taking turns with appends."""
        self._commits.append(Batch(statements=statements))

    def execute_exclusively(self, plan: Callable[[], Iterable[Statement]]) -> None:
        """As `execute`, in one transaction of any size. No append comes after `plan` has begun."""
        self._guarded(lambda: self._write_planned(plan))

    def read(self, stream: str, after: int = 0, limit: int | None = None) -> list[Row]:
        events = self._guarded(lambda: self._recorder.select_events(stream, gt=after, limit=limit))
        return [from_stored(event) for event in events]

    def read_stored(self, after: int, through: int) -> Sequence[Notification]:
        """A page of the log of all streams, between two positions, as it is stored."""
        return self._guarded(lambda: self._recorder.select_notifications(after + 1, _PAGE, through))

    def query(self, statement: Statement) -> list[tuple[Any, ...]]:
        return self._guarded(lambda: self._select(statement))

    def position(self) -> int:
        """Where the log of all streams ends."""
        return self.mark().position

    def mark(self) -> Mark:
        """The log's end."""
        last = self.query((f"{self._select_marked} ORDER BY 1 DESC LIMIT 1", ()))
        return mark_of(*last[0]) if last else Mark()

    def changes(self, after: Mark) -> Iterator[tuple[Mark, str, int]]:
        """The mark, stream and version of each later event, or `Diverged` if `after` is gone."""
        sql = f"{self._select_marked} WHERE {self.position_column} >= ? ORDER BY 1 LIMIT {_PAGE}"
        while True:
            page = self.query((sql, (after.position,)))
            events = [(mark_of(*row), row[1], row[2]) for row in page]
            if after != Mark() and (not events or events.pop(0)[0] != after):
                raise Diverged
            yield from events
            if len(page) < _PAGE:
                return
            after = events[-1][0]

    def game_ids(self) -> Iterator[str]:
        """Every game, oldest first, in flat memory. One that lost its first event is included."""
        sql = (
            f"SELECT {self.position_column}, originator_id FROM stored_events e "
            f"WHERE {self.position_column} > ? AND length(originator_id) = 32 AND (topic = ? OR "
            "NOT EXISTS (SELECT 1 FROM stored_events p WHERE p.originator_id = e.originator_id "
            f"AND p.originator_version < e.originator_version)) ORDER BY 1 LIMIT {_PAGE}"
        )
        after = 0
        while True:
            page = self.query((sql, (after, topic("game_created"))))
            yield from (stream for _, stream in page)
            if len(page) < _PAGE:
                return
            after = page[-1][0]

    def has_game(self, game_id: str) -> bool:
        sql = "SELECT 1 FROM stored_events WHERE originator_id = ? LIMIT 1"
        return len(game_id) == 32 and bool(self.query((sql, (game_id,))))

    def format(self) -> int:
        """It is older than this release's only in a store that was opened to be read."""
        return int(self.query(("SELECT value FROM durak_meta WHERE name = 'format'", ()))[0][0])

    def count_games(self) -> int:
        sql = "SELECT count(*) FROM stored_events WHERE topic = ?"
        return int(self.query((sql, (topic("game_created"),)))[0][0])

    def require_no_failed_append(self) -> None:
        """Another table may have room when the log has none, so writing there proves too little."""
        if time.monotonic() < self._failing_until:
            raise StoreUnavailable("the last append failed")

    def check_ready(self) -> None:
        """Raise `StoreUnavailable` unless a write works."""
        self.require_no_failed_append()
        if time.monotonic() >= self._ready_until:
            sql = "INSERT INTO durak_meta VALUES ('probe', ?) ON CONFLICT (name) DO UPDATE SET "
            noise = os.urandom(_PROBE_BYTES // 2).hex()
            self.execute([(sql + "value = excluded.value", (noise,))])
            self._ready_until = time.monotonic() + _PROBE_SECONDS

    @property
    def _select_marked(self) -> str:
        columns = f"{self.position_column}, originator_id, originator_version, state"
        return f"SELECT {columns} FROM stored_events"

    def _guarded(self, work: Callable[[], T]) -> T:
        try:
            return self._attempt(work)
        except StoreUnavailable:
            self._ready_until = 0.0
            raise

    def _commit(self, batch: Batch) -> None:
        try:
            self._guarded(lambda: self._write(batch))
        except StoreUnavailable as error:
            if batch.events and not isinstance(error, Rejected):
                self._failing_until = time.monotonic() + _FAILING_SECONDS
            raise
        if batch.events:
            self._failing_until = 0.0

    @abstractmethod
    def await_change(self) -> None:
        """Return soon after another process may have appended, and within a second anyway."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _attempt(self, work: Callable[[], T]) -> T:
        """Do the work, raising the database's errors as those of `errors`."""

    @abstractmethod
    def _select(self, statement: Statement) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _write(self, batch: Batch) -> None:
        """One transaction, which takes its turn in the log's single order."""

    @abstractmethod
    def _write_planned(self, plan: Callable[[], Iterable[Statement]]) -> None:
        """One such transaction, which calls `plan` once it has its turn. `plan` may read."""

"""What a store does, whichever database is under it. It is the application's recorder."""

import os
import re
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, Notification, StoredEvent

from durak_api.store.batch import Batch, ExpectedVersion, Head, Statement
from durak_api.store.bookmark import Bookmark, bookmark_of
from durak_api.store.errors import Diverged, Rejected, StoreUnavailable
from durak_api.store.group_commit import GroupCommit
from durak_api.store.subscription import PollingSubscription

TOPIC_PREFIX = "durak:"  # and then the event's type
PATIENCE_SECONDS = 1.0  # for a lock or a connection, before giving up with a 503
_GAME_CREATED = TOPIC_PREFIX + "game_created"
_GAME_ID = re.compile("[0-9a-f]{32}")
_EVENT_COLUMNS = "originator_id, originator_version, topic, state"
_PAGE = 1000
_PROBE_BYTES = 32 * 1024  # more than any append, so that a nearly full disk does not pass
_PROBE_SECONDS = 0.25
_FAILING_SECONDS = 2.0  # longer than a client waits before it tries again

T = TypeVar("T")


def is_game_id(stream: str) -> bool:
    return _GAME_ID.fullmatch(stream) is not None


class Store(ApplicationRecorder):
    """The library's own recorders keep the same table, but cannot check a head as they insert."""

    position_column: str  # which holds an event's notification id

    def __init__(self, name: str) -> None:
        self.name = name
        self._commits = GroupCommit(self._commit)
        self._ready_until = self._failing_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def insert_events(
        self,
        stored_events: Sequence[StoredEvent],
        *,
        continues: Head | None = None,
        expected: Sequence[ExpectedVersion] = (),
        statements: Sequence[Statement] = (),
        **kwargs: Any,
    ) -> None:
        """Write events and the `statements` that change the read models, all or none, durably.

        Raises `Diverged` if the log lacks the event that they continue, and `Conflict` if one of
        their versions is taken or another stream is not at its `expected` version.
        """
        if unknown := [name for name, value in kwargs.items() if value is not None]:
            raise TypeError(f"A Durak store cannot record {', '.join(unknown)}.")
        heads = [] if continues is None else [continues]
        self._commits.append(Batch(stored_events, statements, heads, expected))

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        conditions = {
            "originator_id = ?": str(originator_id),
            "originator_version > ?": gt,
            "originator_version <= ?": lte,
        }
        order = "originator_version DESC" if desc else "originator_version"
        rows = self.query(_select_events(_EVENT_COLUMNS, conditions, order, limit))
        return [StoredEvent(*row) for row in rows]

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Notification]:
        position = self.position_column
        conditions = {
            f"{position} {'>=' if inclusive_of_start else '>'} ?": start,
            f"{position} <= ?": stop,
            f"topic IN ({', '.join('?' * len(topics))})": tuple(topics) or None,
        }
        columns = f"{_EVENT_COLUMNS}, {position}"
        rows = self.query(_select_events(columns, conditions, position, limit))
        return [Notification(*row) for row in rows]

    def max_notification_id(self) -> int | None:
        return self.position() or None

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> PollingSubscription:
        if wrong := [topic for topic in topics if not topic.startswith(TOPIC_PREFIX)]:
            raise ValueError(f"No event has the topic {wrong[0]!a}: topics start {TOPIC_PREFIX!a}.")
        return PollingSubscription(self, gt, topics)

    def execute(self, statements: Sequence[Statement]) -> None:
        """Write to tables other than the log, taking turns with appends."""
        self._commits.append(Batch(statements=statements))

    def execute_exclusively(self, plan: Callable[[], Iterable[Statement]]) -> None:
        """As `execute`, in one transaction of any size. No append comes after `plan` has begun."""
        self._guarded(lambda: self._write_planned(plan))

    def query(self, statement: Statement) -> list[tuple[Any, ...]]:
        return self._guarded(lambda: self._select(statement))

    def position(self) -> int:
        """Where the log of all streams ends."""
        return self.bookmark().position

    def bookmark(self) -> Bookmark:
        """The log's end."""
        last = self.query((f"{self._select_bookmarks} ORDER BY 1 DESC LIMIT 1", ()))
        return bookmark_of(*last[0]) if last else Bookmark()

    def require_bookmark(self, bookmark: Bookmark) -> None:
        """Raise `Diverged` if the store no longer has that event: it was restored or replaced."""
        sql = f"{self._select_bookmarks} WHERE {self.position_column} = ?"
        found = self.query((sql, (bookmark.position,)))
        if bookmark != (bookmark_of(*found[0]) if found else Bookmark()):
            raise Diverged

    def changes(self, after: Bookmark) -> Iterator[tuple[Bookmark, str, int]]:
        """Each later event's bookmark, stream and version, or `Diverged` if `after` is gone."""
        sql = f"{self._select_bookmarks} WHERE {self.position_column} >= ? ORDER BY 1 LIMIT {_PAGE}"
        while True:
            page = self.query((sql, (after.position,)))
            events = [(bookmark_of(*row), row[1], row[2]) for row in page]
            if after != Bookmark() and (not events or events.pop(0)[0] != after):
                raise Diverged
            yield from events
            if len(page) < _PAGE:
                return
            after = events[-1][0]

    def times_replaced(self) -> int:
        """How often the database's file was replaced. A failover shows as an outage instead."""
        return 0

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
            page = self.query((sql, (after, _GAME_CREATED)))
            yield from (stream for _, stream in page)
            if len(page) < _PAGE:
                return
            after = page[-1][0]

    def has_game(self, game_id: str) -> bool:
        return len(game_id) == 32 and self.has_any(game_id)

    def has_any(self, *streams: str) -> bool:
        places = ", ".join("?" * len(streams))
        sql = f"SELECT 1 FROM stored_events WHERE originator_id IN ({places}) LIMIT 1"
        return bool(self.query((sql, streams)))

    def pages_beside_the_log(self, table: str, columns: str) -> Iterator[list[tuple[Any, ...]]]:
        """All of a table that is keyed by an event. Each row starts with its game and version."""
        sql = (
            f"SELECT id, since, {columns} FROM {table} "
            f"WHERE (id, since) > (?, ?) ORDER BY id, since LIMIT {_PAGE}"
        )
        after: tuple[Any, ...] = ("", 0)
        while page := self.query((sql, after)):
            yield page
            after = page[-1][:2]

    def format(self) -> int:
        """It is older than this release's only in a store that was opened to be read."""
        return int(self.query(("SELECT value FROM durak_meta WHERE name = 'format'", ()))[0][0])

    def count_games(self) -> int:
        sql = "SELECT count(*) FROM stored_events WHERE topic = ?"
        return int(self.query((sql, (_GAME_CREATED,)))[0][0])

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
    def _select_bookmarks(self) -> str:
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
    def size_in_bytes(self) -> int:
        """Of its tables and indexes, with their free space."""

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


def _select_events(
    columns: str, conditions: Mapping[str, object], order: str, limit: int | None
) -> Statement:
    """Each condition has its value, or a tuple of them. One with `None` is left out."""
    clauses, values = ["TRUE"], list[object]()
    for clause, value in conditions.items():
        if value is not None:
            clauses.append(clause)
            values += value if isinstance(value, tuple) else [value]
    sql = f"SELECT {columns} FROM stored_events WHERE {' AND '.join(clauses)} ORDER BY {order}"
    return (sql, (*values,)) if limit is None else (f"{sql} LIMIT ?", (*values, limit))

"""Reads and appends, on whichever file is at the path."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from durak.errors import DurakError
from durak_api.settings import SetupError, user_path
from durak_api.store.batch import Batch, Statement
from durak_api.store.errors import Conflict, Diverged, Rejected, StoreUnavailable
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import PATIENCE_SECONDS, Store
from durak_api.store.sqlite.connections import error_code
from durak_api.store.sqlite.reader import Reader
from durak_api.store.sqlite.writer import Writer

T = TypeVar("T")
_POLL_SECONDS = 0.015
_SETUP_PATIENCE_SECONDS = 30.0  # another server may be migrating
_HOLDS_HEAD = (
    "SELECT 1 FROM stored_events "
    "WHERE originator_id = ? AND originator_version = ? AND instr(state, ?)"
)
_VERSION = "SELECT coalesce(max(originator_version), 0) FROM stored_events WHERE originator_id = ?"
_INSERT = "INSERT INTO stored_events VALUES (?, ?, ?, ?)"


class _Database:
    """One connection and no pool, since a call to SQLite never lets another request run."""

    def __init__(self, path: Path, purpose: Purpose) -> None:
        self._path, self._purpose = path, purpose
        self._file: Reader | Writer | None = None
        self._in_use = threading.RLock()  # a transaction that writes may read too
        self.times_replaced = 0

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        with self._in_use, self._current_file().transaction(write=write) as connection:
            yield connection

    def close(self) -> None:
        with self._in_use:
            file, self._file = self._file, None
            if file is not None:
                file.close()

    def _current_file(self) -> Reader | Writer:
        if self._file is not None and not self._file.is_current():
            # A file that is missing or still being written must not become a new, empty store.
            self._file, self._purpose = None, Purpose.MAINTAIN
            self.times_replaced += 1
        if self._file is None:
            path = Path(os.path.realpath(self._path))  # side files are beside a link's target
            reading = self._purpose is Purpose.READ
            self._file = Reader(path) if reading else Writer(path, self._purpose)
        return self._file


class SQLiteStore(Store):
    position_column = "rowid"

    def __init__(self, location: str, purpose: Purpose) -> None:
        if location == ":memory:":
            raise SetupError("The database must be a file, so that no move is lost.")
        path = user_path(location).absolute()
        self._database = _Database(path, purpose)
        super().__init__(location)
        self._patience = _SETUP_PATIENCE_SECONDS
        try:
            if purpose.may_create:
                self._attempt(lambda: _create_if_missing(path))
            self.position()  # opens the file
        except StoreUnavailable as error:
            self.close()
            raise SetupError(f"Cannot open the database {location}: {error}") from None
        self._patience = PATIENCE_SECONDS

    def size_in_bytes(self) -> int:
        sql = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        return int(self.query((sql, ()))[0][0])

    def await_change(self) -> None:
        time.sleep(_POLL_SECONDS)  # SQLite cannot notify another process

    def times_replaced(self) -> int:
        return self._database.times_replaced

    def close(self) -> None:
        self._database.close()

    def _attempt(self, work: Callable[[], T]) -> T:
        """Wait for a lock here, where other requests can run meanwhile."""
        give_up, pause = time.monotonic() + self._patience, 0.0005
        while True:
            try:
                return work()
            except sqlite3.Error as error:
                if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise _as_ours(error) from None
            except OSError as error:
                raise StoreUnavailable(f"{error.strerror}.") from None
            except SetupError as error:  # the file now at the path will not do
                raise StoreUnavailable(str(error)) from None
            time.sleep(pause)
            pause = min(pause * 1.5, 0.01)

    def _select(self, statement: Statement) -> list[tuple[Any, ...]]:
        with self._database.transaction(write=False) as connection:
            return connection.execute(*statement).fetchall()

    def _write(self, batch: Batch) -> None:
        with self._database.transaction(write=True) as connection:
            for head in batch.heads:
                found = connection.execute(
                    _HOLDS_HEAD, (head.stream, head.version, head.stored_hash)
                )
                if not found.fetchall():
                    raise Diverged(head.stream)
            for stream, version in batch.expected:
                if connection.execute(_VERSION, (stream,)).fetchall() != [(version,)]:
                    raise Conflict
            rows = [(e.originator_id, e.originator_version, e.topic, e.state) for e in batch.events]
            connection.executemany(_INSERT, rows)
            for statement in batch.statements:
                connection.execute(*statement)

    def _write_planned(self, plan: Callable[[], Iterable[Statement]]) -> None:
        with self._database.transaction(write=True) as connection:
            for statement in plan():
                connection.execute(*statement)


def _create_if_missing(path: Path) -> None:
    """It is owner-only, because it will hold the hidden cards."""
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def _as_ours(error: sqlite3.Error) -> DurakError:
    text = str(error)
    if isinstance(error, sqlite3.IntegrityError):
        if "append-only" in text or "UNIQUE constraint failed: stored_events" in text:
            return Conflict()
        return StoreUnavailable(text) if "format of the store" in text else Rejected(text)
    if isinstance(error, sqlite3.DataError | sqlite3.ProgrammingError):
        return Rejected(text)
    return StoreUnavailable(text)

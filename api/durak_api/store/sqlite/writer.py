"""A file that this process writes, perhaps beside others."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from durak_api.store import migrations
from durak_api.store.errors import StoreUnavailable
from durak_api.store.purpose import Purpose
from durak_api.store.sqlite.connections import connect, error_code, session_on, side_files
from durak_api.store.sqlite.watch import FileWatch, refuse_another_files_log

logger = logging.getLogger("durak.store")
_WAL_BYTES = 4 * 1024 * 1024  # about where SQLite itself would checkpoint
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # a plain fsync is not durable on macOS
    "wal_autocheckpoint = 0",  # see `_checkpoint`
    f"journal_size_limit = {_WAL_BYTES}",  # so a larger file has not been checkpointed
    "trusted_schema = ON",  # a trigger calls durak_server_format
)


class Writer:
    def __init__(self, path: Path, purpose: Purpose) -> None:
        self._wal, opened = side_files(path)[0], path.stat()
        with ExitStack() as connections:
            # The last connection to close copies the write-ahead log into the file, unless it is
            # read-only. So this one is there to be closed last when that must not happen.
            self._bystander = connections.enter_context(closing(connect(path, "mode=ro")))
            refuse_another_files_log(path, self._bystander)
            self._checkpointer = connections.enter_context(closing(connect(path, "mode=rw")))
            self._connection = connections.enter_context(closing(connect(path, "mode=rw")))
            connections.callback(self._bystander.close)
            self._prepare(purpose)
            for connection in (self._connection, self._checkpointer, self._bystander):
                connection.execute("PRAGMA user_version").fetchall()  # opens the side files
            self._watch = FileWatch(path, opened, self._connection)
            self._connections = connections.pop_all()

    def is_current(self) -> bool:
        """If the files were replaced, this lets go of the old ones, and is closed."""
        if self._watch.is_current():
            return True
        if self._watch.overwritten:
            self._let_go_of_overwritten_file()
        else:
            self._let_go_of_moved_files()
        logger.warning("the database file was replaced or removed, and is opened again")
        return False

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        if not write:
            yield self._connection
            return
        with self._write_lock():
            self._require_same_files()  # under the lock, which whoever lets go of them holds too
            yield self._connection
        self._require_same_files()
        with suppress(sqlite3.Error, OSError):  # the commit stands, and the next one tries again
            if self._wal.stat().st_size > _WAL_BYTES:
                with self._write_lock():
                    if self._watch.is_current():
                        self._checkpoint()

    def close(self) -> None:
        with suppress(sqlite3.Error, OSError, StoreUnavailable):
            self.is_current()
        self._connections.close()

    def _prepare(self, purpose: Purpose) -> None:
        for connection in (self._connection, self._checkpointer):
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}").fetchall()
        own_format = str(migrations.STORE_FORMAT)
        self._connection.create_function("durak_server_format", 0, lambda: own_format)
        session = session_on(self._connection)
        needs_setup = migrations.needs_setup(session, purpose)  # first, since it may not be ours
        session.run("PRAGMA journal_mode = WAL")
        if needs_setup:
            with self._write_lock():
                migrations.set_up(session, purpose)
            with self._write_lock():
                self._checkpointer.execute("PRAGMA user_version").fetchall()
                self._checkpoint()  # puts the file's id where `FileWatch` looks for it

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:  # commits, or rolls back
            yield

    def _checkpoint(self) -> bool:
        """Copy the write-ahead log into the file, and say if all of it went. Needs the write lock.

        Before 3.51.3, 3.50.7 and 3.44.6, a commit that resets the log just as a checkpoint starts
        can be lost (SQLite's "WAL-reset bug"). Under the write lock, no process can commit.
        """
        busy, frames, copied = self._checkpointer.execute("PRAGMA wal_checkpoint").fetchone()
        return not busy and frames == copied

    def _require_same_files(self) -> None:
        if not self._watch.is_current():
            raise StoreUnavailable("the database file was replaced")

    def _let_go_of_moved_files(self) -> None:
        """The old file, wherever it is now, gets its last commits. The new one must not."""
        with self._write_lock():
            if not self._checkpoint():
                raise StoreUnavailable("the database file was replaced, and is still being read")
            self._remove_side_files()
        self._connections.close()

    def _let_go_of_overwritten_file(self) -> None:
        try:
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.DatabaseError as error:  # the old log over the new file may be unreadable
            if error_code(error) == sqlite3.SQLITE_BUSY:
                raise
        self._remove_side_files()
        for connection in (self._connection, self._checkpointer, self._bystander):
            connection.close()

    def _remove_side_files(self) -> None:
        for side in self._watch.own_side_files():  # another worker may have made new ones
            side.unlink(missing_ok=True)

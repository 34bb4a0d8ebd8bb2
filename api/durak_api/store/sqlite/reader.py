"""A file that is only read. It may be in a read-only folder, and gains no side files."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from durak_api.store import migrations
from durak_api.store.errors import StoreUnavailable
from durak_api.store.purpose import Purpose
from durak_api.store.sqlite.connections import connect, session_on, side_files

_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


class Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        wal, index = side_files(path)
        self._has_locks = True
        if wal.exists() and index.exists():
            options = "mode=ro"
        elif not wal.exists() and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            options = "mode=rw"  # a server may start, and only such a connection tidies up after it
        else:
            self._has_locks = False
            options = f"mode=ro&vfs={_WITHOUT_LOCKS}" if wal.exists() else "immutable=1"
        self._opened_as = self._stamp()
        self._connection = connect(path, options)
        try:
            if not self._has_locks:
                self._connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # index in memory
            self._connection.execute("PRAGMA query_only = ON")
            migrations.needs_setup(session_on(self._connection), Purpose.READ)
        except BaseException:
            self.close()
            raise

    def is_current(self) -> bool:
        """A reader never moves on to another file: half of each would pass for a whole."""
        return True

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        if write:
            raise StoreUnavailable("the store was opened read-only")
        try:
            yield self._connection
        finally:
            if self._stamp() != self._opened_as:
                raise StoreUnavailable("the file changed while it was being read: try again")

    def close(self) -> None:
        self._connection.close()

    def _stamp(self) -> tuple[int, ...]:
        """With no locks, later commits are not seen, so even one in the log counts as a change."""
        main, wal = self._path.stat(), side_files(self._path)[0]
        if self._has_locks:
            return (main.st_ino,)
        log_size = wal.stat().st_size if wal.exists() else 0
        return main.st_ino, main.st_mtime_ns, main.st_size, log_size

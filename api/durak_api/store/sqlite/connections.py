"""Connections to an SQLite file.

Only SQLite may open the file: closing any other handle on it would drop this process's locks.
"""

import sqlite3
from pathlib import Path

from durak_api.store.migrations.session import Session


def connect(path: Path, options: str) -> sqlite3.Connection:
    # No busy timeout: SQLite would sleep in C and stall every request of this worker.
    uri = f"{path.as_uri()}?{options}"
    return sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None, timeout=0)


def session_on(connection: sqlite3.Connection) -> Session:
    return Session("sqlite", lambda statement: connection.execute(*statement).fetchall())


def side_files(path: Path) -> tuple[Path, Path]:
    """The write-ahead log and its index."""
    return Path(f"{path}-wal"), Path(f"{path}-shm")


def error_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF

"""Notices that the files under an open connection are no longer those at its path."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from durak_api.settings import SetupError
from durak_api.store.sqlite.connections import connect, error_code, side_files


class FileWatch:
    def __init__(self, path: Path, opened: os.stat_result, connection: sqlite3.Connection) -> None:
        """`opened` is from before connecting. The connection has read, so its side files exist."""
        self._path, self._connection = path, connection
        self._main = opened
        self._sides = {side: side.stat() for side in side_files(path)}
        self._file_id = _id_in_main_file(self._path)
        self.overwritten = False

    def is_current(self) -> bool:
        main = _if_still(self._path, self._main)
        if main is None or self.overwritten:
            return False
        if (main.st_mtime_ns, main.st_size) != (self._main.st_mtime_ns, self._main.st_size):
            self.overwritten = self._holds_another_store()  # or else it was a checkpoint
            self._main = main
        return not self.overwritten and len(self.own_side_files()) == len(self._sides)

    def own_side_files(self) -> list[Path]:
        return [side for side, opened in self._sides.items() if _if_still(side, opened)]

    def _holds_another_store(self) -> bool:
        """An id that came through SQLite, as by its `.restore`, is the connection's id too."""
        known, found = self._file_id, _id_in_main_file(self._path)
        if found != known and (found is None or found != _file_id(self._connection)):
            return True
        self._file_id = found
        return False


def refuse_another_files_log(path: Path, read_only: sqlite3.Connection) -> None:
    """SQLite would apply the log that a killed server left to any file put in its place."""
    wal, index = side_files(path)
    if wal.exists() and (own := _id_in_main_file(path)) and own != _file_id(read_only):
        raise SetupError(
            f"{wal.name} seems to belong to another file. If you replaced the database, delete "
            f"that and {index.name}. If you used SQLite's .restore, run PRAGMA wal_checkpoint."
        )


def _id_in_main_file(path: Path) -> int | None:
    with closing(connect(path, "immutable=1")) as without_wal:
        without_wal.execute("PRAGMA writable_schema = ON")  # reads a file in mid-checkpoint too
        return _file_id(without_wal)


def _if_still(path: Path, opened: os.stat_result) -> os.stat_result | None:
    try:
        now = path.stat()
    except FileNotFoundError:
        return None
    return now if os.path.samestat(now, opened) else None


def _file_id(connection: sqlite3.Connection) -> int | None:
    try:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.DatabaseError as error:
        if error_code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return None
        raise

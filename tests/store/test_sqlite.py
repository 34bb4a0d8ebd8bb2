"""What happens to an SQLite file while it is in use."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from durak_api.settings import SetupError
from durak_api.store import open_store
from durak_api.store.errors import Diverged, StoreUnavailable
from durak_api.store.sqlite import writer
from tests.support.cli import durak
from tests.support.raw_sql import connect, sql
from tests.support.saving import read
from tests.support.store_worker import Worker, play

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace an open file")


def versions_after_restart(db):
    assert sql(db, "PRAGMA integrity_check") == [("ok",)]
    with open_store(db) as store:
        return [row.originator_version for row in read(store, "game")]


def remove(db, *endings):
    for ending in endings:
        Path(db + ending).unlink()


def moved_over(backup, db):
    Path(backup).replace(db)


def removed_and_copied(backup, db):
    remove(db, "", "-wal", "-shm")
    shutil.copyfile(backup, db)


def copied_over(backup, db):
    subprocess.run([shutil.which("cp"), backup, db], check=True)


def cleared_and_copied_over(backup, db):
    remove(db, "-wal", "-shm")
    copied_over(backup, db)


def restored_through_sqlite(backup, db):
    with connect(backup) as source, connect(db) as target:
        source.backup(target)
        target.execute("PRAGMA wal_checkpoint")


@pytest.mark.parametrize(
    "replace",
    [moved_over, removed_and_copied, copied_over, cleared_and_copied_over, restored_through_sqlite],
)
def test_two_workers_move_on_to_a_file_that_replaces_theirs(sqlite_db, tmp_path, replace):
    backup = str(tmp_path / "backup.db")
    with open_store(sqlite_db) as store:
        play(store, 1)
    assert durak("store", "copy", sqlite_db, backup).exit_code == 0
    with Worker(sqlite_db) as other, open_store(sqlite_db) as store:
        assert other.play(2) == "stored"
        play(store, 3, padding="x" * 20_000)
        lost = store.bookmark()
        replace(backup, sqlite_db)
        with pytest.raises(Diverged):
            play(store, 4)
        with pytest.raises(Diverged):
            list(store.changes(lost))
        play(store, 2)
        assert [other.play(4), other.play(3)] == ["diverged", "stored"]
    assert versions_after_restart(sqlite_db) == [1, 2, 3]


def test_the_log_that_a_killed_server_left_is_not_applied_to_a_restored_file(sqlite_db, tmp_path):
    backup = str(tmp_path / "backup.db")
    with open_store(backup) as store:
        play(store, 1)
    with Worker(sqlite_db) as killed:
        assert {killed.play(version) for version in range(1, 200)} == {"stored"}
        killed.kill()
    moved_over(backup, sqlite_db)
    with pytest.raises(SetupError, match="belong to another file"):
        open_store(sqlite_db)
    remove(sqlite_db, "-wal", "-shm")
    assert versions_after_restart(sqlite_db) == [1]


@pytest.mark.parametrize("endings", [["-wal"], ["-shm"], ["-wal", "-shm"]], ids="".join)
def test_no_move_is_lost_when_the_side_files_are_deleted(sqlite_db, endings):
    with Worker(sqlite_db) as other, open_store(sqlite_db) as store:
        assert other.play(1) == "stored"
        play(store, 2)
        remove(sqlite_db, *endings)
        play(store, 3)
        assert other.play(4) == "stored"
        other.kill()
    assert versions_after_restart(sqlite_db) == [1, 2, 3, 4]


def test_a_file_that_is_moved_away_takes_its_moves_along_and_nothing_takes_its_place(
    sqlite_db, tmp_path
):
    path, elsewhere = Path(sqlite_db), tmp_path / "elsewhere.db"
    with open_store(sqlite_db) as store:
        play(store, 1)
        path.rename(elsewhere)
        with pytest.raises(StoreUnavailable, match="No such file"):
            play(store, 2)
        assert list(tmp_path.iterdir()) == [elsewhere]
        path.touch()
        with pytest.raises(StoreUnavailable, match="not a Durak store"):
            play(store, 1)
        elsewhere.replace(path)
        play(store, 2)
    assert versions_after_restart(sqlite_db) == [1, 2]


def test_a_commit_during_which_the_file_is_replaced_is_not_acknowledged(
    sqlite_db, tmp_path, monkeypatch
):
    backup = str(tmp_path / "backup.db")
    open_store(backup).close()
    with traced(monkeypatch) as watchers, open_store(sqlite_db) as store:
        watchers.append(lambda text: text == "COMMIT" and moved_over(backup, sqlite_db))
        with pytest.raises(StoreUnavailable, match="replaced"):
            play(store, 1)
        watchers.clear()
    assert versions_after_restart(sqlite_db) == []


@contextmanager
def traced(monkeypatch):
    """Functions added to the list are called as each of the store's statements starts."""
    watchers, real = [], writer.connect

    def connect_and_trace(*arguments):
        connection = real(*arguments)
        connection.set_trace_callback(lambda text: [watch(text) for watch in watchers])
        return connection

    monkeypatch.setattr(writer, "connect", connect_and_trace)
    yield watchers


def test_nobody_can_commit_while_a_checkpoint_starts(sqlite_db, monkeypatch):
    """A commit just then is what sets off SQLite's WAL-reset bug."""
    outcomes = []

    def try_to_write(text):
        if "wal_checkpoint" in text:
            with closing(sqlite3.connect(sqlite_db, isolation_level=None, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    outcomes.append("could write")
                except sqlite3.OperationalError as error:
                    outcomes.append(str(error))

    with traced(monkeypatch) as watchers, open_store(sqlite_db) as store:
        watchers.append(try_to_write)
        assert store.query(("PRAGMA wal_autocheckpoint", ())) == [(0,)]
        for version in range(1, 41):
            play(store, version, padding="x" * 500_000)
            assert Path(sqlite_db + "-wal").stat().st_size < 6_000_000
    assert 3 <= len(outcomes) <= 6 and set(outcomes) == {"database is locked"}
    assert versions_after_restart(sqlite_db) == list(range(1, 41))


def test_vacuum_and_checkpoints_by_an_administrator_are_not_taken_for_a_replacement(
    sqlite_db, caplog
):
    chores = ["VACUUM", "PRAGMA user_version = 7", "ANALYZE"]
    with open_store(sqlite_db) as store:
        for version, chore in enumerate(chores, 1):
            sql(sqlite_db, chore)
            sql(sqlite_db, "PRAGMA wal_checkpoint(TRUNCATE)")
            os.utime(sqlite_db)
            play(store, version)
    assert (versions_after_restart(sqlite_db), caplog.text) == ([1, 2, 3], "")

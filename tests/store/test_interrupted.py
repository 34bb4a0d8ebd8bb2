"""A copy or an export is whole, or absent, or refused by every reader."""

import os
import signal
import stat
from pathlib import Path

import pytest

from durak_api.application.events import DurakEvent
from durak_api.settings import SetupError
from durak_api.store import open_store
from tests.support.cli import durak
from tests.support.raw_sql import sql
from tests.support.released_stores import FORMAT_1, restore, stored_events
from tests.support.saving import save
from tests.support.signals import KEY, interrupted

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals")
RECORDS = (FORMAT_1 / "records.jsonl").read_text()


@pytest.fixture
def source(tmp_path_factory, request):
    """Six games, and enough other rows for a copy to take two transactions."""
    db = str(tmp_path_factory.mktemp("source") / "source.db")
    restore(FORMAT_1, db, request)
    with open_store(db) as store:
        save(store, [DurakEvent("more", version, "x", {}) for version in range(1, 1001)])
    return db


def is_refused_by_every_reader(db, tmp_path):
    with pytest.raises(SetupError, match="unfinished copy"):
        open_store(db)
    for command in (
        ["audit", "--db", db],
        ["export", "--db", db],
        ["store", "rebuild", "--db", db],
        ["store", "copy", db, tmp_path / "restored.db"],
    ):
        result = durak(*command, env=KEY)
        assert (result.exit_code, "unfinished copy" in result.output) == (2, True)
    return True


def test_a_killed_copy_never_gets_its_name_and_its_draft_is_refused(source, tmp_path):
    interrupted(signal.SIGKILL, "insert_events", "store", "copy", source, tmp_path / "backup.db")
    [draft] = tmp_path.glob("*.partial")
    assert not (tmp_path / "backup.db").exists()
    assert len(stored_events(str(draft))) == 1000
    assert is_refused_by_every_reader(str(draft), tmp_path)


def test_a_copy_that_is_stopped_leaves_nothing(source, tmp_path):
    interrupted(signal.SIGINT, "insert_events", "store", "copy", source, tmp_path / "backup.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("during", ["insert_events", "load_history"], ids=["log", "lobby"])
def test_a_killed_copy_into_postgres_is_refused_until_it_is_run_again(
    source, postgres_db, tmp_path, during
):
    interrupted(signal.SIGKILL, during, "store", "copy", source, postgres_db)
    assert is_refused_by_every_reader(postgres_db, tmp_path)
    other = str(tmp_path / "other.db")
    with open_store(other) as store:
        save(store, [DurakEvent("other", 1, "x", {})])
    assert "copy of another store" in durak("store", "copy", other, postgres_db).output

    assert "Copied 6 games" in durak("store", "copy", source, postgres_db).output
    assert [row[1:5] for row in stored_events(postgres_db)] == [
        row[1:5] for row in stored_events(source)
    ]
    assert sql(postgres_db, "SELECT count(*) FROM durak_lobby") == [(2,)]


def test_a_copy_is_not_spoiled_by_the_side_files_of_a_deleted_database(source, tmp_path):
    target = str(tmp_path / "durak.db")
    with open_store(target) as old:
        save(old, [DurakEvent("old", 1, "x", {})])
        left_behind = Path(target + "-wal").read_bytes()
    Path(target).unlink()
    Path(target + "-wal").write_bytes(left_behind)
    assert "Copied 6 games" in durak("store", "copy", source, target).output
    assert stored_events(target) == stored_events(source)
    assert stat.S_IMODE(Path(target).stat().st_mode) == 0o600


def test_a_killed_export_leaves_the_earlier_file_and_a_draft_that_does_not_verify(source, tmp_path):
    output = tmp_path / "games.jsonl"
    output.write_text("earlier")
    output.chmod(0o600)
    interrupted(signal.SIGKILL, "load_history", "export", "--db", source, "-o", output)
    [draft] = tmp_path.glob("*.partial")
    assert (output.read_text(), durak("verify", draft).exit_code != 0) == ("earlier", True)
    assert durak("export", "--db", source, "-o", output, env=KEY).exit_code == 0
    assert (output.read_text(), stat.S_IMODE(output.stat().st_mode)) == (RECORDS, 0o600)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
def test_an_interrupted_export_to_standard_output_ends_inside_a_record(source, number):
    text = interrupted(number, "load_history", "export", "--db", source)
    assert text == RECORDS.splitlines()[0][:-1]
    assert durak("verify", "-", input=text).exit_code != 0

"""The two procedures in docs/operations.md, with the server running."""

import pytest

from tests.support.api import Api
from tests.support.cli import durak
from tests.support.raw_sql import ERRORS, sql


def is_restored(db, folder, table, view):
    assert durak("audit", "--db", db).exit_code == 0
    with Api(db, folder) as restored:
        assert table.through(restored).view(0) == view
        assert table.through(restored).play(3)["version"] > view["version"]
    with pytest.raises(ERRORS, match="append-only"):
        sql(db, "DELETE FROM stored_events")
    return True


def test_a_store_copy_is_a_backup(api, db, tmp_path):
    table = api.table()
    table.play(5)
    assert durak("store", "copy", db, tmp_path / "backup.db").exit_code == 0
    assert is_restored(str(tmp_path / "backup.db"), tmp_path, table, table.view(0))


def test_a_postgres_dump_is_a_backup(postgres_db, cluster, tmp_path):
    with Api(postgres_db, tmp_path) as api:
        table, empty = api.table(), cluster.new_database()
        table.play(5)
        cluster.run("pg_dump", "-Fc", "-f", "backup.dump", postgres_db)
        cluster.run("pg_restore", "-d", empty, "backup.dump")
        assert is_restored(empty, tmp_path, table, table.view(0))

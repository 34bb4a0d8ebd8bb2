"""The stores that releases wrote, put where a test may change them."""

import shutil
from pathlib import Path

from durak_api.settings import is_postgres
from tests.support.raw_sql import sql

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1 = FIXTURES / "format-1"
LIBRARIES = sorted(FIXTURES.glob("library-[0-9]*"))
assert LIBRARIES


def restore(folder, db, request):
    if is_postgres(db):
        cluster = request.getfixturevalue("cluster")
        cluster.run("pg_restore", "-d", db, shutil.copy(folder / "store.pgdump", cluster.folder))
    else:
        shutil.copyfile(folder / "store.db", db)


def stored_events(db):
    position = "notification_id" if is_postgres(db) else "rowid"
    return sql(db, f"SELECT {position}, * FROM stored_events ORDER BY 1")

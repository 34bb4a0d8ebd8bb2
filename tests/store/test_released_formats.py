"""What a release stored opens whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.fixtures.make import RETRY_KEY, SIGNING_KEY
from tests.support.api import Api, Table
from tests.support.cli import durak

FOLDERS = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*"))
released = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def still_has(old, new):
    """A later release may add fields, and may change nothing."""
    if isinstance(old, dict):
        return all(name in new and still_has(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(still_has, old, new))
    return old == new


def test_there_is_a_released_format():
    assert FOLDERS


@released
def test_released_records_verify_and_replay(folder):
    result = durak("verify", folder / "records.jsonl", "--json")
    assert [report["valid"] for report in lines(result.output)] == [True] * 6
    for record in (folder / "records.jsonl").read_text().splitlines():
        assert durak("replay", "-", input=record).exit_code == 0


@released
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_released_database_opens_whole_and_play_goes_on(folder, store, tmp_path, request):
    if store == "sqlite":
        db = str(shutil.copy(folder / "store.db", tmp_path))
    else:
        db, cluster = request.getfixturevalue("postgres_db"), request.getfixturevalue("cluster")
        cluster.run("pg_restore", "-d", db, shutil.copy(folder / "store.pgdump", cluster.folder))
    seats, records = (lines((folder / f"{n}.jsonl").read_text()) for n in ("seats", "records"))

    with Api(db, tmp_path, signing_key=SIGNING_KEY) as api:
        tables = [Table(api, seat["view"], {0: seat["token"]}) for seat in seats]
        for table, seat, record in zip(tables, seats, records, strict=True):
            assert still_has(seat["view"], table.view(0))
            assert table.read("/record")["events"] == record["events"]
        assert len(api.get("/v1/games").json()["games"]) == 2
        against_bot = tables[3]
        assert against_bot.act(0, "attack 6C", key=RETRY_KEY)["game"]["version"] == 8
        against_bot.act(0, "end_attack")
        assert against_bot.events(after=13, wait=30)[0]["type"] == "attacked"
        tables[4].act(0, "resign")  # reveals a seed from the stored secret
    assert lines(durak("audit", "--db", db, "--json").output)[0]["invalid"] == 0

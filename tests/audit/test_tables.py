"""What the CSV and Parquet exports hold, and that they are whole or absent."""

import csv
import json
import re
import stat
import sys
import tracemalloc
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from durak import Game
from durak.model.cards import ordered_deck
from durak_api.audit.tables import csv_files, parquet_files
from durak_api.audit.tables.columns import MoveRow
from durak_api.service.maintenance import snapshot
from durak_api.store.errors import StoreUnavailable
from scripts.generate import ROOT
from tests.support.api import KNOWN_DEAL, on_one_store
from tests.support.archives import AT, export, id_of, store_games
from tests.support.raw_sql import damage
from tests.support.records import played

FORMATS = pytest.mark.parametrize("form", ["csv", "parquet"])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path):
    if path.suffix == ".parquet":
        return pq.ParquetFile(path).read().to_pylist()
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tables(db, form="parquet", *options):
    assert export(db, "--format", form, "-o", form, *options).exit_code == 0
    return {path.stem: read(path) for path in Path(form).iterdir()}


def columns(rows, names):
    return [tuple(row[name] for name in names.split()) for row in rows]


def test_a_known_game_gives_these_rows(sqlite_db):
    game = played("basic", moves=0, deals=KNOWN_DEAL, names=["North", "South"])
    for move in ("attack 6C", "defend 7C", "end_attack", "attack 7D"):
        game.play(move)
    game.play("resign", seat=0)
    store_games(sqlite_db, played(seed=2), game)
    found = tables(sqlite_db, "parquet", id_of(game))
    assert columns(found["games"], "game created_at status players deck_size rounds_ended") == [
        (id_of(game), datetime.fromisoformat(AT), "finished", 2, 36, 1)
    ]
    assert json.loads(found["games"][0]["rules"])["points_to_win"] == 5
    assert columns(found["players"], "seat name won has_left") == [
        (0, "North", False, True),
        (1, "South", True, False),
    ]
    assert columns(found["rounds"], "round cards_from dealer trump_card leader played_out") == [
        (1, "arranged", 1, "6H", 0, False)
    ]
    assert columns(found["hands"], "seat cards trumps") == [
        (0, "6C 8C 10C QC AC 6D", 0),
        (1, "7C 9C JC KC 7D 8D", 0),
    ]
    assert columns(found["moves"], "round bout seat event card against") == [
        (1, 1, 0, "attacked", "6C", None),
        (1, 1, 1, "defended", "7C", "6C"),
        (1, 1, 0, "attack_ended", None, None),
        (1, 2, 1, "attacked", "7D", None),
        (1, 2, 0, "resigned", None, None),
    ]
    assert tables(sqlite_db, "csv", id_of(game))["moves"][0] == {
        "game": id_of(game),
        "version": "8",
        "played_at": AT,
        "round": "1",
        "bout": "1",
        "seat": "0",
        "event": "attacked",
        "card": "6C",
        "against": "",
        "claimed_by": "",
        "signed": "false",
        "for_away": "false",
        "house_move": "",
    }


def test_a_position_is_a_round_with_no_dealer(sqlite_db):
    game = Game.from_position("podkidnoy", hands=["7H", "7D 8C"], pile="", trump="H", attacker=0)
    game.play("attack 7H")
    game.play("take")
    store_games(sqlite_db, game)
    found = tables(sqlite_db)
    assert columns(found["rounds"], "cards_from dealer leader played_out durak") == [
        ("position", None, 0, True, 1)
    ]
    assert columns(found["hands"], "cards trumps lost") == [("7H", 1, False), ("8C 7D", 0, True)]


@on_one_store
def test_empty_seats_bots_and_timeouts_have_their_rows(api, db):
    empty, waiting = api.create(), api.create()
    waiting.join(bot="steady")
    timed = api.table(deals=KNOWN_DEAL, seconds_per_move=30)
    api.skip(31)
    timed.act(1, "claim_timeout")
    found = tables(db)
    assert columns(found["games"], "game status seconds_per_move") == [
        (empty.id, "waiting", None),
        (waiting.id, "waiting", None),
        (timed.id, "finished", 30),
    ]
    assert columns(found["players"], "bot won") == [("steady", None), (None, False), (None, True)]
    assert columns(found["moves"], "seat event claimed_by") == [(0, "timed_out", 1)]


@FORMATS
def test_an_unfinished_round_shows_only_the_cards_that_were_played(sqlite_db, form):
    game = played("basic", moves=0, deals=KNOWN_DEAL)
    for move in ("attack 6C", "defend 7C", "end_attack"):  # both players then draw
        game.play(move)
    store_games(sqlite_db, game)
    found = tables(sqlite_db, form)
    assert set(re.findall(r"\w+", str(found))) & set(ordered_deck(36)) == {"6C", "7C", "6H"}
    assert (found["hands"], len(found["rounds"])) == ([], 1)


def test_the_documented_columns_are_the_columns_in_both_formats(sqlite_db):
    store_games(sqlite_db)
    assert tables(sqlite_db, "csv") == tables(sqlite_db, "parquet")
    types = {"string": "text", "int64": "integer", "bool": "boolean"}
    types["timestamp[ms, tz=UTC]"] = "time"
    sections = (ROOT / "docs/archives.md").read_text("utf-8").split("\n### ")[1:]
    documented = {s.split()[0]: re.findall(r"^\| `(\w+)` \| (\w+) \|", s, re.M) for s in sections}
    assert documented == {
        path.stem: [(field.name, types[str(field.type)]) for field in pq.read_schema(path)]
        for path in Path("parquet").iterdir()
    }
    for table, listed in documented.items():
        header = "\ufeff" + ",".join(name for name, _ in listed) + "\r\n"
        assert Path(f"csv/{table}.csv").read_bytes() == header.encode()


def test_names_stay_text_in_a_spreadsheet_and_exact_in_parquet(sqlite_db):
    in_csv = {
        '=HYPERLINK("x")': '\'=HYPERLINK("x")',
        **{name: f"'{name}" for name in ("+1", "-1", "@A1", " =1", "＝1", "007", "1/2", "'x")},
        **{name: f"'{name}" for name in ("TRUE", "May 5", "SEPT2")},
        **{name: name for name in ("Зоя", "Player 2", 'a,"b"; c', "Mary", "Truely")},
        "a;=1+1": "a;'=1+1",
        "a\r\n=1\t\x00\x1b": r"a\r\n=1\t\x00\x1b",
        "\t=1": r"'\t=1",
    }
    games = [played(seed=n, moves=0, names=[name, "B"]) for n, name in enumerate(in_csv)]
    store_games(sqlite_db, *games)
    for form, names in (("csv", in_csv.values()), ("parquet", in_csv)):
        assert [row["name"] for row in tables(sqlite_db, form)["players"][::2]] == list(names)


@pytest.mark.parametrize("module", [csv_files, parquet_files], ids=["csv", "parquet"])
def test_rows_are_written_in_flat_memory(module, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_files, "ROWS_PER_GROUP", 200)
    at = datetime.fromisoformat(AT)

    def peak(count):
        rows = (
            MoveRow("g", n, at, 1, 1, 0, "taken", None, None, None, False, False, None)
            for n in range(count)
        )
        tracemalloc.start()
        try:
            module.write_tables(rows, tmp_path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(500) + 100_000 > peak(3100)  # keeping the extra rows would take four times this
    assert [int(row["version"]) for row in read(*tmp_path.glob("moves.*"))] == list(range(3100))


@FORMATS
def test_a_failed_export_leaves_the_earlier_one_and_a_whole_one_replaces_it(
    sqlite_db, form, monkeypatch
):
    store_games(sqlite_db, played(seed=1, moves=2))
    earlier, load = tables(sqlite_db, form), snapshot.load_history
    Path(form).chmod(0o700)
    store_games(sqlite_db, second := played(seed=2, moves=2))

    def failing(store, game):
        if game == id_of(second):
            raise StoreUnavailable("the database has gone")
        return load(store, game)

    with monkeypatch.context() as patch:
        patch.setattr(snapshot, "load_history", failing)
        for folder in (form, "new"):
            assert export(sqlite_db, "--format", form, "-o", folder).exit_code == 2
    assert {path.stem: read(path) for path in Path(form).iterdir()} == earlier
    assert len(tables(sqlite_db, form)["games"]) == 2
    assert [path.name for path in Path().iterdir() if path.is_dir()] == [form]
    assert stat.S_IMODE(Path(form).stat().st_mode) == 0o700


def test_a_damaged_game_is_reported_and_has_no_row(sqlite_db):
    broken, sound = played(seed=1, moves=5), played(seed=2, moves=5)
    store_games(sqlite_db, broken, sound)
    damage(sqlite_db, id_of(broken), 11, lambda state: b"{}")
    result = export(sqlite_db, "--format", "csv", "-o", "out")
    assert (result.exit_code, f"DAMAGED  game {id_of(broken)}" in result.output) == (1, True)
    assert {row["game"] for path in Path("out").iterdir() for row in read(path)} == {id_of(sound)}


def test_an_export_never_replaces_other_files(sqlite_db):
    store_games(sqlite_db)
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    for options, cause in [
        ((), "name a folder"),
        (("-o", "mine"), "holds notes.txt"),
        (("-o", "."), "a new folder inside it"),
        (("-o", sqlite_db), "is a file"),
        (("-o", "no/folder"), "No such file"),
    ]:
        result = export(sqlite_db, "--format", "csv", *options)
        assert (result.exit_code, cause in result.output) == (2, True)
    assert Path("mine/notes.txt").read_text() == "keep"


def test_without_the_extra_parquet_says_what_to_install(sqlite_db, monkeypatch):
    store_games(sqlite_db)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, parquet_files.__name__)
    result = export(sqlite_db, "--format", "parquet", "-o", "out")
    assert (result.exit_code, '".[parquet]"' in result.output) == (2, True)
    assert not Path("out").exists()

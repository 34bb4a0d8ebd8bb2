import json

import pytest

from durak.library.game import log_of
from scripts.harness.long_games import stalled_game, store_game
from tests.support.api import KNOWN_DEAL, Api, problem
from tests.support.cli import durak
from tests.support.raw_sql import damage, sql


@pytest.mark.parametrize(
    ("version", "change", "check"),
    [
        (8, lambda state: state[:20], "store"),
        (8, lambda state: state.replace(b"6C", b"8C"), "chain"),
        (6, lambda state: None, "chain"),
        (1, lambda state: None, "store"),
        (2, lambda state: state.replace(b"token_hash", b"token_hush"), "store"),
    ],
    ids=["cut short", "edited", "deleted", "first deleted", "seat lost"],
)
def test_a_damaged_game_takes_down_no_other_game_nor_the_lobby_nor_the_audit(
    start_api, db, tmp_path, version, change, check
):
    api = start_api()
    broken, sound = (api.table(visibility="public", deals=KNOWN_DEAL) for _ in range(2))
    broken.act(0, "attack 6C")
    damage(db, broken.id, version, change)

    restarted = start_api()
    assert f"version {version}" in problem(restarted.get(broken.url), 500, "game_damaged")["detail"]
    sound.through(restarted).act(0, "attack 6C")
    assert len(restarted.get("/v1/games").json()["games"]) == 2
    assert restarted.get("/readyz").status_code == 200

    audit = durak("audit", "--db", db, "--json")
    fault, summary = map(json.loads, audit.output.splitlines())
    assert (audit.exit_code, summary["games"], summary["invalid"]) == (1, 2, 1)
    assert (fault["game"], fault["failure"]["version"], fault["failure"]["check"]) == (
        broken.id,
        version,
        check,
    )
    export = durak("export", "--db", db, "--key-file", tmp_path / "durak.key")
    assert (export.exit_code, json.loads(export.stdout)["game"]) == (1, sound.id)
    assert durak("store", "rebuild", "--db", db).exit_code == 1
    assert [game["id"] for game in restarted.get("/v1/games").json()["games"]] == [sound.id]


def test_the_audit_checks_the_hidden_cards_of_an_unfinished_round_and_writes_nothing(api, db):
    table = api.table(deals=KNOWN_DEAL)
    before = sql(db, "SELECT * FROM stored_events"), sql(db, "SELECT * FROM durak_meta")
    assert "Checked 1 game and 7 events" in durak("audit", "--db", db).output
    assert (sql(db, "SELECT * FROM stored_events"), sql(db, "SELECT * FROM durak_meta")) == before
    damage(db, table.id, 5, lambda state: state.replace(b'"9D","10D"', b'"10D","9D"'))
    assert "version 5, check shuffle" in durak("audit", "--db", db).output


def test_a_mistyped_database_is_not_created_by_a_command_that_reads(tmp_path):
    for command in (["audit"], ["export"], ["store", "rebuild"]):
        result = durak(*command, "--db", tmp_path / "typo.db")
        assert (result.exit_code, "No such file" in result.output) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_store_moves_to_postgres_and_back_whole(sqlite_db, postgres_db, tmp_path):
    with Api(sqlite_db, tmp_path) as api:
        table = api.table(visibility="public", deals=KNOWN_DEAL, rules={"points_to_win": 1})
        first = table.post(0, "attack 6C", key="k").content
        lobby = api.get("/v1/games").content
    back = tmp_path / "back.db"
    for source, target in ((sqlite_db, postgres_db), (postgres_db, str(back))):
        result = durak("store", "copy", source, target)
        assert (result.exit_code, "Copied 1 game" in result.output) == (0, True)
        with Api(target, tmp_path) as api:
            assert api.get("/v1/games").content == lobby
            assert table.through(api).post(0, "attack 6C", key="k").content == first
            version = table.through(api).play(3)["version"]
    assert version >= 14
    refused = durak("store", "copy", sqlite_db, back)
    assert (refused.exit_code, "already holds events" in refused.output) == (2, True)


def test_the_audit_reads_a_long_game_to_its_end(sqlite_db):
    game = stalled_game(4500)
    game_id, length = store_game(sqlite_db, game), len(log_of(game))
    assert json.loads(durak("audit", "--db", sqlite_db, "--json").output)["events"] == length
    damage(sqlite_db, game_id, 4001, lambda state: None)
    assert "version 4001, check chain" in durak("audit", "--db", sqlite_db).output

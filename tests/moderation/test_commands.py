"""What `durak moderate` finds, says and refuses."""

import json
import re

import pytest

from tests.support.api import on_one_store
from tests.support.cli import durak
from tests.support.hosting import free, hosted, join_with, keyring
from tests.support.moderation import decisions, every_row, lobby, moderate
from tests.support.raw_sql import damage


def test_find_takes_part_of_a_name_wherever_it_is_kept(db, start_api):
    permanent, erasable = start_api(), start_api(names="erasable")
    left, private = hosted(permanent, visibility="public"), erasable.create()
    left.join("Große Ann"), free(left, 0, left.host), left.join("Bo")
    private.join("Bo"), private.join("\u202egrosse ann")
    moderate(db, "hide", private.id)
    found = [json.loads(line) for line in moderate(db, "find", "GROSSE", "--json").splitlines()]
    assert [(f["game"], f["seat"], f["name"], f["erasable"], "hidden" in f) for f in found] == [
        (left.id, None, "Große Ann", False, False),
        (private.id, 1, "\u202egrosse ann", True, True),
    ]
    lines = re.sub(r"\d{4}-\d\d-\d\d", "DATE", moderate(db, "find", "ann")).splitlines()
    assert [" ".join(line.split()) for line in lines] == [
        f"{left.id} left DATE public, waiting in the log Große Ann",
        f"{private.id} seat 1 DATE unlisted, playing, hidden erasable \\u202egrosse ann",
    ]
    for nobody in ("Cem", "%", "' OR ''='"):
        assert "No player has such a name" in moderate(db, "find", nobody, exit_code=1)


def test_the_log_lists_each_decision_once_with_its_reason(db, start_api):
    api = start_api(names="erasable")
    one, other = api.table(), api.table()
    assert moderate(db, "log") == ""
    assert "is now hidden" in moderate(db, "hide", one.id, "--reason", "Abuse, report 12")
    assert "was hidden already" in moderate(db, "hide", one.id)
    assert "is now closed" in moderate(
        db, "close", f" https://x.example/#/game/{other.id}/invitation/abc"
    )
    assert "was closed already" in moderate(db, "close", other.id)
    assert "was not hidden" in moderate(db, "show", other.id)
    moderate(db, "erase", one.id, 1, "--reason", "Жалоба")
    moderate(db, "show", one.id.upper())
    pseudonym = one.view()["players"][1]["name"]
    assert [line.split("  ", 1)[1] for line in moderate(db, "log").splitlines()] == [
        f"{one.id}  hidden by the operator: Abuse, report 12",
        f"{other.id}  closed by the operator",
        f"{one.id}  name erased at seat 1 ({pseudonym}) by the operator: Жалоба",
        f"{one.id}  shown by the operator",
    ]
    assert [each["decision"] for each in decisions(db, other.id)] == ["game_closed"]
    one.act(0, "resign")
    assert "has ended, so there is nothing to close" in moderate(db, "close", one.id)


@on_one_store
def test_a_reason_cannot_quote_what_may_be_erased(db, start_api):
    api = start_api(names="erasable")
    table = api.create()
    join_with(keyring(api), table, "Ann", reference="tg:5512")
    for command, reason in [
        ("hide", "ANN's name"),
        ("close", "from tg:5512."),
        ("erase", "Ann asked"),
    ]:
        seat = [0] if command == "erase" else []
        said = moderate(db, command, table.id, *seat, "--reason", reason, exit_code=2)
        assert "a reason can never be erased" in said
    assert decisions(db) == []
    moderate(db, "hide", table.id, "--reason", "Banned for spam")  # "ann" is only part of a word


@on_one_store
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hide", "0" * 32], "has no game 000"),
        (["close", "GAME0"], "32 hexadecimal digits"),
        (["log", "0123abcd"], "32 hexadecimal digits"),
        (["erase", "GAME", "1"], "Nobody has seat 1"),
        (["erase", "GAME", "6"], "not in the range"),
        (["erase", "GAME"], "Give GAME_ID and SEAT, or else --name"),
        (["erase", "GAME", "0", "--name", "Ann"], "Give GAME_ID and SEAT, or else --name"),
        (["erase"], "Give GAME_ID and SEAT, or else --name"),
        (["hide", "GAME", "--reason", "x" * 501], "one line of at most 500"),
        (["hide", "GAME", "--reason", "two\nlines"], "one line of at most 500"),
        (["hide", "GAME", "--reason", "\udcff"], "one line of at most 500"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(db, api, arguments, cause):
    table = api.create()
    table.join("Ann")
    before = every_row(db)
    assert cause in moderate(db, *(a.replace("GAME", table.id) for a in arguments), exit_code=2)
    assert every_row(db) == before


def test_a_mistyped_path_does_not_become_a_store(tmp_path):
    for command in (["hide", "0" * 32], ["find", "Ann"], ["log"]):
        assert "Cannot open" in moderate(tmp_path / "absent.db", *command, exit_code=2)
    assert list(tmp_path.iterdir()) == []


@on_one_store
def test_a_damaged_game_does_not_keep_a_name_in_the_others(db, start_api):
    api = start_api(names="erasable")
    broken, sound = api.table(), api.table()
    damage(db, broken.id, 4, lambda state: b"[]")
    assert f"{broken.id}  damaged  Player 0" in moderate(db, "find", "player 0")
    said = moderate(db, "erase", "--name", "Player 0", exit_code=1)
    assert f"{broken.id} is damaged" in said and f"{sound.id}, seat 0: the name is erased" in said


@on_one_store
def test_a_game_whose_decisions_are_damaged_is_not_shown(db, start_api):
    table = start_api().table(visibility="public")
    moderate(db, "hide", table.id)
    damage(db, f"{table.id}/moderation", 1, lambda state: b"{}")
    later = start_api()
    assert table.through(later).get().json()["code"] == "game_damaged" and lobby(later) == []
    assert "of its moderation cannot be read" in durak("audit", "--db", db).output

import json
import re
import stat

import pytest

from durak_api import verify
from durak_api.audit.format.record import record_of_game, record_text
from durak_api.audit.format.signing import Signer
from tests.support.api import KNOWN_DEAL, Api, Http
from tests.support.cli import durak, durak_process
from tests.support.records import SIGNER, first, forged, played, record


@pytest.fixture
def save(tmp_path):
    def write(*records, name="game.json"):
        (tmp_path / name).write_text("".join(map(record_text, records)))
        return tmp_path / name

    return write


def cards_in(text):
    return {m[1] + "CDHS"["♣♦♥♠".index(m[2])] for m in re.finditer("(10|[2-9JQKA])([♣♦♥♠])", text)}


def test_verify_exits_0_1_or_2_and_reports_as_json(save, tmp_path):
    good = record()
    bad = forged(good, lambda events: first(events, "round_ended")["data"].update(scores=[2, 2]))
    results = [durak("verify", save(each), "--json") for each in (good, bad, {})]
    assert [result.exit_code for result in results] == [0, 1, 2]
    reports = [json.loads(result.output) for result in results]
    assert [report["valid"] for report in reports] == [True, False, None]
    version = reports[1]["failure"]["version"]
    assert f"version {version}, check rules, rule last-with" in durak("verify", save(bad)).output
    assert "not proved  No key is pinned" in durak("verify", "-", input=record_text(good)).output
    assert durak("verify", tmp_path / "missing.json").exit_code == 2


def test_json_lines_are_all_checked_whatever_is_wrong_with_one(save):
    path = save(record(seed=1), record(seed=2) | {"game": "0" * 32}, record(seed=3))
    path.write_text(path.read_text().replace("\n", '\n{"cut": \n\n', 1))
    result = durak("verify", path, "--json")
    assert [json.loads(line)["valid"] for line in result.output.splitlines()] == [
        True,
        None,
        False,
        True,
    ]
    assert result.exit_code == 1


@pytest.mark.slow
def test_a_url_a_saved_key_list_and_a_receipt_prove_the_most(shared_server, tmp_path):
    with Http(shared_server.url) as http:
        table, other = http.table(rules={"points_to_win": 1, "deck_size": 24}), http.table()
        table.play(3)
        for name, reply in [("mine", table.get("/receipt")), ("other", other.get("/receipt"))]:
            (tmp_path / name).write_text(reply.text, encoding="utf-16")
        (tmp_path / "keys").write_bytes(http.get("/v1/keys").content)
        table.play()
        (tmp_path / "last").write_bytes(table.get("/receipt").content)
    for path in (table.url, f"{table.url}/record", f"/#/replay/{table.id}?v=9"):
        pins = ("--key", tmp_path / "keys", "--receipt", tmp_path / "mine")
        result = durak("verify", shared_server.url + path, *pins)
        assert result.exit_code == 0 and "not proved  Your receipts reach only" in result.output
        result = durak("verify", shared_server.url + path, *pins, "--receipt", tmp_path / "last")
        assert result.exit_code == 0 and "not proved" not in result.output
    url = shared_server.url + table.url
    assert durak("verify", url, "--receipt", tmp_path / "other").exit_code == 1
    assert durak("verify", url, "--key", "ab" * 32).exit_code == 1
    assert durak("verify", url, "--key", "abc").exit_code == 2
    assert "404" in durak("verify", f"{shared_server.url}/v1/games/{'0' * 32}").output


def test_replay_tells_the_game_or_one_position_or_what_one_seat_knew(save):
    game = played("basic", moves=0, deals=KNOWN_DEAL, names=["North", "South"])
    for move in ("attack 6C", "defend 7C", "end_attack", "resign"):
        game.play(move)
    path = save(record_of_game(game, SIGNER))
    story = durak("replay", path).output
    for line in ("Bout 1", "North attacks with 6♣", "South beats it with 7♣", "South draws 10♦"):
        assert line in story
    north_knew = {*"6C 8C 10C QC AC 6D".split(), "6H", "7C", "9D"}
    assert cards_in(durak("replay", path, "--seat", 0).output) == north_knew
    assert cards_in(durak("replay", path, "--seat", 0, "--at", 9).output) == north_knew - {"9D"}
    assert len(cards_in(durak("replay", path, "--at", 9).output)) == 36
    for wrong in (("--at", 999), ("--seat", 2)):
        assert durak("replay", path, *wrong).exit_code == 2


def test_replay_shows_no_placeholder_for_the_hidden_cards_of_an_unfinished_round(save):
    unfinished = record(moves=4)
    public = set(re.findall(r'"((?:10|[2-9JQKA])[CDHS])"', json.dumps(unfinished)))
    for options in ((), ("--seat", 0), ("--at", 9), ("--at", 9, "--seat", 1)):
        result = durak("replay", save(unfinished), *options)
        assert result.exit_code == 0 and set() < cards_in(result.output) <= public


@pytest.mark.slow
def test_replay_marks_endgame_mistakes(save):
    result = durak("replay", save(record({"points_to_win": 1, "deck_size": 24})), "--analyze")
    assert re.search(r"This turns a (win|draw) into a (draw|loss)\. Better: ", result.output)


@pytest.mark.slow
def test_control_characters_in_a_name_cannot_alter_the_terminal(save, tmp_path):
    name = "\x1b[2J\x1b]0;x\x07\r\n\x9b\u202e[red]:smile:"
    hostile = record(names=[name, "B"])
    path, invalid = save(hostile), save(hostile | {"game": name}, name="invalid.json")
    for arguments in (("replay", path), ("replay", path, "--at", 9), ("verify", invalid)):
        done = durak_process(*arguments, cwd=tmp_path, env={"FORCE_COLOR": "1", "TERM": "xterm"})
        assert r"\x1b[2J\x1b]0;x\x07\r\n\x9b\u202e[red]:smile:" in done.stdout
        assert not re.search(
            "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", re.sub("\x1b\\[[0-9;]*m", "", done.stdout)
        )
        assert ("\x1b[1;31m" in done.stdout) == (arguments[0] == "replay")  # red suits


@pytest.mark.parametrize("name", [" ", "\u00a0\u3000", "\u3164", "\u2800\u200d\ufe0f"])
def test_a_name_that_leaves_no_ink_is_shown_as_blank(save, name):
    story = durak("replay", save(record(names=[name, "."], moves=0))).output
    assert "(blank name) takes seat 0" in story and "  . takes seat 1" in story


def test_replay_works_in_a_console_that_has_no_suit_symbols(save, tmp_path):
    path = save(record(names=["Зоя", "B"]))
    done = durak_process("replay", path, cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and re.search("attacks with (10|[9JQKA])[CDHS]", done.stdout)


def test_export_writes_what_the_server_would_and_verify_reads_it(api, db, tmp_path):
    tables = [api.table(), api.create(), api.table(rules={"points_to_win": 1, "deck_size": 24})]
    tables[2].play()
    where = ("--db", db, "--key-file", tmp_path / "durak.key")
    assert durak("export", tables[0].id, *where).output == tables[0].get("/record").text
    assert durak("export", *where, "-o", tmp_path / "all.jsonl").exit_code == 0
    reports = durak("verify", tmp_path / "all.jsonl", "--json").output.splitlines()
    assert [(r["game"], r["valid"]) for r in map(json.loads, reports)] == [
        (t.id, True) for t in tables
    ]
    assert "has no game" in durak("export", "0" * 32, *where).output
    assert "name another file" in durak("export", *where, "-o", tmp_path / "durak.key").output
    assert "signing key" in durak("export", "--db", db, "--key-file", tmp_path / "none").output


def test_a_key_is_made_once_for_its_owner_alone_and_can_be_replaced(start_api, db, tmp_path):
    key_file = tmp_path / "durak.key"
    table = start_api().table()
    old = table.read("/record")
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    assert table.through(start_api()).read("/record") == old

    new_key = durak("keys", "rotate", "--db", db, "--key-file", key_file).output.strip()
    supplied = Signer.generate()
    api = start_api(signing_key=supplied.to_pem().decode())
    keys = api.get("/v1/keys").json()["keys"]
    assert [(key["key"], key["current"]) for key in keys] == [
        (old["receipt"]["key"], False),
        (new_key, False),
        (supplied.public_key, True),
    ]
    pinned = [key["key"] for key in keys]
    assert verify(old, keys=pinned).valid
    assert verify(table.through(api).read("/record"), keys=pinned, receipts=[old["receipt"]]).valid


def test_a_bad_first_line_does_not_hide_the_records_after_it(save):
    path = save(record(seed=1), record(seed=2), record(seed=3) | {"game": "0" * 32})
    lines = path.read_text().splitlines()
    path.write_text("\n".join([lines[0][:-20], *lines[1:]]))
    result = durak("verify", path, "--json")
    reports = [json.loads(line) for line in result.output.splitlines()]
    assert ([report["valid"] for report in reports], result.exit_code) == ([None, True, False], 1)
    assert "Line 1" in reports[0]["unreadable"] and "truncated" in reports[0]["unreadable"]


def test_export_never_overwrites_the_store_nor_leaves_an_old_export_standing(tmp_path):
    where, home = ("--db", "~/games.db", "--key-file", "~/durak.key"), {"HOME": str(tmp_path)}
    with Api(str(tmp_path / "games.db"), tmp_path):
        for name in ("games.db", "games.db-wal", "durak.key"):
            refused = durak("export", *where, "-o", tmp_path / name, env=home)
            assert (refused.exit_code, "name another file" in refused.output) == (2, True)
    old = tmp_path / "all.jsonl"
    old.write_text("an earlier export")
    assert durak("export", "0" * 32, *where, "-o", old, env=home).exit_code == 2
    assert old.read_text() == "an earlier export"
    assert (durak("export", *where, "-o", old, env=home).exit_code, old.read_text()) == (0, "")
    assert durak("export", *where, "-o", tmp_path / "no" / "folder", env=home).exit_code == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", "http://a..b/"),
        ("audit", "--db", "~no-such-user/a.db"),
        ("audit", "--db", "host=h password=hunter2"),
        ("audit", "--db", "postgres:/u:hunter2@h/db"),
    ],
)
def test_a_mistake_that_is_no_verdict_is_one_line_and_exit_code_2(arguments):
    result = durak(*arguments)
    assert (result.exit_code, result.output.count("\n")) == (2, 1)
    assert "hunter2" not in result.output

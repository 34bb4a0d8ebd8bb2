import copy
import subprocess
import sys

from durak_api.audit.format.record import record_of_game
from tests.compatibility.games import finished_games, resigned, unfinished_games
from tests.support import self_running
from tests.support.house_rules import eventful_game
from tests.support.js_verifier import js_reports
from tests.support.moderation import moderate
from tests.support.records import SIGNER, first, forged


def test_the_client_generated_from_the_released_contract_plays_a_game(release, shared_server):
    command = [sys.executable, "-B", release / "play.py", shared_server.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Winners: [" in done.stdout


def test_the_released_verifier_accepts_todays_records(release, checked):
    tables = [*finished_games(checked, release), *unfinished_games(checked)]
    keys = [entry["key"] for entry in checked.get("/v1/keys").json()["keys"]]
    records = [table.get("/record").content for table in tables]
    reports = js_reports(records, release / "verifier", keys=keys)
    assert [report["failure"] for report in reports] == [None] * len(tables)

    receipts = [tables[0].read("/receipt", version=20)]
    [report] = js_reports(records[:1], release / "verifier", receipts=receipts)
    assert "receipt" in {finding["check"] for finding in report["proved"]}


def test_released_programs_play_and_verify_where_names_are_erasable(
    release, start_checked, start_server, sqlite_db
):
    server = start_server(sqlite_db, env={"DURAK_NAMES": "erasable"})
    command = [sys.executable, "-B", release / "play.py", server.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Winners: [" in done.stdout, done.stderr

    with start_checked(names="erasable") as api:
        table = resigned(api)
        record = table.get("/record").content
        moderate(sqlite_db, "erase", table.id, 0)
        moderate(sqlite_db, "hide", table.id)
        assert table.get("/record", 0).content == record and table.view(0)["players"]
    [report] = js_reports([record], release / "verifier")
    assert report["failure"] is None


def test_the_released_verifier_rejects_todays_records_once_tampered_with(release, checked):
    record = resigned(checked).read("/record")
    renamed = copy.deepcopy(record)
    first(renamed["events"], "player_joined")["data"]["name"] = "Eve"
    stacked = forged(record, lambda events: first(events, "cards_dealt")["private"]["pile"].sort())
    reports = js_reports([renamed, stacked, record | {"revision": 2}], release / "verifier")
    assert [(report["failure"]["version"], report["failure"]["check"]) for report in reports] == [
        (2, "chain"),
        (5, "shuffle"),
        (None, "format"),
    ]


def test_the_released_verifier_asks_for_an_upgrade_to_read_a_record_of_revision_3(
    release, example_packs
):
    games = (self_running.lost_on_time(), self_running.came_back(), self_running.started_early())
    records = [
        *(game.record() for game in games),
        record_of_game(eventful_game(["swap-trump"]), SIGNER),
    ]
    for report in js_reports(records, release / "verifier"):
        assert report.keys() == {"unreadable"}
        assert "Use a newer release" in report["unreadable"]

"""What a release stored opens whole, and today's server stores the same bytes.

Each test runs for every folder tests/fixtures/format-* after the first. `make.py` there made them.
"""

import json

import pytest

from tests.compatibility.transcripts import ScriptedServer, read_lines, stored_rows
from tests.fixtures.make import SIGNING_KEY
from tests.support.api import Table
from tests.support.cli import durak
from tests.support.released_stores import FIXTURES, FORMAT_1, restore

FOLDERS = sorted(set(FIXTURES.glob("format-*")) - {FORMAT_1})
assert FOLDERS
SIGNER = {"DURAK_SIGNING_KEY": SIGNING_KEY}


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def pack(folder, write_pack):
    return write_pack((folder / "spades.py").read_text())


@pytest.fixture
def released_db(folder, db, request):
    restore(folder, db, request)
    return db


@pytest.fixture
def released_rows(folder, tmp_path, request):
    copy = str(tmp_path / "released.db")
    restore(folder, copy, request)
    return stored_rows(copy)


def succeeds(*arguments, **options):
    result = durak(*arguments, **options)
    assert result.exit_code == 0, result.output
    return result


def test_the_same_requests_time_and_luck_store_the_released_rows(
    folder, db, tmp_path, pack, released_rows
):
    with ScriptedServer(db, tmp_path, pack) as server:
        for step in read_lines(folder / "requests.jsonl"):
            if reply := server.run(step):
                assert reply.status_code == step["status"], (step, reply.text)
    for todays, released in zip(stored_rows(db), released_rows, strict=True):
        assert todays == released


def test_a_released_store_gives_the_released_replies(
    folder, released_db, tmp_path, pack, released_rows
):
    """They are views, lists and feeds, repeats of keyed requests, and refusals of old secrets."""
    with ScriptedServer(released_db, tmp_path, pack) as server:
        for step in read_lines(folder / "replies.jsonl"):
            if reply := server.run(step):
                assert (reply.status_code, reply.text) == (step["status"], step["reply"]), step
        for record in (folder / "records.jsonl").read_bytes().splitlines():
            game = json.loads(record)["game"]
            assert server.api.get(f"/v1/games/{game}/record").content.strip() == record
    assert stored_rows(released_db) == released_rows


def test_a_released_store_audits_clean_and_exports_what_it_did(folder, released_db, pack):
    audit = succeeds("audit", "--db", released_db, "--json", "--rule-pack", pack)
    summary = json.loads(audit.stdout)
    assert (summary["games"], summary["invalid"]) == (len(read_lines(folder / "seats.jsonl")), 0)
    export = succeeds("export", "--db", released_db, env=SIGNER)
    assert export.stdout_bytes == (folder / "records.jsonl").read_bytes()
    [written] = folder.glob("*.durak")
    export = succeeds(
        "export", written.stem, "--db", released_db, "--format", "notation", env=SIGNER
    )
    assert export.stdout_bytes == written.read_bytes()


def test_released_records_manifests_and_notation_are_read(folder, pack):
    records, manifest = folder / "records.jsonl", folder / "manifest.json"
    succeeds("verify", records, "--manifest", manifest, "--rule-pack", pack)
    for record in records.read_bytes().splitlines():
        succeeds("replay", "-", "--rule-pack", pack, input=record)
    [written] = folder.glob("*.durak")
    assert json.loads(succeeds("check", written, "--json").stdout)["verdict"] == "legal"


def test_every_unfinished_game_of_a_released_store_is_played_on(
    folder, released_db, tmp_path, pack, released_rows
):
    [restart, *_] = read_lines(folder / "replies.jsonl")
    played = 0
    with ScriptedServer(released_db, tmp_path, pack) as server:
        server.run(restart)
        for seats in read_lines(folder / "seats.jsonl"):
            view = server.api.get(f"/v1/games/{seats['game']}").json()
            if view["status"] != "finished":
                tokens = {int(seat): token for seat, token in seats["tokens"].items()}
                play_on(server, Table(server.api, view, tokens), seats["invitations"])
                played += 1
    assert played == 6

    records, manifest = tmp_path / "records.jsonl", tmp_path / "manifest.json"
    succeeds("export", "--db", released_db, "-o", records, "--manifest", manifest, env=SIGNER)
    earlier = ("--extends", folder / "manifest.json")
    succeeds("verify", records, "--manifest", manifest, *earlier, "--rule-pack", pack)
    succeeds("audit", "--db", released_db, "--rule-pack", pack)
    assert stored_rows(released_db)[: len(released_rows)] == released_rows


def play_on(server, table, invitations):
    """Some moves, and then a resignation, which reveals the seed from the stored secret."""
    for seat in sorted(set(range(table.players)) - set(table.tokens)):
        assert table.join("Late", invitation=invitations[seat])["seat"] == seat
    for _ in range(4):
        table.act(*table.next_move())
        server.wait_for_bots()
    assert table.act(0, "resign")["game"]["status"] == "finished"

"""A manifest shows a removed game, and an earlier manifest a rewritten one."""

import gzip
import hashlib
import json
import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from durak_api.audit.format.manifest import GameHead, manifest_pieces
from durak_api.audit.format.record import record_text
from durak_api.audit.format.signing import Signer
from durak_api.audit.reading.manifests import read_manifest
from durak_api.service.maintenance import snapshot
from scripts.generate import ROOT
from tests.support.archives import AT, export, id_of, store_games, verdict
from tests.support.cli import durak
from tests.support.raw_sql import damage, sql
from tests.support.records import SIGNER, first, forged, played

STRANGER = Signer.parse("02" * 32)
A, B, C = (id_of(played(seed=seed, moves=0)) for seed in range(3))
PINNED = ("--key", SIGNER.public_key)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def games(moves, count=3):
    return [played(seed=seed, moves=moves) for seed in range(count)]


def archive(db, name):
    assert export(db, "-o", f"{name}.jsonl", "--manifest", f"{name}.json").exit_code == 0
    return [json.loads(line) for line in Path(f"{name}.jsonl").read_text().splitlines()]


@pytest.fixture
def later(sqlite_db):
    """Two games are archived as `may`. They go on, a third begins, and all are `june`."""
    store_games(sqlite_db, *games(moves=2, count=2))
    archive(sqlite_db, "may")
    store_games(sqlite_db, *games(moves=5))
    return archive(sqlite_db, "june")


def save(records, signer=None):
    """Write over `june`, and over its manifest too if someone signs one."""
    Path("june.jsonl").write_text("".join(map(record_text, records)))
    if signer is not None:
        heads = [GameHead(r["game"], len(r["events"]), r["events"][-1]["hash"]) for r in records]
        Path("june.json").write_text("".join(manifest_pieces(99, AT, heads, signer)))


def failures(*options):
    code, found, last = verdict("june.jsonl", "--manifest", "june.json", *options)
    assert (code, bool(last["proved"])) == ((1, False) if found else (0, True))
    return found


def renamed(record):
    return forged(record, lambda events: first(events, "player_joined")["data"].update(name="Eve"))


def test_an_honest_archive_is_complete_and_extends_the_earlier_one(later, sqlite_db):
    [(position,)] = sql(sqlite_db, "SELECT count(*) FROM stored_events")
    told = durak("verify", "june.jsonl", "--manifest", "june.json", "--extends", "may.json")
    assert told.exit_code == 0 and f"complete as of position {position} " in told.output
    assert "It extends the archive of position" in told.output
    assert "anyone could have signed a manifest" in told.output
    save(later[::-1])
    assert failures("--extends", "may.json", *PINNED) == []


def test_a_removed_added_repeated_shortened_or_rewritten_game_is_named(later):
    a, b, c = later
    [_, shorter] = map(json.loads, Path("may.jsonl").read_text().splitlines())
    for records, named in [
        ([a, c], [B]),
        ([a], [B, C]),
        ([], [A, B, C]),
        ([a, b, c, b], [B]),
        ([a, shorter, c], [B]),
        ([a, renamed(b), c], [B]),
    ]:
        save(records)
        assert failures() == [(game, "manifest") for game in named]
    save(later)
    assert verdict("june.jsonl", "--manifest", "may.json")[1] == [
        (game, "manifest") for game in (A, B, C)
    ]


def test_a_manifest_that_was_edited_or_signed_by_a_stranger_hides_no_removal(later):
    manifest = json.loads(Path("june.json").read_text())
    for change in ({"games": manifest["games"][::-1]}, {"position": 1}, {"at": AT}):
        Path("june.json").write_text(json.dumps(manifest | change))
        assert failures() == [(None, "manifest")]
    save(later[:1], STRANGER)
    assert failures() == [(A, "manifest")]
    assert failures(*PINNED) == [(None, "key")]


def test_the_signer_can_sign_another_list_but_not_one_that_extends_the_earlier(later):
    a, b, c = later
    cut = forged(b, lambda events: events.__delitem__(slice(7, None)))
    for records, expected in [
        ([a, c], [B, None]),
        ([a], [B, None]),
        ([a, renamed(b), c], [B]),
        ([a, cut, c], [B]),
        ([a, c, b], [None]),
    ]:
        save(records, SIGNER)
        assert failures(*PINNED) == []
        assert failures("--extends", "may.json") == [(game, "extends") for game in expected]
    save([a, c])
    assert verdict("june.jsonl", "--extends", "may.json")[:2] == (1, [(B, "extends")])


def test_a_receipt_shows_a_game_that_the_signer_never_listed(later):
    Path("mine").write_text(json.dumps(later[2]["receipt"]))
    save(later[:2], SIGNER)
    assert failures("--extends", "may.json", "--receipt", "mine") == [(C, "receipt")]


def test_an_archive_under_a_new_key_extends_one_under_the_old(later, sqlite_db):
    where = ("--db", sqlite_db, "-o", "june.jsonl", "--manifest", "june.json")
    durak("export", *where, env={"DURAK_SIGNING_KEY": "02" * 32})
    new = ("--extends", "may.json", "--key", STRANGER.public_key)
    assert (failures(*new), failures(*new, *PINNED)) == ([(None, "key")], [])


def test_an_export_shows_one_moment_though_play_goes_on(db, monkeypatch):
    store_games(db, *games(moves=2, count=2))
    at_rest, load = archive(db, "may"), snapshot.load_history

    def load_after_more_play(store, game):
        store_games(db, *games(moves=None))  # these rounds end, which would reveal their cards
        return load(store, game)

    with monkeypatch.context() as patch:
        patch.setattr(snapshot, "load_history", load_after_more_play)
        assert archive(db, "june") == at_rest
    assert failures() == []
    assert len(archive(db, "june")) == 3 and failures("--extends", "may.json") == []


def test_an_archive_that_lacks_a_damaged_game_is_not_complete(later, sqlite_db):
    damage(sqlite_db, B, 2, lambda state: b"{}")
    assert export(sqlite_db, "-o", "june.jsonl", "--manifest", "june.json").exit_code == 1
    assert failures() == [(B, "manifest")]
    assert "as damaged" in durak("verify", "june.jsonl", "--manifest", "june.json").output


def test_an_archive_that_cannot_be_read_whole_is_not_called_complete(later):
    Path("june.gz").write_bytes(gzip.compress(Path("june.jsonl").read_bytes())[:-4])
    for source in ("june.gz", "typo.jsonl"):
        code, found, last = verdict(source, "--manifest", "june.json")
        assert (code, found, last["proved"]) == (2, [], [])


def test_a_stray_receipt_is_not_taken_for_a_second_record(later):
    Path("stray").write_text(json.dumps(later[0]["receipt"]))
    assert verdict("stray", "june.jsonl", "--manifest", "june.json")[:2] == (2, [])


def test_a_store_with_no_games_has_a_complete_archive(sqlite_db):
    store_games(sqlite_db)
    assert (archive(sqlite_db, "june"), failures()) == ([], [])


def test_a_manifest_may_be_saved_any_way_and_lie_among_the_records(later):
    manifest = json.loads(Path("june.json").read_text())
    Path("june.json").write_bytes(
        gzip.compress(json.dumps(manifest, indent=2, sort_keys=True).encode("utf-16"))
    )
    Path("may.jsonl").unlink()
    assert verdict(".", "--manifest", "june.json", "--extends", "may.json")[:2] == (0, [])
    assert "give it with --manifest" in durak("verify", ".", "--manifest", "june.json").stderr


def test_a_file_that_is_no_manifest_gets_one_line_with_the_cause(later):
    manifest = json.loads(Path("june.json").read_text())
    head = manifest["games"][0]
    for content, cause in [
        (later[0], "no manifest"),
        (manifest | {"format": "durak-manifest/3"}, "newer"),
        (manifest | {"position": True}, "cannot have True as its field 'position'"),
        (manifest | {"at": "\x1b[2J"}, r"cannot have '\x1b[2J' as its field 'at'"),
        (manifest | {"note": ""}, "'note' that does not belong"),
        (manifest | {"games": {}}, "no list of games"),
        (manifest | {"games": [head, []]}, "Entry 2 of its games is not an object"),
        (manifest | {"games": [head | {"version": -1}]}, "cannot have -1 as its field 'version'"),
        (manifest | {"games": [{"game": A, "version": 1}]}, "lacks its field 'hash'"),
        (manifest | {"games": [head, head]}, "twice"),
    ]:
        Path("bad").write_text(json.dumps(content))
        result = durak("verify", "june.jsonl", "--manifest", "bad")
        assert (result.exit_code, result.output.count("\n")) == (2, 1) and cause in result.output


def test_an_export_that_cannot_have_its_manifest_writes_nothing(sqlite_db):
    store_games(sqlite_db, *games(moves=0, count=1))
    for options, cause in [
        (("--format", "csv", "--manifest", "m"), "no --format"),
        (("--manifest", "./new"), "a file of its own"),
        (("--manifest", sqlite_db), "name another file"),
        (("--manifest", "no/folder"), "No such file"),
    ]:
        result = export(sqlite_db, "-o", "new", *options)
        assert (result.exit_code, cause in result.output) == (2, True)
        assert not [path for path in Path().iterdir() if not path.name.startswith("durak.db")]


def test_the_documented_bytes_are_what_is_signed(later):
    page = (ROOT / "docs/archives.md").read_text("utf-8")
    Path("vector.json").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    for path in (Path("vector.json"), Path("june.json")):
        found = json.loads(path.read_text())
        lines = "".join("{game} {version} {hash}\n".format(**each) for each in found["games"])
        digest = hashlib.sha256(lines.encode()).hexdigest()
        message = f"durak-manifest/1\n{found['position']}\n{found['at']}\n{digest}"
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(SIGNER.public_key))
        key.verify(bytes.fromhex(found["signature"]), message.encode())
        assert read_manifest(path).is_genuine

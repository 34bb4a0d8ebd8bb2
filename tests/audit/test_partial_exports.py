"""Exporting some of a store's games, with a manifest that says which."""

import csv
import hashlib
import json
import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from durak_api.audit.format.coverage import Coverage
from durak_api.audit.format.manifest import manifest_pieces
from durak_api.audit.reading.manifests import read_manifest
from durak_api.util.times import parse_time
from tests.support.api import on_one_store
from tests.support.archives import export, verdict
from tests.support.cli import durak
from tests.support.moderation import moderate
from tests.support.raw_sql import damage
from tests.support.records import SIGNER

DAY = 24 * 3600
FILES = ("-o", "games.jsonl", "--manifest", "games.json")


@pytest.fixture
def games(db, start_api, tmp_path, monkeypatch):
    """One a day at midnight, from 1 May. The fourth is hidden."""
    monkeypatch.chdir(tmp_path)
    api, ids = start_api(clock=lambda: parse_time("2026-05-01")), []
    for visibility in ("public", "unlisted", "public", "public", "public"):
        ids.append(api.table(visibility=visibility).id)
        api.skip(DAY)
    moderate(db, "hide", ids[3])
    return ids


def exported(db, *options, exit_code=0):
    """The games of the records, which must be those of the manifest."""
    result = export(db, *options, *FILES)
    assert result.exit_code == exit_code, result.output
    ids = [json.loads(line)["game"] for line in Path("games.jsonl").read_text().splitlines()]
    assert ids == [head["game"] for head in manifest()["games"] if head["version"]]
    return ids


def manifest():
    return json.loads(Path("games.json").read_text())


def checked(*options):
    return verdict("games.jsonl", "--manifest", "games.json", *options)


def test_each_way_of_choosing_games_and_what_the_verifier_says_of_it(db, games):
    a, b, c, d, e = games
    for options, expected, words in [
        ([], games, "complete as of"),
        (["--public"], [a, c, e], "complete for the public games that were not hidden, as of"),
        ([d, b, d], [b, d], "complete for the games that the exporter named,"),
        (["--since", "2026-05-02", "--until", "2026-05-04"], [b, c], "and before 2026-05-04T00"),
        (["--since", "2026-05-04T02:00:01+02:00"], [e], "at or after 2026-05-04T00:00:01.000Z"),
        (
            ["--public", "--until", "2026-05-05", f"{c.upper()}\r"],
            [c],
            "named, and that were not hidden",
        ),
        (["--until", "2020-01-01"], [], "created before 2020-01-01"),
    ]:
        assert exported(db, *options) == expected
        assert manifest()["format"] == f"durak-manifest/{2 if options else 1}"
        code, failures, summary = checked()
        assert (code, failures) == (0, []) and words in summary["proved"][0]["detail"]


@on_one_store
def test_tables_take_the_same_choice_and_a_named_game_that_is_left_out_is_reported(db, games):
    result = export(db, "--public", "--format", "csv", "-o", "tables", *games[:3])
    with Path("tables/games.csv").open(encoding="utf-8-sig") as file:
        assert [row["game"] for row in csv.DictReader(file)] == [games[0], games[2]]
    assert (result.exit_code, re.findall("Game (.*) is left out", result.output)) == (1, [games[1]])


@on_one_store
def test_the_manifest_is_signed_as_the_docs_say_and_its_coverage_cannot_be_changed(db, games):
    exported(db, "--public", "--since", "2026-05-02")
    signed = manifest()
    since = "2026-05-02T00:00:00.000Z"
    assert signed["covers"] == {"named": False, "public": True, "since": since, "until": None}
    lines = "".join(f"{g['game']} {g['version']} {g['hash']}\n" for g in signed["games"])
    digest = hashlib.sha256(lines.encode()).hexdigest()
    message = f"durak-manifest/2\n{signed['position']}\n{signed['at']}\n{digest}"
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signed["key"]))
    key.verify(bytes.fromhex(signed["signature"]), f'{message}\nfalse true "{since}" null'.encode())

    whole = {name: value for name, value in signed.items() if name != "covers"}
    for changed in (
        signed | {"covers": signed["covers"] | {"since": None}},
        signed | {"covers": signed["covers"] | {"public": False}},
        whole | {"format": "durak-manifest/1"},
    ):
        Path("games.json").write_text(json.dumps(changed))
        assert checked()[:2] == (1, [(None, "manifest")])
    for changed, cause in [
        (whole, "`covers` is not an object"),
        (signed | {"format": "durak-manifest/1"}, "field 'covers' that does not belong"),
        (signed | {"covers": signed["covers"] | {"public": 1}}, "cannot have 1 as its field"),
        (signed | {"covers": {"named": False, "public": True}}, "lacks its field 'since'"),
        (signed | {"covers": Coverage()._asdict()}, "It covers every game"),
    ]:
        Path("games.json").write_text(json.dumps(changed))
        result = durak("verify", "games.jsonl", "--manifest", "games.json")
        assert result.exit_code == 2 and cause in result.output


@on_one_store
def test_a_listed_game_that_the_manifest_does_not_cover_is_a_fault(db, games):
    exported(db)
    heads = list(read_manifest(Path("games.json")).heads.values())
    claimed = Coverage(public=True, until="2026-05-05T00:00:00.000Z")
    pieces = manifest_pieces(99, manifest()["at"], heads, SIGNER, claimed)
    Path("games.json").write_text("".join(pieces))
    assert checked()[:2] == (1, [(games[1], "manifest"), (games[4], "manifest")])


@on_one_store
def test_a_later_part_extends_an_earlier_one_until_a_game_is_hidden(db, games):
    def gaps():
        code, _, summary = checked("--extends", "earlier.json")
        assert code == 0
        return {finding["check"] for finding in summary["not_proved"]}

    exported(db, "--public", "--until", "2026-05-04")
    Path("games.json").rename("earlier.json")
    exported(db, "--public")
    assert "extends" not in gaps()
    exported(db)
    assert "extends" in gaps()  # unlisted games have come in between
    moderate(db, "hide", games[2])
    exported(db, "--public")
    assert (games[2], "extends") in checked("--extends", "earlier.json")[1]


@on_one_store
def test_a_damaged_game_is_listed_only_if_it_is_known_to_be_public(db, games):
    damage(db, games[0], 5, lambda state: b"[]")
    damage(db, games[1], 1, lambda state: b"[]")
    assert exported(db, "--public", exit_code=1) == [games[2], games[4]]
    assert [head["game"] for head in manifest()["games"] if not head["version"]] == [games[0]]


@on_one_store
def test_a_bad_choice_is_refused_before_anything_is_written(db, games):
    for options, cause in [
        (["--since", "01/05/2026"], "Write a date or a time"),
        (["--until", "2026-02-30"], "Write a date or a time"),
        (["--since", "0001-01-01T00:00+05:00"], "Write a date or a time"),
        (["--since", "2026-05-02", "--until", "2026-05-02"], "must be after --since"),
        ([games[0], "0" * 32], f"has no game {'0' * 32}"),
        ([*games[:2], "--format", "notation"], "exported one game at a time"),
    ]:
        result = export(db, *options, *FILES)
        assert result.exit_code == 2 and cause in result.output
    assert not Path("games.jsonl").exists()

"""Files, folders and gzip as one archive, with its keys and receipts."""

import gzip
import io
import json
import os
import tarfile
import zipfile

import pytest

from durak_api import UnreadableRecord, verify
from durak_api.audit.archives.archive import ArchiveCheck
from durak_api.audit.archives.manifest_check import ManifestCheck
from durak_api.audit.format.record import record_text
from durak_api.audit.format.signing import Signer
from tests.support.archives import KEY, verdict
from tests.support.cli import durak
from tests.support.records import SIGNER, record

RECORDS = [record(seed=seed, moves=3) for seed in range(3)]
TEXTS = [record_text(each).encode() for each in RECORDS]
PACKED = gzip.compress(b"".join(TEXTS))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def counts(*arguments, **options):
    code, _, last = verdict(*arguments, **options)
    return code, *(last["summary"][name] for name in ("valid", "invalid", "unreadable"))


def test_what_the_arena_saved_verifies_as_a_folder_or_as_files_with_one_summary(folder):
    durak("arena", "random", "steady", "--rounds", 4, "--workers", 1, "--save", "out")
    by_folder = durak("verify", "out")
    by_files = durak("verify", *(f"out/{path.name}" for path in sorted(folder.iterdir())))
    assert (by_folder.exit_code, by_folder.output) == (0, by_files.output)
    reports, summary = by_folder.output.split("VALID  archive: ")
    assert reports.count("VALID  game") == 4 and "in out/round-0004.json" in reports
    assert summary.startswith("4 valid, 0 invalid, 0 unreadable.")
    assert "In 4 games: No key is pinned" in summary and "could have been removed" in summary
    assert durak("verify", "out", "--summary").output == "VALID  archive: " + summary


def test_a_bad_file_is_named_and_hides_no_other(folder):
    (folder / "a.json").write_bytes(TEXTS[0][:-50])
    (folder / "b\x1b[2J.json").write_text(record_text(RECORDS[1] | {"game": "0" * 32}))
    (folder / "c.json").write_bytes(TEXTS[2])
    assert counts("out", "missing.json") == (1, 1, 1, 2)
    assert counts("out/a.json", "out/c.json") == (2, 1, 0, 1)
    told = durak("verify", "out", "--summary").output
    assert "UNREADABLE  out/a.json: " in told and r"in out/b\x1b[2J.json: check signature" in told
    lines = durak("verify", "out/c.json", "out/a.json", "--json").output.splitlines()
    assert [json.loads(line).get("source") for line in lines] == ["out/c.json", "out/a.json", None]


def test_a_folder_is_read_at_any_depth_and_says_what_it_passed_over(folder):
    (folder / "2026" / ".git").mkdir(parents=True)
    (folder / "2026" / "all.JSONL.gz").write_bytes(PACKED)
    for name in ("notes.txt", "._all.json", "2026/.git/config.json"):
        (folder / name).write_text("no record")
    (folder / "circle").symlink_to(folder)
    os.mkfifo(folder / "pipe.json")
    assert counts("out") == (0, 3, 0, 0)
    assert "Passed over 3 other files." in durak("verify", "out").output


def test_finding_no_record_is_never_valid(folder):
    assert "out has no .json" in durak("verify", "out").output
    assert counts("out") == (2, 0, 0, 1)
    (folder / "key.json").write_text(SIGNER.public_key)
    assert counts("out", "--key", "out/key.json") == (2, 0, 0, 1)


def test_a_password_in_one_of_several_urls_is_not_shown(folder):
    (folder / "a.json").write_bytes(TEXTS[0])
    for form in ((), ("--json",)):
        result = durak("verify", "out", "ftp://me:hunter2@localhost/a.json", *form)
        assert result.exit_code == 2 and "hunter2" not in result.output


def test_gzip_is_known_by_its_content_wherever_a_record_is_read(folder):
    wide = gzip.compress(json.dumps(RECORDS[0], indent=8).encode("utf-32"))
    (folder / "game").write_bytes(wide)
    assert verify(wide) == verify(folder / "game") == verify(RECORDS[0])
    assert durak("replay", "out/game").exit_code == 0
    assert counts("-", "--summary", input=PACKED + gzip.compress(TEXTS[0])) == (0, 4, 0, 0)


def in_a_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("game.json", TEXTS[0])
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PACKED[:-4], "cut off"),
        (PACKED[:-8] + bytes(8), "damaged: CRC"),
        (PACKED[:10] + b"\xff" * 50, "damaged"),
        (PACKED + b"more", "damaged"),
        (in_a_zip(), "zip or tar"),
        (gzip.compress(tarfile.TarInfo("game.json").tobuf()), "zip or tar"),
        (gzip.compress(PACKED), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_packed_file_that_cannot_be_read_whole_is_no_verdict(content, cause):
    result = durak("verify", "-", input=content)
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.parametrize("filler", [b" ", b'{"format": "x", "events": [' + b" " * 2**16])
def test_unpacking_stops_at_its_bound(filler):
    bomb = gzip.compress(filler) + gzip.compress(b" " * 2**20) * 2000
    with pytest.raises(UnreadableRecord, match="more than 100 times its size"):
        verify(bomb)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_key_option_takes_what_keys_show_prints(folder, encoding):
    shown = durak("keys", "show", env=KEY).output
    (folder / "a.json").write_bytes(TEXTS[0])
    other = Signer.generate().public_key + "\n"
    for text, code in ((shown, 0), (other + shown.upper(), 0), (other, 1)):
        (folder / "key.txt").write_text(text, encoding, newline="\r\n")
        for given in ("out/key.txt", text):
            assert durak("verify", "out/a.json", "--key", given).exit_code == code


def test_what_is_no_public_key_is_refused_with_its_cause(folder):
    (folder / "durak.key").write_bytes(SIGNER.to_pem())
    (folder / "empty").touch()
    for given, cause in [
        ("out/durak.key", "is a private key"),
        ("out/empty", "is not a public key"),
        ("out/typo", "No such file"),
        ("", "is not a public key"),
    ]:
        result = durak("verify", "-", "--key", given, input=TEXTS[0])
        assert (result.exit_code, cause in result.output) == (2, True)


def test_receipts_may_be_a_folder_or_lie_among_the_records(folder):
    (folder / "receipts").mkdir()
    for number, each in enumerate(RECORDS):
        (folder / f"{number}.json").write_bytes(TEXTS[number])
        (folder / "receipts" / f"{number}.json").write_text(json.dumps(each["receipt"]))
    given = ("out", "--receipt", "out/receipts", "--receipt", "out/0.json")
    code, _, last = verdict(*given)
    assert (code, last["summary"]["valid"]) == (0, 3)
    assert "receipt" not in last["summary"]["games_not_proved"]
    (folder / "1.json").unlink()
    assert verdict(*given)[:2] == (1, [(RECORDS[1]["game"], "receipt")])
    assert durak("verify", "typo.json", "--receipt", "out/receipts").exit_code == 2
    assert durak("verify", "out/0.json", "--receipt", "").exit_code == 2


def test_checking_a_record_does_not_look_at_other_games_receipts():
    looks = []

    class Watched(dict):
        def get(self, name):
            looks.append(name)
            return super().get(name)

    receipts = [Watched(game=f"{number:032}") for number in range(100)]
    check = ArchiveCheck([], receipts, ManifestCheck(None, None, []))
    before = len(looks)
    assert all(check.outcome_of(each).valid for each in RECORDS)
    assert (len(looks), len(list(check.left_over()))) == (before, 100)

"""Memory must not grow with a record. Pages and pieces are made small, so that records can be."""

import json
import subprocess
import tracemalloc
from functools import partial

import pytest

from durak.library.game import log_of, secret_of
from durak.model.chance import SeedChain
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.chain import chained
from durak_api.audit.format.record import record_of_game, record_text
from durak_api.audit.reading import documents
from durak_api.audit.verifier.verify import check_log
from durak_api.util import spool
from scripts.harness.long_games import stalled_game
from tests.clients.gateways import listening
from tests.support.cli import durak
from tests.support.records import SIGNER, first, forged, record

SHORT, LONG = 1200, 3600
# Keeping the extra events, even as their text alone, would take twice this.
ALLOWED_GROWTH = 100 * (LONG - SHORT)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(spool, "PAGE_SIZE", 16_000)
    monkeypatch.setattr(documents, "PIECE_CHARACTERS", 4000)


@pytest.fixture(scope="module")
def games():
    """Each is one unfinished round, the hardest case: no seed tells its cards."""
    both = [stalled_game(SHORT), stalled_game(LONG)]
    assert not any(game.rounds_ended for game in both)
    return both


@pytest.fixture(scope="module")
def records(games):
    return [record_of_game(game, SIGNER) for game in games]


def growth(check_short, check_long):
    def peak(check):
        tracemalloc.start()
        try:
            assert check()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    check_short()  # imports and caches
    return peak(check_long) - peak(check_short)


def saved(folder, records, encode=lambda record: record_text(record).encode()):
    paths = [folder / "short.json", folder / "long.json"]
    for path, each in zip(paths, records, strict=True):
        path.write_bytes(encode(each))
    return paths


def succeeds(*arguments, **options):
    return durak(*arguments, **options).exit_code == 0


@pytest.mark.slow
def test_an_indented_file_with_its_format_last_is_verified_in_flat_memory(records, tmp_path):
    def encode(record):
        return json.dumps(dict(reversed(record.items())), indent=1).encode("utf-16")

    paths = saved(tmp_path, records, encode)
    assert growth(*(lambda path=path: verify(path).valid for path in paths)) < ALLOWED_GROWTH


@pytest.mark.slow
def test_json_lines_from_a_pipe_are_verified_in_flat_memory(records, tmp_path):
    def piped(path):
        with subprocess.Popen(["cat", path, path], stdout=subprocess.PIPE) as cat:
            return durak("verify", "-", input=cat.stdout).output.count("VALID  game") == 2

    assert growth(*(partial(piped, path) for path in saved(tmp_path, records))) < ALLOWED_GROWTH


@pytest.mark.slow
def test_a_url_is_verified_in_flat_memory(records, tmp_path):
    def serve(client, note):
        name = client.recv(4096).split()[1].decode()
        client.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
        with (tmp_path / name[1:]).open("rb") as file:
            client.sendfile(file)

    with listening(serve) as (port, _):
        urls = [f"http://127.0.0.1:{port}/{path.name}" for path in saved(tmp_path, records)]
        assert growth(*(partial(succeeds, "verify", url) for url in urls)) < ALLOWED_GROWTH


@pytest.mark.slow
def test_a_position_is_replayed_in_flat_memory(records, tmp_path):
    checks = [partial(succeeds, "replay", path, "--at", SHORT) for path in saved(tmp_path, records)]
    assert growth(*checks) < ALLOWED_GROWTH


def test_a_log_with_its_secret_is_checked_in_flat_memory(games):
    def audited(game, entries):
        events = (entry.shown_to(None, revealed=True) for entry in entries)
        rules_check, failure = check_log(events, SeedChain(secret_of(game)))
        return failure is None and rules_check.state.version == len(entries)

    at = "2026-01-05T18:04:11.250Z"
    checks = [partial(audited, game, chained(log_of(game), at, None)) for game in games]
    assert growth(*checks) < ALLOWED_GROWTH


def test_a_record_of_many_pages_gets_the_verdicts_of_a_parsed_one():
    honest = record()
    events, last = honest["events"], len(honest["events"])
    assert len(record_text(honest)) > 2 * spool.PAGE_SIZE
    receipts = [SIGNER.receipt(honest["game"], v, events[v - 1]["hash"]) for v in (1, 99, last)]
    other = SIGNER.receipt(honest["game"], 99, events[0]["hash"])
    rigged = forged(honest, lambda events: first(events[::-1], "attacked")["data"].update(seat=9))
    for each, given, check in [
        (honest, receipts, None),
        (honest, [other], "receipt"),
        (honest | {"events": events[:-5]}, [], "signature"),
        (honest | {"events": [*events[:-9], None, *events[-8:]]}, [], "chain"),
        (rigged, [], "rules"),
    ]:
        report = verify(record_text(each).encode(), receipts=given)
        assert report == verify(each, receipts=given)
        assert (report.failure and report.failure.check) == check


def test_a_fault_early_in_a_long_line_does_not_hide_the_next_record(records):
    broken = record_text(records[1]).replace('"version":9,', '"version":?,')
    lines = durak("verify", "-", "--json", input=broken + record_text(records[0])).output
    assert [json.loads(line)["valid"] for line in lines.splitlines()] == [None, True]
    with pytest.raises(UnreadableRecord, match=f"column {broken.index('?') + 1}"):
        verify(broken.encode())


def test_input_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(documents, "_MOST_SKIPPED", 100_000)
    with pytest.raises(UnreadableRecord, match="does not end"):
        verify("/dev/zero")


def test_a_temporary_folder_that_cannot_be_written_is_named(records, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    result = durak("verify", saved(tmp_path, records)[0])
    assert (result.exit_code, "temporary folder" in result.output) == (2, True)

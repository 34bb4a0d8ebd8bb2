"""Hosted, cancelled, signed and rematch games, in both verifiers and in every export."""

import csv
import json
import random
from itertools import islice
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from durak.model.cards import ordered_deck
from durak.model.chance import random_bytes, shuffle
from durak_api import verify
from tests.support.api import Api, Table
from tests.support.archives import export, verdict
from tests.support.cli import durak
from tests.support.hosting import free, hosted, invite, try_join
from tests.support.js_verifier import js_reports
from tests.support.records import SIGNER, first, forged
from tests.support.signing import public_key, signed

LAST = "Зоя\u202e"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    db = str(folder / "durak.db")
    with Api(db, folder, random_bytes=random.Random(1).randbytes, signing_key="01" * 32) as api:
        retaken = hosted(api, signatures=True)
        invite(retaken, 2, name="East", entropy="east")
        invite(retaken, 0, name="Gone", entropy="gone", public_key=public_key(5))
        assert free(retaken, 0, retaken.auth(0)).status_code == 200
        invite(retaken, 1, name="South", entropy="south", public_key=public_key(1))
        invite(retaken, 0, name=LAST, entropy="north", public_key=public_key(0))
        seat, action = retaken.next_move()
        words = f"attack {action['card']}"
        retaken.act(2, words) if seat == 2 else signed(retaken, seat, words)
        signed(retaken, 1, "resign")

        replies = {
            seat: api.post(f"{retaken.url}/rematch", headers=retaken.auth(seat)).json()
            for seat in (1, 2, 0)
        }
        rematch = Table(api, replies[0]["game"], {0: replies[0]["token"]})
        rematch.act(0, "resign")

        bot_last = hosted(api, players=2)
        invite(bot_last, 1, name="Gone")
        assert free(bot_last, 1, bot_last.host).status_code == 200
        invite(bot_last, 0, name="Person")
        assert try_join(bot_last, bot_last.host, bot="steady").status_code == 201
        bot_last.act(0, "resign")

        empty, cancelled, waiting = hosted(api), hosted(api), hosted(api)
        for table in (cancelled, waiting):
            invite(table, 0, name="Gone")
            invite(table, 2, name="East")
            assert free(table, 0, table.host).status_code == 200
        for table in (empty, cancelled):
            assert api.delete(table.url, headers=table.host).status_code == 200
        tables = {
            "retaken": retaken,
            "rematch": rematch,
            "bot last": bot_last,
            "empty": empty,
            "cancelled": cancelled,
            "waiting": waiting,
        }
        records = {name: table.read("/record") for name, table in tables.items()}
    return SimpleNamespace(db=db, records=records, led=(seat, action["card"]))


def test_the_deal_has_the_entropy_of_those_seated_in_seat_order(store):
    record = store.records["retaken"]
    seed = bytes.fromhex(first(record["events"], "round_ended")["data"]["seed"])
    source = random_bytes(seed, "durak/1/deck", record["game"], ["north", "south", "east"])
    pile = first(record["events"], "cards_dealt")["private"]["pile"]
    assert pile[:-1] == list(islice(shuffle(ordered_deck(36), source), 19, None))


def test_both_accept_them_and_name_who_joined_last_where_a_seat_was_retaken(store):
    in_python, in_js = {}, {}
    records = store.records
    for (name, record), second in zip(records.items(), js_reports(records.values()), strict=True):
        report = verify(record)
        assert (report.failure, second["failure"]) == (None, None), name
        in_python.update((name, f.detail) for f in report.not_proved if f.check == "last_joiner")
        in_js.update((name, f["text"]) for f in second["notProved"] if f["check"] == "last_joiner")
    for warnings in (in_python, in_js):
        assert warnings.keys() == {"retaken", "bot last"}
        assert "accomplice" in warnings["retaken"]
        assert "was Зоя\\u202e, in seat 0." in warnings["retaken"].replace("'", "")
        assert "was Person, in seat 0." in warnings["bot last"].replace("'", "")


def test_both_hold_a_table_to_its_seating(store):
    retaken, cancelled = store.records["retaken"], store.records["cancelled"]
    unsigned = store.records["bot last"]

    def updated(version, **data):
        return forged(retaken, lambda events: events[version - 1]["data"].update(data))

    def copied(record, version, to):
        again = record["events"][version - 1] | {"at": record["events"][to - 2]["at"]}
        return forged(record, lambda events: events.insert(to - 1, again))

    def unhosted(events):
        del events[0]["data"]["hosted"], events[2]

    def cancel_after_the_deal(events):
        events[10:] = [events[9] | {"type": "game_cancelled", "rule": None, "data": {}}]
        del events[7]["private"]  # the round has no end now, so its hands stay hidden

    cases = [
        (forged(unsigned, lambda events: events[1]["data"].update(entropy="unused")), None),
        (forged(unsigned, lambda events: events[3]["data"].update(entropy="used")), (6, "shuffle")),
        (updated(3, seat=2), (3, "rules")),
        (updated(3, seat=3), (3, "rules")),
        (updated(4, seat=1), (4, "rules")),
        (forged(retaken, lambda events: events.pop(3)), (5, "rules")),
        (copied(retaken, 4, to=11), (11, "rules")),
        (forged(retaken, cancel_after_the_deal), (11, "rules")),
        (copied(cancelled, 2, to=7), (7, "rules")),
        (forged(cancelled, unhosted), (3, "rules")),
    ]
    records, expected = map(list, zip(*cases, strict=True))
    in_python = [verify(record).failure for record in records]
    in_js = [report["failure"] for report in js_reports(records)]
    assert [each and (each.version, each.check) for each in in_python] == expected
    assert [each and (each["version"], each["check"]) for each in in_js] == expected


def test_the_key_of_a_player_who_left_before_the_deal_meets_no_pin(store):
    record, pin = store.records["retaken"], {0: public_key(5)}
    assert verify(record, player_keys=pin).failure.check == "player_key"
    assert verify(record, player_keys=public_key(5)).failure.check == "player_key"
    assert js_reports([record], player_keys=pin)[0]["failure"]["check"] == "player_key"


def test_the_store_passes_an_audit_and_its_archive_is_complete(store, tmp_path):
    audited = json.loads(durak("audit", "--db", store.db, "--json").output)
    assert (audited["games"], audited["invalid"], audited["unchecked"]) == (6, 0, 0)
    archive, manifest = tmp_path / "games.jsonl", tmp_path / "manifest"
    assert export(store.db, "-o", archive, "--manifest", manifest).exit_code == 0
    assert [*map(json.loads, archive.read_text().splitlines())] == [*store.records.values()]
    code, _, summary = verdict(archive, "--manifest", manifest, "--key", SIGNER.public_key)
    assert (code, summary["summary"]["games_not_proved"]["last_joiner"]) == (0, 2)


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_tables_have_those_who_are_seated_and_say_who_signed(store, tmp_path, form):
    assert export(store.db, "--format", form, "-o", tmp_path / "out").exit_code == 0

    def rows(table, game, names):
        path = tmp_path / "out" / f"{table}.{form}"
        if form == "csv":
            found = csv.DictReader(path.read_text("utf-8-sig").splitlines())
        else:
            found = pq.ParquetFile(path).read().to_pylist()
        ours = (row for row in found if row["game"] == store.records[game]["game"])
        cells = (["" if row[n] is None else str(row[n]) for n in names.split()] for row in ours)
        return [" ".join(each).lower().strip() for each in cells]

    keys = [f"0 {public_key(0)}", f"1 {public_key(1)}", "2"]
    assert rows("players", "retaken", "seat public_key") == keys
    assert rows("players", "rematch", "seat won") == ["0 false", "1 true", "2 true"]
    assert rows("players", "cancelled", "seat name score won") == ["2 east 0"]
    assert rows("players", "empty", "seat") == rows("rounds", "cancelled", "round") == []
    seat, card = store.led
    assert rows("moves", "retaken", "seat event signed card") == [
        f"{seat} attacked {seat != 2} {card}".lower(),
        "1 resigned true",
    ]
    assert rows("moves", "rematch", "seat event signed") == ["0 resigned false"]
    assert rows("rounds", "retaken", "played_out") == ["false"]
    columns = "status hosted signatures cancelled"
    assert [rows("games", game, columns) for game in ("rematch", "empty", "waiting")] == [
        ["finished true true false"],
        ["finished true false true"],
        ["waiting true false false"],
    ]


def test_the_notation_names_those_who_were_dealt_in_and_is_legal(store):
    for name in ("retaken", "rematch"):
        text = export(store.db, "--format", "notation", store.records[name]["game"]).output
        assert "South, East\n" in text and "Gone" not in text
        assert durak("check", "-", input=text).exit_code == 0
    refused = export(store.db, "--format", "notation", store.records["empty"]["game"])
    assert refused.exit_code == 2 and "No round of this game has ended" in refused.output


def test_a_replay_tells_the_seating_and_shows_every_version(store):
    def replay(name, *options):
        result = durak("replay", "-", *options, input=json.dumps(store.records[name]))
        assert result.exit_code == 0, result.output
        return result.output

    assert "Gone leaves the table" in replay("retaken", "--seat", 0)
    assert "South resigns" in replay("retaken")
    assert "Gone is removed by the host" in replay("cancelled")
    assert "The host cancels the game" in replay("empty")
    for name in ("retaken", "cancelled"):
        for version in range(1, len(store.records[name]["events"]) + 1):
            assert f"ersion {version}:" in replay(name, "--at", version, "--seat", 2)

"""The JavaScript verifier, written from docs/audit.md, must agree with the Python one."""

import copy
import json
import random
import re
from pathlib import Path

import pytest

from durak.model.cards import ordered_deck
from durak.packs import questions
from durak_api.audit.format.chain import GENESIS, link
from durak_api.audit.format.signing import Signer
from durak_api.audit.reading.files import verify
from durak_api.audit.report import UnreadableRecord
from tests.support.api import KNOWN_DEAL, Api
from tests.support.cli import durak
from tests.support.js_verifier import js_reports, run_node
from tests.support.packs import pack_of
from tests.support.records import record as library_record

NAMES = ["Зоя", '🃏 "Z" \\', "é e\u0301", "\u00a0\u200d</b>", "North", "South"]
OPERATOR = Signer.parse("02" * 32)


def agreed_failures(records, **options):
    """Each record's first bad version and check, or None. Both verifiers must give the same."""
    in_js = [report["failure"] for report in js_reports(records, **options)]
    in_python = [verify(record, **options).failure for record in records]
    found = [failure and (failure.version, failure.check) for failure in in_python]
    assert [failure and (failure["version"], failure["check"]) for failure in in_js] == found
    return found


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    with Api(str(folder / "durak.db"), folder, random_bytes=random.Random(1).randbytes) as running:
        yield running


def seated(api, entropy=True, **body):
    table = api.create(**body)
    for seat in range(table.players):
        table.join(NAMES[seat], entropy=f"юг 🎲 {seat}" if entropy and seat != 2 else "")
    return table


def resigned(table, moves=20):
    table.play(moves)
    table.act(0, "resign")
    return table.read("/record")


@pytest.fixture(scope="module")
def record(api):
    """One round played out, and a second that is resigned."""
    table = seated(api)
    table.play(until=lambda view: view["last_result"])
    return resigned(table)


def signed_again(record):
    """What an operator can do to a history that they have changed."""
    head = GENESIS
    for event in record["events"]:
        head = event["hash"] = link(head, event)
    return record | {"receipt": OPERATOR.receipt(record["game"], len(record["events"]), head)}


def changed(record, kind, change, nth=0):
    """A copy with one event changed, and that event's version."""
    forged = copy.deepcopy(record)
    event = [event for event in forged["events"] if event["type"] == kind][nth]
    version = event["version"]
    change(event)
    return forged, version


def test_it_reproduces_the_test_vectors_in_the_docs():
    text = (Path(__file__).parents[2] / "docs/audit.md").read_text(encoding="utf-8")
    vectors = json.loads(re.search(r"### Test vectors.*?```json(.*?)```", text, re.S)[1])
    found = run_node(vectors=vectors)
    assert len(found) == 8
    assert found == {name: vectors[name] for name in found}


@pytest.mark.slow
def test_both_accept_real_games_of_every_shape(api, record):
    shapes = [
        {"preset": "podkidnoy", "players": 3, "deck_size": 52},
        {"preset": "perevodnoy", "players": 4, "deck_size": 24},
        {"preset": "podkidnoy", "players": 4, "teams": True},
        {"preset": "perevodnoy", "players": 5},
        {"players": 6, "deck_size": 52},
        *[{"players": 6}] * 6,
    ]
    records = [record, *(resigned(seated(api, rules=rules)) for rules in shapes)]
    finished = seated(api, rules={"points_to_win": 1, "deck_size": 24, "players": 3})
    assert finished.play()["status"] == "finished"
    cancelled = api.create()
    cancelled.join("Alone")
    records += [finished.read("/record"), api.create().read("/record"), resigned(cancelled)]

    cuts = [e["data"]["cuts"] for r in records for e in r["events"] if e["type"] == "dealer_chosen"]
    assert max(map(len, cuts)) > 1, "a tied cut must be among them"
    assert agreed_failures(records) == [None] * len(records)


@pytest.mark.slow
def test_both_accept_games_of_the_second_revision_and_hold_them_to_its_format(api):
    shapes = [
        {"preset": "classic"},
        {"preset": "classic", "players": 5, "deck_size": 32, "leaving": "ends_game"},
        {"preset": "perevodnoy", "transfer_by_showing": True, "next_leader": "lowest_trump"},
    ]
    records = [resigned(seated(api, rules=rules), moves=120) for rules in shapes]
    assert agreed_failures(records) == [None] * 3
    stacked, _ = changed(
        records[1], "cards_dealt", lambda event: event["private"]["pile"].reverse()
    )
    assert agreed_failures([stacked]) == [(8, "shuffle")]
    [report] = js_reports([records[0] | {"format": "durak-record/1"}])
    assert report["failure"]["check"] == "format"


def test_it_checks_the_deals_of_a_game_under_a_pack_unless_the_pack_deals(write_pack):
    def deal_in_packets(rules, deck, dealer):
        players = rules.options.players
        hands = tuple(deck[6 * seat : 6 * seat + 6] for seat in range(players))
        return questions.Dealt(hands, deck[6 * players :])

    write_pack()
    packets = pack_of(questions.DEAL, deal_in_packets, replaces="deal-six")
    records = [library_record({"points_to_win": 1}, packs=[pack]) for pack in ("spades", packets)]
    assert all(verify(each).valid for each in records)
    usual, unusual = js_reports(records)
    assert usual["valid"] and "A rule pack deals" in unusual["unreadable"]


def test_both_name_the_same_things_as_not_proved(api):
    unfinished = seated(api)
    unfinished.play(5)
    records = {
        "unfinished": unfinished.read("/record"),
        "arranged": resigned(seated(api, deals=KNOWN_DEAL)),
        "entropy": resigned(seated(api, entropy=False)),
    }
    for (gap, record), report in zip(records.items(), js_reports(records.values()), strict=True):
        in_python = {finding.check for finding in verify(record).not_proved}
        assert in_python == {gap, "key", "receipt"}
        assert {finding["check"] for finding in report["notProved"]} == in_python | {"rules"}
        assert ("shuffle" in {finding["check"] for finding in report["proved"]}) == (
            gap == "entropy"
        )


@pytest.mark.slow
def test_both_find_a_change_to_any_field_at_its_version(record):
    kinds = sorted({event["type"] for event in record["events"]})
    edits = {"version": 0, "type": "went_out", "at": "", "rule": "x", "data": {}, "hash": GENESIS}
    cases = [
        changed(record, kind, lambda event, edit=edit: event.update([edit]))
        for kind in kinds
        for edit in [*edits.items(), ("extra", 1)]
    ]
    assert agreed_failures([forged for forged, _ in cases]) == [(v, "chain") for _, v in cases]


def test_both_find_dropped_repeated_and_swapped_events(record):
    e = record["events"]
    logs = [e[:9] + e[10:], e[:9] + e[8:], [*e[:9], e[10], e[9], *e[11:]]]
    found = agreed_failures([record | {"events": events} for events in logs])
    assert found == [(10, "chain")] * 3


def test_both_find_that_the_end_was_cut_off(api, record):
    table = seated(api)
    table.play(1)
    unfinished = table.read("/record")
    assert agreed_failures([unfinished | {"events": unfinished["events"][:7]}]) == [
        (8, "signature")
    ]
    inside_an_ended_round = record | {"events": record["events"][:50]}
    assert agreed_failures([inside_an_ended_round]) == [(51, "signature")]


def test_both_catch_an_operator_who_chains_and_signs_again(record):
    def swap_hands(event):
        first, second = event["private"]["hands"]
        first["cards"], second["cards"] = second["cards"], first["cards"]

    def other_trump(event):
        event["data"]["card"] = "6C" if event["data"]["card"] != "6C" else "7C"

    cases = [
        ("seed", changed(record, "round_ended", lambda e: e["data"].update(seed="ab" * 32))),
        ("seed", changed(record, "round_ended", lambda e: e["data"].update(seed="ab" * 32), 1)),
        ("shuffle", changed(record, "cards_dealt", swap_hands)),
        ("shuffle", changed(record, "cards_dealt", lambda e: e["private"]["pile"].reverse(), 1)),
        ("shuffle", changed(record, "dealer_chosen", lambda e: e["data"]["cuts"][0].reverse())),
        ("shuffle", changed(record, "trump_revealed", other_trump)),
    ]
    found = agreed_failures([signed_again(forged) for _, (forged, _) in cases])
    assert found == [(version, check) for check, (_, version) in cases]
    assert agreed_failures([signed_again(copy.deepcopy(record))]) == [None]


def test_both_catch_a_wrong_draw_at_its_version(record):
    def draw_the_trump_card_early(event):
        event["private"]["cards"][0] = record["events"][5]["data"]["card"]

    forged, version = changed(record, "cards_drawn", draw_the_trump_card_early, 3)
    assert js_reports([forged])[0]["failure"]["version"] == version
    assert verify(forged).failure.version == version


def test_both_catch_a_stacked_deck_passed_off_as_a_shuffle(api):
    stacked = resigned(seated(api, deals=[{"deck": list(ordered_deck(36))}]))
    forged, _ = changed(
        stacked, "game_created", lambda e: e["data"].update(deals=[], arranged=False)
    )
    assert agreed_failures([stacked, signed_again(forged)]) == [None, (5, "shuffle")]


def test_both_catch_an_operator_who_leaves_out_a_players_entropy(record):
    forged, _ = changed(record, "player_joined", lambda event: event["data"].update(entropy=""))
    assert agreed_failures([signed_again(forged)]) == [(4, "shuffle")]


def test_both_need_a_receipt_or_a_pinned_key_to_catch_another_legal_history(api, record):
    receipt = api.get(f"/v1/games/{record['game']}/receipt?version=20").json()
    renamed, _ = changed(record, "player_joined", lambda event: event["data"].update(name="Eve"))
    both = [record, signed_again(renamed)]
    assert agreed_failures(both) == [None, None]
    assert agreed_failures(both, receipts=[receipt]) == [None, (20, "receipt")]
    assert agreed_failures(both, keys=[receipt["key"]]) == [None, (None, "key")]

    other_game = api.create().read("/receipt")
    for bad in (receipt | {"version": 21}, other_game):
        assert agreed_failures([record], receipts=[bad]) == [(None, "receipt")]


def test_both_refuse_a_receipt_whose_key_is_not_pinned(record, tmp_path):
    receipt = OPERATOR.receipt(record["game"], 20, record["events"][19]["hash"])
    servers, strangers = record["receipt"]["key"], OPERATOR.public_key
    assert agreed_failures([record], receipts=[receipt], keys=[servers]) == [(None, "key")]
    assert agreed_failures([record], receipts=[receipt], keys=[servers, strangers]) == [None]

    for name, content in (("record", record), ("receipt", receipt)):
        (tmp_path / name).write_text(json.dumps(content))
    command = ("verify", tmp_path / "record", "--receipt", tmp_path / "receipt", "--key", servers)
    refused = durak(*command)
    assert (refused.exit_code, f"{strangers}, not pinned" in refused.output) == (1, True)
    assert durak(*command, "--key", strangers).exit_code == 0


def test_both_refuse_a_signature_that_is_forged_or_for_another_log(record):
    last, receipt = len(record["events"]), record["receipt"]
    receipts = [receipt | {"signature": "0" * 128}, OPERATOR.receipt(record["game"], last, GENESIS)]
    found = agreed_failures([record | {"receipt": bad} for bad in [*receipts, None]])
    assert found == [(last, "signature")] * 3


def test_both_read_a_record_however_it_was_saved(record):
    text = json.dumps(record, indent=3, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    encodings = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
    files = [(mark + text).encode(encoding) for encoding in encodings for mark in ("", "\ufeff")]
    assert agreed_failures(files) == [None] * 10


def test_both_refuse_to_judge_a_file_that_is_no_record(record):
    whole = json.dumps(record).encode()
    files = {
        whole[:-200]: "cut off",
        whole.decode().encode("utf-16")[:-1]: "cut off",
        whole.replace(b'"game":', b'"g\\u0061me": 1, "game":', 1): "repeats the key",
        whole.replace(b"durak-record/1", b"durak-record/4"): "newer format",
        whole + b"\n" + whole: "more than one record",
        b"[" * 100_000: "nested deeper",
        b"\x89PNG\r\n": "not text",
        b"hello": "not JSON",
        b"null": "not a Durak record",
        b"": "empty",
    }
    for (file, message), report in zip(files.items(), js_reports(files), strict=True):
        assert message in report["unreadable"]
        with pytest.raises(UnreadableRecord):
            verify(file)
    assert "too large" in js_reports([whole], mebibytes=128)[0]["unreadable"]

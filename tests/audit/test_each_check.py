"""One small record for each check of the verifier, with the version and the words that it gives."""

import copy

import pytest

from durak.library.game import log_of, secret_of
from durak.model.chance import SeedChain
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.chain import GENESIS, chained
from durak_api.audit.format.record import record_of_game
from durak_api.audit.format.signing import Signer
from durak_api.audit.verifier.verify import check_log
from tests.support.api import KNOWN_DEAL
from tests.support.records import SIGNER, forged, played


def one_bout():
    game = played("basic", moves=0, deals=KNOWN_DEAL)
    for move in ("attack 6C", "defend 7C", "end_attack", "resign"):
        game.play(move)
    return game


# 1 created, 2-3 joined, 4-7 the deal, 8 attacked, 9 defended, 10 attack ended, 11 bout ended,
# 12-13 drawn, 14 resigned, 15 round ended, 16 game ended.
RECORD = record_of_game(one_bout(), SIGNER)
GAME, LAST = RECORD["game"], 16
STRANGER = Signer.parse("03" * 32)


def receipt_at(version, signer=SIGNER, game=GAME):
    return signer.receipt(game, version, RECORD["events"][version - 1]["hash"])


def edited(version, **fields):
    result = copy.deepcopy(RECORD)
    result["events"][version - 1].update(fields)
    return result


def rigged(version, **fields):
    return forged(RECORD, lambda events: events[version - 1].update(fields))


def rigged_data(version, **fields):
    return forged(RECORD, lambda events: events[version - 1]["data"].update(fields))


def without(version, name):
    return forged(RECORD, lambda events: events[version - 1].pop(name))


def fault(record, **options):
    failure = verify(record, **options).failure
    return failure.version, failure.check, failure.detail


FAULTS = [
    (RECORD | {"events": []}, 1, "chain", "There are no events"),
    (RECORD | {"events": [None]}, 1, "chain", "does not have the fields"),
    (edited(8, extra=1), 8, "chain", "does not have the fields"),
    (edited(8, at=0), 8, "chain", "Its at is missing or of the wrong type"),
    (edited(8, data={"seat": 2**70}), 8, "chain", "a value that no event can"),
    (edited(8, hash=GENESIS), 8, "chain", "hash does not follow"),
    (RECORD | {"events": RECORD["events"][1:]}, 1, "chain", "Version 2 stands in its place"),
    (rigged_data(15, seed="ab" * 32), 15, "seed", "not the one committed to"),
    (rigged_data(15, seed="xy"), 15, "seed", "not the one committed to"),
    (rigged_data(15, seed=None), 15, "seed", "not the one committed to"),
    (rigged(8, at="2020-01-01T00:00:00.000Z"), 8, "time", "dated before"),
    (rigged(8, at="2999-01-01T00:00:00Z"), 8, "time", "not a time in UTC"),
    (rigged(1, at="1969-12-31T23:59:59.999Z"), 1, "time", "not a time in UTC"),
    (rigged(8, at="soon"), 8, "time", "not a time in UTC"),
    (rigged(11, at="2999-01-01T00:00:00.000Z"), 11, "rules", "Its at should be"),
    (rigged_data(1, visibility="secret"), 1, "rules", "Its visibility cannot be"),
    (rigged_data(1, seconds_per_move=0), 1, "rules", "Its seconds_per_move cannot be"),
    (rigged_data(1, id="g" * 32), 1, "rules", "Its id cannot be"),
    (rigged_data(2, name=5), 2, "rules", "Its name cannot be"),
    (rigged_data(2, bot="steady", entropy="x"), 2, "rules", "adds no entropy"),
    (rigged_data(8, seat=False), 8, "rules", "Its seat cannot be"),
    (rigged(8, type="went_out"), 8, "rules", "No action has 'went_out'"),
    (rigged_data(8, card="7C"), 8, "rules", "own hand"),
    (rigged_data(8, note=1), 8, "rules", "a field data.note that does not belong"),
    (rigged_data(12, count=2), 12, "rules", "Its data.count should be 1 and is 2"),
    (without(12, "private"), 12, "rules", "lacks the field private"),
    (rigged_data(6, card="AS"), 6, "shuffle", 'Its data.card should be "6H" and is "AS"'),
    (forged(RECORD, list.pop), 16, "rules", "The log stops where game_ended is due"),
    (RECORD | {"events": RECORD["events"][:12]}, 13, "signature", "ends at 12, and version 16"),
    (RECORD | {"receipt": receipt_at(9)}, 10, "signature", "ends at 16, and version 9"),
    (RECORD | {"game": "0" * 32}, None, "signature", "own fields"),
    (RECORD | {"extra": 1}, None, "signature", "own fields"),
    (RECORD | {"receipt": receipt_at(LAST) | {"version": 15}}, 16, "signature", "not valid"),
    (RECORD | {"receipt": receipt_at(LAST, game="0" * 32)}, 16, "signature", "another history"),
    (RECORD | {"receipt": SIGNER.receipt(GAME, LAST, GENESIS)}, 16, "signature", "another history"),
]


@pytest.mark.parametrize(
    ("record", "version", "check", "words"), FAULTS, ids=[case[-1] for case in FAULTS]
)
def test_a_fault_in_a_record_is_named(record, version, check, words):
    found = fault(record)
    assert found[:2] == (version, check) and words in found[2]


@pytest.mark.parametrize(
    ("receipt", "version", "check", "words"),
    [
        (receipt_at(9) | {"version": 8}, None, "receipt", "not validly signed"),
        (receipt_at(9, game="0" * 32), None, "receipt", "another game"),
        (receipt_at(9, STRANGER), None, "key", f"{STRANGER.public_key}, not pinned"),
        (SIGNER.receipt(GAME, LAST + 1, GENESIS), 17, "receipt", "stops at 16"),
        (SIGNER.receipt(GAME, 9, GENESIS), 9, "receipt", "differs from the receipt's"),
    ],
)
def test_a_fault_in_any_receipt_is_named(receipt, version, check, words):
    found = fault(RECORD, keys=[SIGNER.public_key], receipts=[receipt_at(LAST), receipt])
    assert found[:2] == (version, check) and words in found[2]


def test_hidden_cards_have_no_place_in_an_unfinished_round():
    def stop_after_the_bout(events):
        del events[13:]

    assert fault(forged(RECORD, stop_after_the_bout))[:2] == (5, "rules")


def test_a_broken_rule_is_named_before_a_later_break_in_the_chain():
    both = rigged_data(9, card="7D")
    both["events"][-1]["hash"] = GENESIS
    assert fault(both)[:2] == (9, "rules")


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"game": GAME}, "no format field"),
        (b"[{}, {}]", "one record a line"),
        (RECORD | {"format": "durak-record/4"}, "newer than"),
        (RECORD | {"format": "durak-record/0"}, "not durak-record/1"),
        (RECORD | {"events": {}}, "no list of events"),
        (rigged_data(1, rules_revision=999), "Revision 999 of the rules is newer"),
    ],
)
def test_what_cannot_be_judged_gets_no_verdict(record, words):
    with pytest.raises(UnreadableRecord, match=words):
        verify(record)


def test_with_the_secret_an_unfinished_round_is_checked_in_full():
    game = played(moves=3)
    entries = chained(log_of(game), "2026-01-05T18:04:11.250Z", None)
    events = [entry.shown_to(None, revealed=True) for entry in entries]

    def fault_in(log):
        failure = check_log(iter(log), SeedChain(secret_of(game)))[1]
        return failure and (failure.version, failure.check)

    assert fault_in(events) is None
    assert fault_in(events[:5]) == (6, "rules")
    assert fault_in([*events[:5], events[5] | {"hash": GENESIS}]) == (6, "chain")
    events[4]["private"]["pile"].reverse()
    assert fault_in(events) == (5, "shuffle")

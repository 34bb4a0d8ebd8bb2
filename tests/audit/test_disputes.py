"""A receipt vouches for the history up to its version, and for nothing after it."""

from durak_api import verify
from durak_api.audit.format.record import record_of_game
from tests.support.js_verifier import js_reports
from tests.support.records import SIGNER, forged, played


def resigned_by(seat):
    game = played("basic", moves=0)
    game.play("resign", seat=seat)
    return game


def receipt_at(record, version):
    return SIGNER.receipt(record["game"], version, record["events"][version - 1]["hash"])


def rewritten_after(version, honest, other):
    """The signer's other history, which shares the first events with the honest one."""

    def change(events):
        events[version:] = other["events"][version:]

    return forged(honest, change)


HONEST = record_of_game(resigned_by(0), SIGNER)
REWRITTEN = rewritten_after(7, HONEST, record_of_game(resigned_by(1), SIGNER))
KEYS = [SIGNER.public_key]


def test_both_verifiers_say_that_what_follows_the_last_receipt_is_the_signers_word():
    assert [each["events"][7]["data"] for each in (HONEST, REWRITTEN)] == [{"seat": 0}, {"seat": 1}]
    receipts = [receipt_at(HONEST, 7), receipt_at(HONEST, 3)]
    report = verify(REWRITTEN, keys=KEYS, receipts=receipts)
    [second] = js_reports([REWRITTEN], keys=KEYS, receipts=receipts)
    [in_python] = [each.detail for each in report.not_proved if each.check == "receipt"]
    [in_javascript] = [each["text"] for each in second["notProved"] if each["check"] == "receipt"]
    for warning in (in_python, in_javascript):
        assert "version 7 of 10" in warning and "signer's word" in warning


def test_a_receipt_for_the_last_event_leaves_no_doubt_and_exposes_the_other_history():
    receipts = [HONEST["receipt"]]
    assert "receipt" not in {each.check for each in verify(HONEST, receipts=receipts).not_proved}
    assert verify(REWRITTEN, receipts=receipts).failure.check == "receipt"
    honest, rewritten = js_reports([HONEST, REWRITTEN], receipts=receipts)
    assert "receipt" not in {each["check"] for each in honest["notProved"]}
    assert rewritten["failure"]["check"] == "receipt"

"""Ed25519 points of small order, and later rules: both verifiers give one answer."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from durak.rules import CATALOGUE
from durak_api import UnreadableRecord, verify
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.cli import durak
from tests.support.js_verifier import js_reports
from tests.support.records import first, forged, record
from tests.support.signing import public_key, signed, signing_table

ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY = (1).to_bytes(32, "little")
RECORD = record(moves=3)


def with_identity_as_r(seat, view, words):
    """RFC 8032's signature for the seat's key, but with a nonce of zero."""
    lines = ("durak-move/1", view["id"], str(seat), str(view["version"]), view["hash"], words)
    message, key = "\n".join(lines).encode(), bytes.fromhex(public_key(seat))
    half = int.from_bytes(hashlib.sha512(bytes([seat + 101]) * 32).digest()[:32], "little")
    secret = half & (2**254 - 8) | 2**254
    challenge = int.from_bytes(hashlib.sha512(IDENTITY + key + message).digest(), "little")
    signature = IDENTITY + (challenge * secret % ORDER).to_bytes(32, "little")
    Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    return signature.hex()


@on_one_store
def test_a_signature_whose_r_has_small_order_is_refused_when_it_is_sent(api):
    table = signing_table(api, deals=KNOWN_DEAL)
    signature = with_identity_as_r(0, table.view(), "attack 6C")
    refusal = problem(table.post(0, "attack 6C", signature=signature), 409, "not_applicable")
    assert "small order" in refusal["detail"] and table.view()["version"] == 7


@on_one_store
@pytest.mark.parametrize("strict", [False, True], ids=["lenient WebCrypto", "strict WebCrypto"])
def test_one_that_a_release_stored_is_judged_by_the_equation_in_both(api, strict):
    table = signing_table(api, deals=KNOWN_DEAL)
    view = table.view()
    signed(table, 0, "attack 6C")
    genuine = with_identity_as_r(0, view, "attack 6C")
    unreduced = int.from_bytes(bytes.fromhex(genuine[64:]), "little") + ORDER
    verdicts = {
        genuine: True,
        with_identity_as_r(0, view, "attack 8C"): False,
        genuine[:64] + unreduced.to_bytes(32, "little").hex(): False,
        genuine[:62] + "80" + genuine[64:]: False,  # another spelling of the same point
    }
    records = [
        forged(
            table.read("/record"),
            lambda events: first(events, "action_signed")["data"].update(signature=signature),
        )
        for signature in verdicts
    ]
    assert [verify(each).valid for each in records] == list(verdicts.values())
    in_js = js_reports(records, strict_web_crypto=strict)
    assert [report["valid"] for report in in_js] == list(verdicts.values())


def test_a_weak_server_key_cannot_be_pinned(tmp_path):
    weak, keys = IDENTITY.hex(), tmp_path / "keys.json"
    with pytest.raises(UnreadableRecord, match="weak"):
        verify(RECORD, keys=[weak])
    keys.write_text(json.dumps({"keys": [{"key": weak}]}))
    for given in (weak, keys):
        result = durak("verify", "-", "--key", given, input=json.dumps(RECORD))
        assert result.exit_code == 2 and "weak Ed25519 key" in result.output
    assert "weak Ed25519 key" in js_reports([RECORD], keys=[weak])[0]["unreadable"]


def test_what_a_weak_server_key_signs_is_not_signed():
    anyones = RECORD["receipt"] | {"key": IDENTITY.hex(), "signature": IDENTITY.hex() + "0" * 64}
    signed_so = RECORD | {"receipt": anyones}
    assert verify(signed_so).failure.check == "signature"
    assert js_reports([signed_so])[0]["failure"]["check"] == "signature"
    assert verify(RECORD, receipts=[anyones]).failure.check == "receipt"
    assert js_reports([RECORD], receipts=[anyones])[0]["failure"]["check"] == "receipt"


def of_revision(revision):
    classic = record({"preset": "classic"}, moves=3)
    return forged(classic, lambda events: events[0]["data"].update(rules_revision=revision))


def test_both_say_upgrade_for_the_first_revision_that_they_do_not_know():
    newest = {"format": "durak-record/3"}
    known, later = (of_revision(CATALOGUE.newest_revision + step) | newest for step in (0, 1))
    assert verify(known).valid and js_reports([known])[0]["valid"]
    with pytest.raises(UnreadableRecord, match="upgrade") as raised:
        verify(later)
    assert js_reports([later]) == [{"unreadable": str(raised.value)}]


def test_a_revision_that_is_none_or_was_edited_in_is_invalid_in_both():
    edited = of_revision(2)
    edited["events"][0]["data"]["rules_revision"] = 99
    records = [edited, *map(of_revision, (0, -1, "2", None, True))]
    assert not any(verify(each).valid for each in records)
    assert [report["valid"] for report in js_reports(records)] == [False] * len(records)

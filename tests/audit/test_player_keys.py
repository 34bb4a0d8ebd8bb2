"""What a report says of who signed, pins, and the documented bytes of a signed move."""

import json
import random
import re

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from durak.model.actions import actions_text, parse_actions
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.signed_moves import BadPlayerKey, Seen, checked_public_key, move_message
from scripts.generate import ROOT
from tests.support.api import Api, deal_of
from tests.support.archives import verdict
from tests.support.cli import durak
from tests.support.js_verifier import js_reports, run_node
from tests.support.records import record as unsigned_record
from tests.support.signing import public_key, signed, signing_table

THREE = deal_of(["9C 9D 7D 6C 7C 8C", "JC JD 8D QC KC AC", "9S 6S 7S 8S 10S JS"], trump="AH")
ABOUT_SIGNING = {"signed_move", "player_key", "unsigned", "unused_key"}
_PAGE = (ROOT / "docs/audit.md").read_text(encoding="utf-8")
VECTORS = json.loads(re.findall(r"```json\n(.*?)```", _PAGE, re.DOTALL)[1])


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Seat 0 has signed, seat 1 has a key and has not acted, and seat 2 has no key."""
    folder = tmp_path_factory.mktemp("pins")
    with Api(str(folder / "durak.db"), folder, random_bytes=random.Random(1).randbytes) as api:
        table = signing_table(api, signers=[0, 1], rules={"players": 3}, deals=THREE)
        signed(table, 0, "attack 9C")
        return table.read("/record")


def seats_named(findings):
    """For each check about signing, the seats that its sentences name."""
    named = {}
    for check, text in findings:
        if check in ABOUT_SIGNING:
            lists = re.findall(r"[Ss]eats? (\d(?:, \d)*(?: and \d)?)", text)
            named.setdefault(check, []).extend(map(int, re.findall(r"\d", " ".join(lists))))
    return named


@pytest.mark.parametrize(
    ("pins", "pinned", "unpinned"),
    [({}, {}, [0, 1]), ({1: public_key(1).upper()}, {"player_key": [1]}, [0])],
)
def test_both_say_who_signed_who_did_not_and_whose_key_is_not_pinned(
    record, pins, pinned, unpinned
):
    report, [second] = verify(record, player_keys=pins), js_reports([record], player_keys=pins)
    in_python = [[(f.check, f.detail) for f in each] for each in (report.proved, report.not_proved)]
    in_js = [[(f["check"], f["text"]) for f in second[each]] for each in ("proved", "notProved")]
    for proved, not_proved in (in_python, in_js):
        assert seats_named(proved) == {"signed_move": [0], **pinned}
        assert seats_named(not_proved) == {
            "unsigned": [2],
            "unused_key": [1],
            "player_key": unpinned,
        }
        assert public_key(0) in dict(proved)["signed_move"]
        assert public_key(1) in dict(not_proved)["unused_key"]
        assert "operator could have swapped" in dict(not_proved)["player_key"]


@pytest.mark.parametrize(
    ("pin", "cause"),
    [
        (f"0={public_key(1)}", f"Seat 0 has key {public_key(0)}, and you pinned {public_key(1)}"),
        (f"2={public_key(2)}", "Seat 2 has no key"),
        (f"5={public_key(0)}", "Nobody sits in seat 5"),
        (public_key(2), "No seat has the pinned key"),
    ],
    ids=["another key", "no key", "no player", "no seat"],
)
def test_a_pin_that_the_record_does_not_meet_is_a_failure(record, pin, cause):
    met = ("--player-key", f"1={public_key(1)}", "--player-key", public_key(0))
    assert durak("verify", "-", *met, input=json.dumps(record)).exit_code == 0
    result = durak("verify", "-", *met[2:], "--player-key", pin, input=json.dumps(record))
    assert result.exit_code == 1 and f"check player_key: {cause}" in result.output


def test_a_pin_holds_for_every_record_of_an_archive(record):
    other = unsigned_record(moves=0)
    archive = f"{json.dumps(record)}\n{json.dumps(other)}\n"
    code, failures, _ = verdict("-", "--summary", "--player-key", public_key(0), input=archive)
    assert (code, failures) == (1, [(other["game"], "player_key")])
    code, _, summary = verdict("-", "--summary", input=archive)
    assert (code, summary["summary"]["games_not_proved"]["player_key"]) == (0, 1)


@pytest.mark.parametrize(
    ("pins", "cause"),
    [
        ([""], "not a player's key"),
        ([f"6={public_key(0)}"], "SEAT is from 0 to 5"),
        ([public_key(0)[1:]], "64 hexadecimal digits"),
        (["0" * 64], "weak"),
        ([f"0={public_key(0)}", f"0={public_key(1)}"], "pinned to two keys"),
    ],
)
def test_a_pin_that_makes_no_sense_gives_no_verdict(record, pins, cause):
    with pytest.raises(UnreadableRecord, match=cause):
        verify(record, player_keys=pins)
    result = durak("verify", "-", *(f"--player-key={pin}" for pin in pins), input="{}")
    assert result.exit_code == 2 and cause in result.output


def test_javascript_gives_no_verdict_on_such_a_pin_either(record):
    for pins in ({"6": public_key(0)}, {"0": "0" * 64}):
        assert "A pin is" in js_reports([record], player_keys=pins)[0]["unreadable"]


def test_python_reproduces_the_documented_signed_moves():
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(VECTORS["private_key"]))
    assert checked_public_key(key.public_key().public_bytes_raw().hex()) == VECTORS["public_key"]
    for move in VECTORS["moves"]:
        words = actions_text(parse_actions(move["action"].lower()))
        message = move_message(VECTORS["game"], VECTORS["seat"], Seen(**VECTORS["seen"]), words)
        assert (message.decode(), key.sign(message).hex()) == (move["message"], move["signature"])
    for weak in VECTORS["weak_keys"]:
        with pytest.raises(BadPlayerKey, match="weak"):
            checked_public_key(weak)


@pytest.mark.parametrize("spoil", [str.upper, lambda key: key[:-2], lambda key: key + "\n"])
def test_a_public_key_has_one_spelling(spoil):
    with pytest.raises(BadPlayerKey, match="64 lower-case hexadecimal digits"):
        checked_public_key(spoil(VECTORS["public_key"]))


def test_javascript_reproduces_the_documented_signed_moves():
    found = run_node(move_vectors=VECTORS)
    assert found == {"moves": VECTORS["moves"], "weak_keys": VECTORS["weak_keys"]}

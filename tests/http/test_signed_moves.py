"""Signatures are made here from the bytes that docs/audit.md gives, without the client."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from durak import imagine, make_bot
from durak.model.actions import parse_action
from durak_api import verify
from tests.support.api import KNOWN_DEAL, deal_of, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import try_join
from tests.support.signing import body_of, public_key, signature, signed, signing_table

pytestmark = on_one_store
_THREE = deal_of(["9C 9D 7D 6C 7C 8C", "JC JD 8D QC KC AC", "9S 6S 7S 8S 10S JS"], trump="AH")


def refused_by(reply):
    return problem(reply, 409, "rule_violation")["rule"]


def test_a_seat_that_gave_a_key_signs_and_its_signature_is_in_the_chain(api, db):
    table = signing_table(api, signers=[0], deals=KNOWN_DEAL)
    view = table.view(0)
    assert [each.get("public_key") for each in view["players"]] == [public_key(0), None]
    assert refused_by(table.post(0, "attack 6C")) == "signer-must-sign"
    assert refused_by(table.post(0, "resign")) == "signer-must-sign"
    proof = signature(0, view, "attack 6C")
    events = table.act(0, "attack 6c", signature=proof)["events"]
    assert [event["type"] for event in events] == ["action_signed", "attacked"]
    assert events[0]["data"] == {
        "seat": 0,
        "action": "attack 6C",
        "seen_version": 7,
        "signature": proof,
    }
    assert refused_by(table.post(1, "take", signature=proof)) == "signer-must-sign"
    table.act(1, "take")
    assert verify(table.read("/record")).valid and durak("audit", "--db", db).exit_code == 0


def test_a_signature_holds_for_one_game_seat_action_and_history(api):
    table, twin = (signing_table(api, deals=KNOWN_DEAL) for _ in range(2))
    view = table.view(0)
    for wrong in (
        signature(0, view, "attack 8C"),
        signature(0, twin.view(0), "attack 6C"),
        signature(0, view | {"hash": "0" * 64}, "attack 6C"),
        signature(1, view, "attack 6C"),
    ):
        assert refused_by(table.post(0, "attack 6C", signature=wrong)) == "signer-must-sign"
    resignation = body_of(1, view, "resign")
    signed(table, 0, "attack 6C")
    assert refused_by(table.post(1, resignation)) == "signature-must-be-current"
    problem(table.post(1, resignation | {"seen_version": 99}), 409, "stale_version")


def test_in_open_play_a_signature_outlasts_a_throw_in_but_not_its_use_or_its_bout(api):
    table = signing_table(api, rules={"preset": "classic", "players": 3}, deals=_THREE)
    signed(table, 0, "attack 9C 9D")
    defense = body_of(1, table.view(), "defend JD against 9D")
    late_throw = body_of(2, table.view(), "attack 9S")
    passing = body_of(0, table.view(), "end_attack")
    table.act(2, late_throw)
    table.act(1, defense)
    signed(table, 1, "take")
    table.act(0, passing)
    assert refused_by(table.post(0, passing)) == "signature-holds-in-bout"
    too_late = body_of(0, table.view(), "attack 7D")
    signed(table, 2, "end_attack")
    assert refused_by(table.post(0, too_late)) == "signature-holds-in-bout"
    assert verify(table.read("/record")).valid


def test_claims_are_signed_and_a_bot_plays_on_unsigned_for_a_leaver(api):
    rules = {"preset": "classic", "players": 3}
    table = signing_table(api, rules=rules, deals=_THREE, seconds_per_move=5)
    api.skip(6)
    assert refused_by(table.post(1, "claim_timeout")) == "signer-must-sign"
    version = signed(table, 1, "claim_timeout")["game"]["version"]
    assert table.events(after=version, wait=30)[0]["type"] == "attacked"
    assert verify(table.read("/record")).valid


@pytest.mark.slow
def test_bots_search_analysis_and_notation_read_past_the_signatures(api):
    table = signing_table(api, rules={"preset": "podkidnoy", "points_to_win": 1, "deck_size": 24})
    bot = make_bot("steady", seed=1)
    for _ in range(500):
        if (view := table.view())["last_result"]:
            break
        seat = view["round"]["turn"]
        view, events = table.view(seat), table.events(seat)
        assert imagine(view, events, seed=1).view(seat)["you"] == view["you"]
        signed(table, seat, str(parse_action(bot(view, events))))
    assert table.read("/analysis")["rounds"][0]["endgame_moves"]
    text = table.get("/record", format="notation").text
    checked = api.post("/v1/check", content=text, headers={"Content-Type": "text/plain"})
    assert checked.json()["verdict"] == "legal"


def test_keys_and_signatures_are_refused_where_the_table_takes_none(api):
    problem(try_join(api.create(), name="N", public_key=public_key(0)), 409, "not_applicable")
    problem(api.table().post(0, "resign", signature="0" * 128), 409, "not_applicable")


def points_of_small_order():
    """From the curve's equation: eight times any point is in the group of prime order."""
    p, order = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
    d = -121665 * pow(121666, -1, p) % p

    def add(a, b):
        cross = d * a[0] * b[0] * a[1] * b[1]
        x = (a[0] * b[1] + b[0] * a[1]) * pow(1 + cross, -1, p)
        return x % p, (a[1] * b[1] + a[0] * b[0]) * pow(1 - cross, -1, p) % p

    found = set()
    for y in range(2, 120):
        square = (y * y - 1) * pow(d * y * y + 1, -1, p) % p
        x = pow(square, (p + 3) // 8, p)
        if x * x % p == square:
            total = (0, 1)
            for bit in f"{order:b}":
                total = add(total, total)
                total = add(total, (x, y)) if bit == "1" else total
            found |= {total, (-total[0] % p, total[1])}
    return [(y | (x & 1) << 255).to_bytes(32, "little").hex() for x, y in found]


def test_a_key_for_which_anyone_could_sign_is_refused(api):
    table, weak = api.create(signatures=True), points_of_small_order()
    assert len(weak) == 8
    for key in (*weak, (2**255 - 18).to_bytes(32, "little").hex()):
        assert (
            "weak"
            in problem(try_join(table, name="N", public_key=key), 409, "not_applicable")["detail"]
        )
    fresh = Ed25519PrivateKey.generate().public_key().public_bytes_raw().hex()
    assert try_join(table, name="N", public_key=fresh).status_code == 201

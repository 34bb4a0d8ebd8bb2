"""A transfer that puts down several cards: all or none, and signed only from revision 3."""

import pytest

from durak.engine import referee
from durak.rules.questions import Signing
from durak_api import verify
from tests.compatibility.games import RELEASES
from tests.support.api import deal_of, on_one_store, problem
from tests.support.js_verifier import js_reports
from tests.support.signing import body_of, signed, signing_table

RULES = {"preset": "perevodnoy", "order": "open", "transfer_by_showing": True}
DEAL = deal_of(["9C 6H 7C 8C JC QC", "9D 9S 9H 10D JD QD"], trump="AH")
pytestmark = on_one_store


def table_of(reply):
    return [pair["attack"] for pair in reply["game"]["round"]["table"]]


def failures(record, *folder):
    return [report["failure"] for report in js_reports([record], *folder)]


@pytest.mark.parametrize(
    ("kind", "cards", "on_the_table"),
    [("transfer", ["9D", "9S"], ["9C", "9D", "9S"]), ("show", ["9H", "9S"], ["9C", "9S"])],
)
def test_the_cards_go_down_together_and_a_released_verifier_accepts_them(
    api, kind, cards, on_the_table
):
    table = api.table(rules=RULES, deals=DEAL)
    table.act(0, "attack 9C")
    reply = table.act(1, {"type": kind, "cards": cards})
    assert (table_of(reply), reply["game"]["round"]["defender"]) == (on_the_table, 0)
    table.act(0, "resign")
    record = table.read("/record")
    assert record["format"] == "durak-record/2" and verify(record).valid
    assert failures(record, RELEASES[1] / "verifier") == [None]


@pytest.mark.parametrize(
    ("changes", "cards", "rule"),
    [
        ({}, ["9D", "10D"], "attack-must-match-rank"),
        ({}, ["9D", "9D"], "card-must-be-held"),
        ({"max_attacks": 3}, ["9D", "9S", "9H"], "max-attacks"),
        ({"order": "in_turn"}, ["9D", "9S"], "wait-your-turn"),
    ],
)
def test_if_one_card_is_refused_none_goes_down(api, changes, cards, rule):
    table = api.table(rules=RULES | changes, deals=DEAL)
    version = table.act(0, "attack 9C")["game"]["version"]
    refusal = problem(table.post(1, {"type": "transfer", "cards": cards}), 409, "rule_violation")
    assert (refusal["rule"], table.view()["version"]) == (rule, version)


def test_at_revision_2_each_card_is_signed_by_itself_so_that_released_verifiers_accept_it(api):
    table = signing_table(api, rules=RULES, deals=DEAL)
    signed(table, 0, "attack 9C")
    refused = table.post(1, body_of(1, table.view(), "transfer 9D 9S"))
    assert problem(refused, 409, "rule_violation")["rule"] == "signed-transfer-has-one-card"
    signed(table, 1, "transfer 9D")
    signed(table, 1, "attack 9S")
    signed(table, 0, "resign")
    assert failures(table.read("/record"), RELEASES[1] / "verifier") == [None]


def test_both_verifiers_refuse_one_signature_for_them_all_at_revision_2(api, monkeypatch):
    table = signing_table(api, rules=RULES, deals=DEAL)
    signed(table, 0, "attack 9C")
    with monkeypatch.context() as lax_server:
        lax_server.setattr(
            referee, "Signing", lambda *seat, adds_to_transfer, **facts: Signing(*seat, **facts)
        )
        version = signed(table, 1, "transfer 9D 9S")["events"][0]["version"]
    record = table.read("/record")
    [second], first = failures(record), verify(record).failure
    assert (
        (first.version, first.check)
        == (second["version"], second["check"])
        == (version, "signed_move")
    )


def test_at_revision_3_one_signature_covers_them_all(api):
    table = signing_table(api, rules=RULES, deals=DEAL, revision=3)
    signed(table, 0, "attack 9C")
    assert table_of(signed(table, 1, "transfer 9D 9S")) == ["9C", "9D", "9S"]
    signed(table, 0, "resign")
    record = table.read("/record")
    assert verify(record).valid and failures(record) == [None]
    [released] = js_reports([record], RELEASES[1] / "verifier")
    assert "Use a newer release" in released["unreadable"]
    assert signing_table(api, rules={"preset": "classic"}, revision=3).view()["rules_revision"] == 2


def test_a_signed_move_that_another_card_overtook_is_not_judged(api):
    def mistakes(is_overtaken):
        position = {"hands": [["9D", "9S", "KS"], ["KH", "KD"]], "trump": "H"}
        table = signing_table(api, rules={"preset": "classic"}, position=position)
        seen = signed(table, 0, "attack 9S")["game"]
        signed(table, 0, "attack 9D")
        table.act(1, body_of(1, seen if is_overtaken else table.view(), "take"))
        signed(table, 0, "resign")
        [analysis] = table.read("/analysis")["rounds"]
        return [(m["seat"], m["version"], m["version_before"]) for m in analysis["mistakes"]]

    # Each move comes after its signature, and the game starts at version 4.
    assert mistakes(is_overtaken=False) == [(0, 8, 4), (1, 10, 8)]
    assert mistakes(is_overtaken=True) == [(0, 8, 4)]


def test_a_view_says_on_request_how_many_attacks_the_next_defender_could_face(api):
    hands = [["7C"], ["9D", "9S", "9H"], ["6C", "6D"]]
    position = {"hands": hands, "trump": "H", "table": [{"attack": "9C"}]}
    table = api.table(rules={"preset": "classic", "transfer": True}, position=position)
    assert "transfer_limit" not in table.view(revision=2)["round"]
    round = table.view(revision=3)["round"]
    assert (round["attack_limit"], round["transfer_limit"]) == (3, 2)
    assert table.post(1, {"type": "transfer", "cards": ["9D", "9S"]}).status_code == 409
    assert table.act(1, "transfer 9D")["game"]["round"]["attack_limit"] == 2

"""What an operator could forge in a pack's game, and who notices, with the pack and without."""

import pytest

from durak.rules.packs import LOADED
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.record import record_of_game
from tests.support.house_rules import MODULES, eventful_game
from tests.support.js_verifier import js_reports
from tests.support.records import SIGNER, first, forged, record


@pytest.fixture
def honest(example_packs):
    return record_of_game(eventful_game(list(MODULES)), SIGNER)


def swap_in(events):
    return first(events, "cards_moved")["data"]["cards"]


def keep_the_six(events):
    del swap_in(events)[0]


def take_from_the_other_hand(events):
    swap_in(events)[0]["source"]["seat"] ^= 1


def take_a_card_from_the_pile(events):
    swap_in(events)[1]["source"] = {"zone": "pile"}


def take_another_trump_card(events):
    given, taken = swap_in(events)
    taken["card"] = given["card"]


def stack_the_deal_after_a_void(events):
    redealt = next(e for e in events if e["data"].get("rounds_voided"))
    redealt["private"]["pile"].reverse()


def failed_check(report):
    return report["failure"] and report["failure"]["check"]


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (keep_the_six, "rules"),
        (take_from_the_other_hand, "rules"),
        (take_a_card_from_the_pile, "rules"),
        (take_another_trump_card, "rules"),
        (stack_the_deal_after_a_void, "shuffle"),
    ],
)
def test_a_forged_card_is_caught_by_both_verifiers_even_without_the_pack(honest, change, check):
    changed = forged(honest, change)
    reports = [verify(changed).to_json(), *js_reports([changed])]
    LOADED.clear()
    reports.append(verify(changed).to_json())
    assert list(map(failed_check, reports)) == [check] * 3
    assert len({report["failure"]["version"] for report in reports}) == 1


def test_forged_points_are_caught_with_the_pack(honest):
    changed = forged(honest, lambda events: first(events, "points_given")["data"].update(points=2))
    failure = verify(changed).failure
    assert (failure.version, failure.check) == (
        first(honest["events"], "points_given")["version"],
        "rules",
    )


def test_without_the_pack_an_honest_game_gets_no_verdict_on_its_moves(honest):
    LOADED.clear()
    with pytest.raises(UnreadableRecord, match="moves cannot be checked"):
        verify(honest)


def test_a_game_without_packs_can_have_no_house_move():
    def insert(events):
        lead = first(events, "attacked")
        odd = {"type": "house_moved", "data": {"seat": lead["data"]["seat"], "move": "odd"}}
        events.insert(events.index(lead), lead | odd)

    changed = forged(record(), insert)
    reports = [verify(changed).to_json(), *js_reports([changed])]
    assert list(map(failed_check, reports)) == ["rules", "rules"]

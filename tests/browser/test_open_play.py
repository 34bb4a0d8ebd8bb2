import re

import pytest
from playwright.sync_api import expect

from durak.rules import CATALOGUE
from durak_api import verify
from tests.browser.visitor import against_script
from tests.support.api import deal_of

CLASSIC = {"preset": "classic"}
PAIRS = deal_of(["9C 9D 9S 6H 7C 7D", "JC 7H QD 8C 8D 10S"], trump="AH")


def test_a_pair_is_led_by_touch_and_a_chosen_attack_is_beaten_by_keyboard(new_visitor, http):
    leader, defender = new_visitor(width=360, height=640, has_touch=True), new_visitor()
    table = http.create(rules=CLASSIC, deals=PAIRS, signatures=True)
    leader.join(table, "Leader")
    defender.join(table, "Defender")
    for card in ("7C", "9C", "9S", "9D", "9S"):
        leader.card(card).tap()
    assert leader.cards_in(leader.hand.locator("[aria-pressed]")) == ["9C", "9D"]
    leader.page.get_by_role("button", name=re.compile("^Lead")).tap()
    defender.sees_on_table("9C", "9D")

    defender.card("7H").focus()
    defender.key("Enter")
    expect(defender.page.get_by_role("dialog").get_by_role("button")).to_have_count(3)
    defender.page.keyboard.press("Tab")
    defender.key("Enter")
    leader.sees_on_table("9C", "9D", "7H")
    expect(leader.prompt).to_have_text("Defender is defending… You may throw in.")
    leader.card("7D").tap()
    defender.sees_on_table("9C", "9D", "7H", "7D")
    signed = [e["data"]["action"] for e in table.events() if e["type"] == "action_signed"]
    assert signed == ["attack 9C 9D", "defend 7H against 9D", "attack 7D"]

    defender.press("Take")
    leader.press("End attack")
    beaten = leader.page.get_by_role("region", name="Last bout").get_by_role("listitem")
    expect(beaten.nth(1)).to_have_accessible_name("9 of diamonds, beaten by 7 of hearts")


def test_the_page_passes_by_itself_only_if_asked_and_only_with_no_card_to_add(visitor, http):
    table = against_script(visitor, http, rules=CLASSIC, deals=PAIRS)
    visitor.page.get_by_label("Pass for me").check()
    visitor.card("6H").click()
    visitor.sees_on_table("6H")
    table.act(1, "defend 7H")
    expect(visitor.prompt).to_have_text("Your turn: add a card or end the attack")
    assert table.events(after=9, wait=1.5) == []
    visitor.card("7C").click()
    visitor.sees_on_table("6H", "7H", "7C")
    table.act(1, "defend 8C")
    visitor.card("7D").click()
    visitor.sees_on_table("6H", "7H", "7C", "8C", "7D")
    table.act(1, "defend 8D")
    assert table.events(after=13, wait=30)[0]["type"] == "attack_ended"


def test_a_card_that_only_transfers_looks_so_and_a_refused_transfer_cites_its_own_rule(
    visitor, http
):
    visitor.expect_failed_requests("409")
    deals = deal_of(["9C 6H 7C 7D 10C 9S", "JC 9D QD 8C 8D 10D"], trump="AH")
    table = against_script(visitor, http, seat=1, rules={"preset": "perevodnoy"}, deals=deals)
    table.act(0, "attack 9C")
    expect(visitor.card("9D")).to_have_accessible_name("9 of diamonds, transfers")
    looks = [
        visitor.card(card).locator(".card").evaluate("card => getComputedStyle(card).boxShadow")
        for card in ("9D", "JC")
    ]
    assert looks[0] != looks[1]
    visitor.card("JC").click()
    visitor.sees_on_table("9C", "JC")
    table.act(0, "attack 9S")
    visitor.sees_on_table("9C", "JC", "9S")
    with visitor.page.expect_response("**/actions*") as refused:
        visitor.card("9D").click()
    assert refused.value.request.post_data_json["type"] == "transfer"
    visitor.sees(CATALOGUE[refused.value.json()["rule"]].sentence)
    assert "transfer" in refused.value.json()["rule"]


def test_a_card_that_is_pressed_while_others_are_still_being_shown_gets_a_reason(new_visitor, http):
    visitor = new_visitor(pace="slow")
    visitor.page.clock.install(time=0)
    table = against_script(visitor, http, rules={"preset": "basic"}, deals=PAIRS)
    visitor.card("9C").click()
    visitor.sees_on_table("9C")
    visitor.stop_time()
    with visitor.page.expect_request(re.compile(r"events\?after=11&")):
        table.act(1, "take")
    visitor.card("7C").click()
    visitor.sees("Others were still moving, so that was not played.")
    assert table.view()["version"] == 11


def test_partners_are_marked_and_two_teams_have_two_scores(visitor, http):
    table = http.create(rules={"players": 4, "teams": True})
    visitor.join(table)
    for name in ("West", "Partner", "East"):
        table.join(name)
    partner = visitor.page.locator(".plate", has_text="your partner")
    expect(partner).to_contain_text("Partner")
    colours = visitor.page.locator(".plate").evaluate_all(
        "plates => plates.map((plate) => getComputedStyle(plate).backgroundColor)"
    )
    assert colours[0] == colours[2] != colours[1] == colours[3]
    table.act(1, "resign")
    expect(visitor.page.get_by_role("log")).to_contain_text(re.compile(r"Score: 0\s–\s0(?!\s–)"))


def test_against_bots_the_end_of_ones_own_time_is_explained(visitor, http):
    table = http.create(deals=PAIRS, seconds_per_move=1)
    visitor.join(table)
    table.join(bot="steady")
    expect(visitor.prompt).to_have_text("Time is up, but bots never claim it. Play on.")
    visitor.card("6H").click()
    expect(visitor.card("6H")).to_have_count(0)


def chosen(visitor):
    return visitor.cards_in(visitor.hand.locator("[aria-pressed]"))


def test_while_cards_are_chosen_no_press_on_a_card_plays_one_or_chooses_too_many(visitor, http):
    position = {"hands": [["9C", "9D", "9S", "KC"], ["JC", "JD"]], "trump": "H"}
    table = against_script(visitor, http, rules=CLASSIC, position=position)
    version = table.view()["version"]
    for card in ("9C", "9D", "9S"):
        visitor.card(card).click()
    visitor.sees("There is room for only 2 cards.")
    assert chosen(visitor) == ["9C", "9D"]
    visitor.card("KC").click()
    assert chosen(visitor) == ["KC"]
    visitor.press("Cancel")
    assert chosen(visitor) == [] and table.view()["version"] == version


@pytest.mark.parametrize(
    ("first", "way", "down"),
    [("9D", None, ["9D", "9S"]), ("9H", "Show it, and transfer", ["9S", "9D"])],
    ids=["transfer", "show"],
)
def test_a_signed_transfer_puts_down_as_many_cards_as_the_next_defender_can_face(
    visitor, http, first, way, down
):
    rules = CLASSIC | {"transfer": True, "transfer_by_showing": True}
    hands = [["7C", "7D", "8S"], ["9D", "9S", "9H", "JC"]]
    position = {"hands": hands, "trump": "H", "table": [{"attack": "9C"}]}
    table = against_script(
        visitor, http, seat=1, revision=3, rules=rules, position=position, signatures=True
    )
    visitor.card(first).click()
    if way:
        visitor.confirm(way)
    visitor.card("9S").click()
    visitor.card("JC").click()
    visitor.sees("Cancel to play another.")
    visitor.card("9D" if way else "9H").click()  # a shown card stays in the hand, so takes no room
    if not way:
        visitor.sees("There is room for only 2 cards.")
    visitor.page.get_by_role("button", name=re.compile("^(Transfer|Show) 9")).click()
    visitor.sees_on_table("9C", *down)
    assert table.view()["round"]["defender"] == 0 and verify(table.read("/record")).valid


def test_a_claim_says_when_it_only_passes(visitor, http):
    position = {"hands": [["7C", "9S"], ["8D", "JD"]], "trump": "H"}
    position["table"] = [{"attack": "9C", "defense": "JC"}]
    table = against_script(visitor, http, 1, rules=CLASSIC, position=position, seconds_per_move=1)
    expect(visitor.prompt).to_have_text("Script is late. Calling time only passes for them.")
    visitor.press("Call time: they pass")
    visitor.sees("Script is late, and passes")
    assert table.view()["status"] == "playing"


def test_a_throw_in_during_the_press_does_not_turn_a_transfer_into_another(visitor, http):
    hands = [["9S", "7C"], ["9D", "9H", "6C"], ["JC", "JD", "JS"]]
    position = {"hands": hands, "trump": "H", "table": [{"attack": "9C"}]}
    table = http.create(rules=CLASSIC | {"transfer": True}, position=position)
    table.join("Leader")
    visitor.join(table)
    table.join("Next")
    for card in ("9D", "9H"):
        visitor.card(card).click()
    visitor.page.get_by_role("button", name=re.compile("^Transfer 9")).hover()
    visitor.page.mouse.down()
    version = table.act(0, "attack 9S")["game"]["version"]
    visitor.sees("A card was thrown in, so fewer of yours fit.")
    visitor.settled()
    visitor.page.mouse.up()
    assert table.events(after=version, wait=0.5) == [] and chosen(visitor) == ["9D"]

    visitor.page.route("**/actions*", lambda route: None)
    visitor.page.get_by_role("button", name=re.compile("^Transfer 9")).click()
    expect(visitor.button("Cancel")).to_be_disabled()

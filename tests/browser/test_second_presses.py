"""Nothing moves under a finger, and a second press does not land on the next screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, deal_of


def places(visitor):
    return visitor.felt.locator("button:visible").evaluate_all(
        "all => all.map((one) => [one.ariaLabel ?? one.textContent, one.getBoundingClientRect().y])"
    )


def test_on_a_small_phone_a_refusal_moves_nothing(new_visitor, http):
    visitor = new_visitor(width=360, height=640, has_touch=True)
    visitor.expect_failed_requests("409")
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    for card in ("6C", "8C", "10C", "QC"):
        table.act(0, f"attack {card}")
        visitor.sees_on_table(card)
        visitor.press("Take")
        visitor.sees_on_table()
    version = table.act(0, "attack AC")["game"]["version"]
    visitor.sees_version(version)
    expect(visitor.hand.get_by_role("button")).to_have_count(10)
    visitor.settled()
    before, box = places(visitor), visitor.card("7D").bounding_box()
    for _ in range(2):
        visitor.page.touchscreen.tap(box["x"] + 8, box["y"] + 12)
        expect(visitor.page.get_by_role("alert").get_by_role("link")).to_be_visible()
        visitor.settled()
    assert places(visitor) == before and table.view()["version"] == version


def test_a_double_click_plays_one_card_however_fast_the_answer(visitor, http):
    table = http.create(deals=KNOWN_DEAL, rules={"defense": "any_card"})
    table.join(bot="steady")
    visitor.join(table)
    expect(visitor.prompt).to_contain_text("Your turn")
    visitor.settled()
    box, mouse = visitor.hand.locator(".playable").first.bounding_box(), visitor.page.mouse
    visitor.page.clock.install()
    visitor.stop_time()
    mouse.click(box["x"] + 10, box["y"] + 20)
    expect(visitor.hand.locator(".playable").first).to_be_visible()
    expect(visitor.page.get_by_role("log")).to_contain_text("Visitor defends")
    expect(visitor.prompt).to_contain_text("Your turn")
    version = table.view()["version"]
    mouse.click(box["x"] + 10, box["y"] + 20)
    visitor.page.keyboard.press("Enter")
    assert table.events(after=version, wait=0.5) == []


def test_enter_twice_in_the_join_form_plays_no_card(visitor, http):
    table = http.create(deals=KNOWN_DEAL)
    table.join("Script")
    visitor.open(f"/#/game/{table.id}")
    visitor.page.get_by_label("Your name").fill("Twice")
    visitor.page.clock.install()
    visitor.stop_time()
    visitor.page.keyboard.press("Enter")
    expect(visitor.card("7C")).to_be_focused()
    table.act(0, "attack 6C")
    expect(visitor.prompt).to_contain_text("Your turn")
    visitor.page.keyboard.press("Enter")
    assert table.events(after=8, wait=0.5) == []
    visitor.page.clock.run_for(500)
    visitor.page.keyboard.press("Enter")
    visitor.sees_on_table("6C", "7C")


def test_a_double_click_adds_one_bot(visitor, http):
    visitor.open("/")
    visitor.page.get_by_role("combobox", name="Players").select_option("4")
    visitor.press("Create table")
    expect(visitor.button("Add bot")).to_have_count(3)
    visitor.settled()
    visitor.page.clock.install()
    visitor.stop_time()
    visitor.button("Add bot").first.click(force=True)
    expect(visitor.button("Add bot")).to_have_count(2)
    visitor.page.clock.run_for(120)
    visitor.button("Add bot").first.click(force=True)
    visitor.page.clock.resume()
    later = http.get(f"/v1/games/{visitor.game_id}/events", params={"after": 3, "wait": 0.5})
    assert later.json()["events"] == []
    visitor.settled()
    assert len(http.get(f"/v1/games/{visitor.game_id}").json()["players"]) == 2


@pytest.mark.parametrize("control", ["claim", "take", "card"])
def test_a_press_lands_though_the_table_is_redrawn_before_the_release(visitor, http, control):
    deals = deal_of(["9C 9D 9S 6H 7C 7D", "JC 7H QD 8C 8D 10S"], trump="AH")
    clock = {"seconds_per_move": 1} if control == "claim" else {}
    table = against_script(visitor, http, 1, rules={"preset": "classic"}, deals=deals, **clock)
    if control != "claim":
        table.act(0, "attack 9C")
        visitor.sees_on_table("9C")
    target, recorded = {
        "claim": (visitor.button("Claim the win on time"), "timed_out"),
        "take": (visitor.button("Take"), "taken"),
        "card": (visitor.card("JC"), "defended"),
    }[control]
    target.hover(position={"x": 12, "y": 20})
    visitor.page.mouse.down()
    visitor.page.evaluate("document.querySelector('.plate').dataset.old = 'yes'")
    if control != "claim":
        table.act(0, "attack 9D")
    expect(visitor.page.locator("[data-old]")).to_have_count(0)  # so it has been redrawn
    version = table.view()["version"]
    visitor.page.mouse.up()
    assert table.events(after=version, wait=10)[0]["type"] == recorded

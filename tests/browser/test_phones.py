"""Small screens, upright and on their side, and in Russian, whose words are longest."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL

BOTH_WAYS = pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
TWENTY = [rank + suit for rank in ("6", "7", "8", "9", "10") for suit in "CDHS"]
HARD_TO_TAP = """slots => slots.filter((slot) => {
    const { left, right, top, bottom } = slot.querySelector(".corner").getBoundingClientRect();
    const points = [left + 1, right - 1].flatMap((x) => [top + 1, bottom - 1].map((y) => [x, y]));
    const isCovered = points.some((point) => !slot.contains(document.elementFromPoint(...point)));
    const isCutOff = slot.firstChild.getBoundingClientRect().right > innerWidth;
    return isCovered || isCutOff || slot.offsetWidth < 24;
}).map((slot) => slot.ariaLabel)"""
CUT_OFF_VALUES = """menus => menus.flatMap((menu) => [...menu.options].filter((option) => {
    option.selected = true;
    menu.dispatchEvent(new Event("change"));
    const { font, opacity } = getComputedStyle(menu), shown = menu.previousElementSibling;
    if (opacity === "0")
        return shown.textContent !== option.text || shown.offsetHeight > menu.offsetHeight
            || shown.offsetLeft + shown.scrollWidth > menu.offsetWidth;
    const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
    return ruler.measureText(option.text).width > menu.clientWidth - 40;
}).map((option) => option.text))"""


def hard_to_tap(visitor):
    visitor.settled()
    return visitor.page.locator("button.slot").evaluate_all(HARD_TO_TAP)


@BOTH_WAYS
def test_each_corner_of_a_crowded_hand_hits_its_own_card_however_one_arrives(
    new_visitor, http, width, height
):
    visitor = new_visitor(width=width, height=height, has_touch=True)
    position = {"hands": [TWENTY, ["KC", "KD", "KS"]], "trump": "H"}
    table = against_script(visitor, http, rules={"preset": "classic"}, position=position)
    page, focused = visitor.page, visitor.page.locator(".slot:focus-visible")
    assert hard_to_tap(visitor) == [] and visitor.overflow() == 0
    page.reload()
    for _ in TWENTY:
        expect(focused).to_have_count(1)
        assert hard_to_tap(visitor) == []
        page.keyboard.press("ArrowRight")
    ring = focused.locator(".card").evaluate("c => getComputedStyle(c, '::before').borderWidth")
    assert ring == "4px"
    page.locator(".language select").select_option("ru")
    visitor.sees("Ваш ход")
    assert hard_to_tap(visitor) == []
    for card in ("9H", "9C"):  # chosen cards stand higher, in whichever row
        corner = page.locator(f".slot [data-card='{card}'] .corner").first.bounding_box()
        page.touchscreen.tap(corner["x"] + 8, corner["y"] + 8)
    assert hard_to_tap(visitor) == []
    page.locator(".band .primary").tap()
    assert [e["data"]["card"] for e in table.events(after=4, wait=10)] == ["9H", "9C"]


@BOTH_WAYS
@pytest.mark.parametrize("players", [2, 6])
def test_the_hand_and_take_are_on_the_screen(new_visitor, http, width, height, players):
    visitor = new_visitor(width=width, height=height, locale="ru-RU")
    others = [[card] for card in ("AC", "AD", "AS", "AH", "KH")][: players - 1]
    beaten = [{"attack": f"J{suit}", "defense": f"Q{suit}"} for suit in "CDS"]
    position = {"hands": [TWENTY, *others], "trump": "H", "attacker": players - 1}
    position["table"] = [*beaten, {"attack": "JH"}]
    table = http.create(rules={"preset": "classic"}, position=position, seconds_per_move=600)
    visitor.open(f"/#/game/{table.id}")
    visitor.press("Сесть за стол")
    visitor.sees("Гость")
    for seat in range(1, players):
        table.join(f"Игрок под номером {seat}")
    expect(visitor.button("Беру")).to_be_in_viewport(ratio=1)
    assert hard_to_tap(visitor) == [] and visitor.overflow() == 0
    assert visitor.page.evaluate("scrollY") == 0


@BOTH_WAYS
def test_no_closed_menu_cuts_a_value_off_in_russian(new_visitor, width, height):
    visitor = new_visitor(width=width, height=height, locale="ru-RU")
    visitor.open("/")
    visitor.page.get_by_text("Правила стола").click()
    menus = visitor.page.locator("main select:visible")
    assert menus.count() > 15 and menus.evaluate_all(CUT_OFF_VALUES) == []


def test_a_change_of_language_keeps_the_form(visitor):
    visitor.open("/")
    page, form = visitor.page, visitor.page.locator(".table-form")
    form.locator("[value=perevodnoy]").check()
    page.get_by_text("House rules").click()
    chosen = {"players": "4", "teams": "true", "transfer": "false", "clock": "60"}
    for name, value in chosen.items():
        form.locator(f"[name={name}]").select_option(value)
    form.locator("[name=max_attacks]").fill("3")
    page.get_by_label("List it in the lobby").check()
    page.locator(".language select").select_option("ru")
    visitor.sees("Свой стол")
    for name, value in (chosen | {"max_attacks": "3"}).items():
        expect(form.locator(f"[name={name}]")).to_have_value(value)
        expect(form.locator(f"[name={name}]")).to_be_visible()
    for box in ("[value=perevodnoy]", "[name=listed]"):
        expect(form.locator(box)).to_be_checked()


@BOTH_WAYS
def test_a_refusal_covers_no_control_and_goes_by_itself(new_visitor, http, width, height):
    visitor = new_visitor(width=width, height=height)
    visitor.expect_failed_requests("409")
    visitor.page.clock.install()
    against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    visitor.settled()
    visitor.card("7D").click()
    alert = visitor.page.get_by_role("alert")
    expect(alert.get_by_role("link")).to_be_visible()
    box, above, below = (
        each.bounding_box() for each in (alert, visitor.page.get_by_role("banner"), visitor.hand)
    )
    assert above["y"] + above["height"] <= box["y"] <= below["y"] - box["height"]
    expect(alert).to_be_in_viewport(ratio=1)
    visitor.page.clock.run_for(10_000)
    expect(alert).to_be_empty()


@BOTH_WAYS
def test_a_lead_of_four_cards_and_its_prompt_fit_beside_a_clock(new_visitor, http, width, height):
    visitor = new_visitor(width=width, height=height)
    tens = ["10C", "10D", "10H", "10S"]
    position = {"hands": [tens, ["JC", "JD", "JH", "JS"]], "trump": "H"}
    against_script(
        visitor, http, rules={"preset": "classic"}, position=position, seconds_per_move=900
    )
    visitor.page.locator(".language select").select_option("ru")
    visitor.sees("Ваш ход")
    is_whole = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight + 1"
    for card in tens:
        visitor.page.locator(f".slot:has([data-card='{card}'])").click()
        assert visitor.prompt.evaluate(is_whole) and visitor.page.locator(".buttons").evaluate(
            is_whole
        )

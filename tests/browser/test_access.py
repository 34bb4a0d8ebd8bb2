from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL


def tab_to(visitor, control):
    expect(control).to_be_visible()
    for _ in range(12):
        if control.evaluate("control => control === document.activeElement"):
            return
        visitor.page.keyboard.press("Tab")
    raise AssertionError("Tab does not reach it")


def test_a_game_is_joined_and_played_by_keyboard_alone(visitor, http):
    table, keys = http.create(deals=KNOWN_DEAL), visitor.page.keyboard
    table.join("Script")
    visitor.open(f"/#/game/{table.id}")
    tab_to(visitor, visitor.page.get_by_label("Your name"))
    keys.type("Keys\n")
    expect(visitor.card("7C")).to_be_focused()

    table.act(0, "attack 8C")
    expect(visitor.card("9C")).to_be_focused()
    keys.press("ArrowRight")
    visitor.key("Enter")
    visitor.sees_on_table("8C", "JC")
    table.act(0, "end_attack")
    expect(visitor.prompt).to_have_text("Your turn: attack Script")
    visitor.key("Space")
    visitor.sees_on_table("7C")
    table.act(0, "defend 10C")

    expect(visitor.button("End attack")).to_be_visible()
    keys.press("Shift+Tab")
    visitor.key("Enter")
    expect(visitor.prompt).to_have_text("Script is attacking…")
    expect(visitor.hand.locator(":focus")).to_have_count(1)


def test_cards_are_named_for_screen_readers_and_suits_differ_in_shape(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    table.act(0, "attack 10C")
    expect(visitor.bout.get_by_role("listitem")).to_have_accessible_name("10 of clubs, not beaten")
    expect(visitor.card("JC")).to_have_accessible_name("jack of clubs, playable")
    expect(visitor.card("7D")).to_have_accessible_name("7 of diamonds")
    pile = "Pile: 24 cards. The trump card is the 6 of hearts."
    expect(visitor.page.get_by_role("img", name=pile)).to_be_visible()

    shapes = {
        visitor.felt.locator(f".card[data-card='{card}'] use").first.evaluate(
            "use => document.querySelector(use.getAttribute('href')).innerHTML"
        )
        for card in ("7C", "7D", "6H")
    }
    assert len(shapes) == 3


def test_every_screen_fits_a_phone_even_with_six_long_names(new_visitor, http):
    visitor = new_visitor(width=360)
    table = http.create(rules={"players": 6}, visibility="public")
    for letter in "ABCDE":
        table.join(letter + "W" * 63)
    for path, landmark in [("/", "AWWW"), (f"/#/game/{table.id}", "1 more player")]:
        visitor.open(path)
        visitor.sees(landmark)
        assert visitor.overflow() == 0, path
    table.join("W" * 64)
    table.play(12)
    table.act(0, "resign")
    landmarks = {
        f"/#/watch/{table.id}": "resigns",
        f"/#/replay/{table.id}?v=20": "Bout 1",
        f"/#/verify/{table.id}": "checks out",
        "/rules": "Defending",
        "/problems": "Malformed JSON",
    }
    for path, landmark in landmarks.items():
        visitor.open(path)
        visitor.sees(landmark)
        assert visitor.overflow() == 0, path

"""From a game to its mistakes, and playing on from them."""

from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, Table
from tests.support.bounded import as_long_as


def played_on(visitor, http):
    visitor.press("Play on from here")
    expect(visitor.hand).to_be_visible()
    return Table(http, http.get(f"/v1/games/{visitor.game_id}").json())


def test_one_click_leads_to_a_mistake_and_to_the_position_before_it(visitor, http):
    visitor.open("/")
    visitor.press("Play now")
    expect(visitor.hand).to_be_visible()
    table = Table(http, {"id": visitor.game_id, "rules": {"players": 2}})

    def play_a_round():
        assert list(as_long_as(visitor.make_a_move, most=1000))
        mistakes = table.read("/analysis", limit=10)["rounds"][-1]["mistakes"]
        if not mistakes:
            visitor.press("Next round")
            expect(visitor.button("Next round")).to_have_count(0)
        return mistakes

    mistakes = next(filter(None, (play_a_round() for _ in range(5))))
    mistake = next((each for each in mistakes if each["seat"] == 0), mistakes[0])
    before = table.view(version=mistake["version_before"], reveal=True)
    visitor.follow("See mistakes")
    visitor.sees_version(mistake["version"])
    expect(visitor.felt).to_contain_text(f"turned a {mistake['before']} into a")

    again = played_on(visitor, http)
    assert again.events()[0]["data"]["position"]["hands"] == before["revealed"]["hands"]
    assert again.view()["players"][mistake["seat"]]["bot"] is None


def test_playing_on_keeps_the_readers_own_hand_unless_they_follow_another(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    table.act(0, "resign")
    visitor.open(f"/#/replay/{table.id}?v=7&seat=0")
    visitor.sees("You get the cards of Script.")
    visitor.page.get_by_label("Show").select_option("")
    visitor.sees("You get the cards of Visitor.")
    played_on(visitor, http)
    assert set(visitor.cards_in(visitor.hand)) == {"7C", "9C", "JC", "KC", "7D", "8D"}


def test_an_opponents_mistake_is_played_again_in_the_seat_that_made_it(visitor, http):
    position = {"hands": [["8C"], ["7C", "9D"]], "trump": "H", "attacker": 1}
    table = against_script(visitor, http, position=position)
    table.act(1, "attack 7C")
    visitor.card("8C").click()
    visitor.follow("See mistakes")
    visitor.sees("You get the cards of Script, from before this move.")
    played_on(visitor, http)
    expect(visitor.prompt).to_contain_text("Your turn: attack")
    assert visitor.cards_in(visitor.hand) == ["7C", "9D"]


def test_wherever_playing_on_is_impossible_the_page_says_why(visitor, http):
    table = http.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C")
    table.act(1, "take")

    def reason_at(version):
        visitor.open(f"/#/replay/{table.id}?v={version}")
        visitor.sees_version(version)
        expect(visitor.button("Play on from here")).to_be_disabled()
        return visitor.page.locator("#play-on-note").inner_text()

    assert reason_at(8) == "You can play on once this round has ended."
    last = table.act(0, "resign")["game"]["version"]
    assert reason_at(9) == "Step to a moment when someone is to move."
    assert reason_at(2) == reason_at(last) == "Step to a moment within a round to play on."

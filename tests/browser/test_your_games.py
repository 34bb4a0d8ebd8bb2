import re

from playwright.sync_api import expect

from tests.browser.visitor import against_script, mine
from tests.support.api import KNOWN_DEAL, Http


def test_a_game_in_play_has_its_time_left_and_each_score_beside_its_owners(visitor, http):
    position = {"hands": [["6C"], ["7C"], ["8C"], ["9C"]], "trump": "H", "scores": [3, 1, 3, 1]}
    table = http.create(rules={"teams": True}, position=position, seconds_per_move=300)
    visitor.join(table, "Anna")
    for name in ("Bob", "Carl", "Dora"):
        table.join(name)
    visitor.open("/")
    expect(mine(visitor)).to_contain_text("Anna and Carl: 3 · Bob and Dora: 1")
    timer = mine(visitor).get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"^(5:00|4:\d\d) left"))
    expect(timer).not_to_have_text(timer.inner_text())


def test_each_game_says_how_it_ended_and_the_record_counts_rounds_as_the_durak(
    new_visitor, sandbox
):
    visitor = new_visitor(sandbox.url)
    with Http(sandbox.url) as http:
        for on_timeout in ("lose", "autoplay"):
            clock = {"seconds_per_move": 30, "on_timeout": on_timeout}
            against_script(visitor, http, deals=KNOWN_DEAL, **clock)
            sandbox.advance(1000)
        position = {"hands": [["6C"], ["7D"]], "trump": "H"}
        against_script(visitor, http, seat=1, position=position).act(0, "attack 6C")
    visitor.open("/")
    expect(mine(visitor)).to_contain_text(
        [
            re.compile(r"You lost.*Won by Script\.Basic"),
            "Everyone was away, so the game is abandoned.",
            re.compile(r"You lost.*Won by Script\. Visitor loses on time\."),
        ]
    )
    visitor.sees("Rounds as the durak: 1 of 3.")


def test_a_game_that_goes_on_without_the_player_says_that_they_have_left(visitor, http):
    table = http.create(rules={"players": 3, "leaving": "ends_with_last_person"})
    visitor.join(table)
    table.join("Bob"), table.join("Carl")
    visitor.press("Resign")
    visitor.confirm("Resign")
    visitor.sees("You have left.")
    visitor.open("/")
    expect(mine(visitor)).to_contain_text(re.compile("^You have left.*Open$"))


def test_the_focus_stays_with_its_game_when_the_rows_change_places(visitor, http):
    older, newer = (against_script(visitor, http, seat=1, deals=KNOWN_DEAL) for _ in range(2))
    older.act(0, "resign")
    visitor.open("/")
    visitor.button("Forget").focus()
    newer.act(0, "resign")
    expect(visitor.button("Forget")).to_have_count(2)
    expect(mine(visitor).last.get_by_role("button", name="Forget")).to_be_focused()

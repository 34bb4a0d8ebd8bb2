import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import against_script, mine


def test_a_puzzle_is_played_from_its_table_and_replayed(visitor, http):
    position = {"hands": [["7C"], ["8C", "9D"]], "trump": "H", "attacker": 1}
    table = against_script(visitor, http, position={**position, "table": [{"attack": "6C"}]})
    visitor.sees_on_table("6C")
    visitor.sees("From a position: Script attacks Visitor")
    visitor.card("7C").click()
    visitor.sees("Script is the durak")
    visitor.open(f"/#/replay/{table.id}")
    expect(visitor.button("Bout 1")).to_be_visible()


def test_a_round_in_which_both_hands_run_out_is_told_as_drawn(visitor, http):
    position = {"hands": [["6C"], ["7C"]], "trump": "H", "attacker": 0}
    table = against_script(visitor, http, rules={"preset": "classic"}, position=position)
    visitor.card("6C").click()
    visitor.sees_on_table("6C")
    table.act(1, "defend 7C")
    expect(visitor.prompt).to_contain_text("The game is drawn.Round 1 is drawn")
    visitor.sees("one round from a position")
    for false in ("You win", "win the game", "winner", "first to"):
        expect(visitor.page.get_by_role("main")).not_to_contain_text(false)
    visitor.open("/")
    expect(mine(visitor)).to_contain_text(re.compile("^Drawn.*The game is drawn"))
    expect(mine(visitor)).not_to_contain_text("first to")


@pytest.mark.parametrize(
    ("defense", "headline"), [("7C", "The game is drawn."), ("7D", "You are not the durak.")]
)
def test_a_seat_that_was_out_already_is_not_what_a_puzzles_result_is_about(
    visitor, http, defense, headline
):
    position = {"hands": [["6C"], [defense], []], "trump": "H"}
    table = http.create(rules={"preset": "classic"}, position=position)
    visitor.join(table)
    table.join("Script"), table.join("Out")
    visitor.card("6C").click()
    visitor.sees_on_table("6C")
    table.act(1, table.view(1)["you"]["legal_actions"][0])
    expect(visitor.page.locator(".headline")).to_have_text(headline)
    is_drawn = defense == "7C"
    expect(visitor.page.locator(".role.winner")).to_have_count(0 if is_drawn else 1)
    ending = visitor.page.locator("[data-type=game_ended]")
    expect(ending).to_contain_text(headline if is_drawn else "Out wins the game.")

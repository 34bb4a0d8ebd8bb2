"""Tables that look after themselves when people are late, or leave."""

import re

import pytest
from playwright.sync_api import expect

from durak_api import verify
from tests.browser.visitor import invitation, mine, set_up
from tests.support.api import Http


def test_an_absent_friend_is_marked_as_away_and_comes_back_with_one_press(new_visitor, sandbox):
    people = new_visitor(sandbox.url), new_visitor(sandbox.url, width=360, height=640)
    with Http(sandbox.url) as http:
        table = set_up(people[0], http, players=2, clock=30)
        people[1].page.goto(invitation(people[0], 1))
        people[1].take_seat("Friend")
        seat = table.view()["round"]["turn"]
        late, other = people[seat], people[1 - seat]
        sandbox.advance(31)
        expect(late.prompt).to_have_text("You are away, so a bot plays your cards.")
        expect(other.page.locator(f".seat[data-seat='{seat}']")).to_contain_text("away")
        late.open("/")
        expect(mine(late)).to_contain_text("You are away")
        late.follow("Resume")

        sandbox.advance(31)
        expect(late.prompt).to_contain_text("The game is abandoned when the clock runs out.")
        expect(late.page.get_by_role("timer")).to_have_text(re.compile("[45]:"))
        late.press("I’m back")
        other.sees("comes back")
        expect(late.button("I’m back")).to_have_count(0)
        assert [player["away"] for player in table.view()["players"]] == [seat == 1, seat == 0]
        assert verify(table.read("/record")).valid


@pytest.mark.parametrize("clock", ["", 300], ids=["no clock", "a clock"])
@pytest.mark.parametrize("others", ["", "steady"], ids=["bots added", "bots chosen"])
def test_the_game_ends_where_the_last_person_resigns(visitor, http, clock, others):
    table = set_up(visitor, http, players=3, clock=clock, others=others)
    for _ in range(0 if others else 2):
        visitor.button("Add bot").first.click()
    expect(visitor.prompt).to_contain_text("Your turn")
    visitor.press("Resign")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("That ends the whole game.")
    visitor.confirm("Resign")
    expect(visitor.prompt).to_contain_text("Host resigns. Only bots are left, so it ends here.")
    types = [event["type"] for event in table.events()]
    assert types[-3:] == ["resigned", "round_ended", "game_ended"]
    visitor.follow("Verify")
    visitor.sees("This record checks out")

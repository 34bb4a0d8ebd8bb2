"""Tables that start with whoever has come."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import invitation, set_up
from tests.support.hosting import hosted, invite, start


@pytest.mark.parametrize("is_open", [True, False], ids=["open tab", "closed tab"])
def test_a_guest_follows_their_seat_to_its_new_number(visitor, http, is_open):
    visitor.expect_failed_requests("403")
    table = hosted(http, players=4, min_players=2, signatures=True)
    invite(table, 0, name="Host")
    visitor.open(f"/#/game/{table.id}/invitation/{table.invitations[3]}")
    visitor.take_seat("Guest")
    if not is_open:
        visitor.open("/")
    assert start(table).status_code == 200
    if not is_open:
        visitor.open(f"/#/game/{table.id}?seat=3")

    expect(visitor.hand.locator("[data-card]")).to_have_count(6)
    shown = visitor.cards_in(visitor.hand)
    if table.view()["round"]["turn"] == 0:
        table.act(0, table.view(0)["you"]["legal_actions"][0])
        visitor.sees_version(table.view()["version"])
    visitor.settled()
    assert visitor.make_a_move()
    table.act(0, {"type": "resign"})
    visitor.sees("You win the game!")

    events = table.events()
    [deal] = [event["private"]["hands"] for event in events if event["type"] == "cards_dealt"]
    assert sorted(shown) == sorted(deal[1]["cards"])
    assert [event["data"]["seat"] for event in events if event["type"] == "action_signed"] == [1]
    visitor.follow("Replay")
    expect(visitor.felt).to_contain_text("Guest")
    visitor.open(f"/#/verify/{table.id}")
    visitor.sees("This record checks out")


def test_the_host_starts_with_whoever_came_and_each_tab_keeps_its_player(new_visitor, http):
    host, guests = new_visitor(), new_visitor()
    guests.expect_failed_requests("403")
    table = set_up(host, http, players=5)
    expect(host.button("Start with whoever is here")).to_be_disabled()
    guests.page.goto(invitation(host, 2))
    guests.take_seat("Second")
    first_tab = guests.page
    guests.new_tab()
    guests.page.goto(invitation(host, 3))
    guests.page.get_by_text("Play another seat from this tab").click()
    guests.take_seat("Third")
    expect(guests.page.get_by_role("list", name="Seats")).to_contain_text("Thirdyou")
    host.press("Start with whoever is here")
    for page, name in ((host.page, "Host"), (first_tab, "Second"), (guests.page, "Third")):
        expect(page.locator(".near .name")).to_have_text(name)
    assert table.view()["rules"]["players"] == 3


def test_on_a_phone_the_refusal_of_five_in_teams_is_on_the_screen(new_visitor, http):
    host = new_visitor(width=360, height=640)
    host.expect_failed_requests("409")
    set_up(host, http, players=6, teams="true")
    for free in range(5, 1, -1):
        expect(host.button("Add bot")).to_have_count(free)
        host.button("Add bot").first.click()
    expect(host.button("Add bot")).to_have_count(1)
    host.sees("every second player is then a partner")
    host.press("Start with whoever is here")
    expect(host.page.get_by_role("alert").get_by_role("link")).to_be_in_viewport()

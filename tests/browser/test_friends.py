"""Hosted tables, Your games and the lobby."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import against_script, invitation, mine, set_up
from tests.support.api import KNOWN_DEAL, Http
from tests.support.hosting import try_join


def test_a_host_invites_a_guest_who_leaves_returns_and_is_removed(new_visitor, http):
    host, guest = new_visitor(), new_visitor()
    guest.expect_failed_requests("40[13]")
    table = set_up(host, http, name="Ho\tst")
    assert table.view()["players"][0]["name"] == "Ho st"
    host.sees("At most five attacks until the first discard")
    guest.page.goto(host.page.get_by_label("Link that only watches").input_value())
    guest.sees("Waiting for 2 more players")
    expect(guest.button("Take a seat")).to_have_count(0)

    link = invitation(host, 2)
    for leaves in (True, False):
        guest.page.goto(f"{link}).")
        guest.take_seat("Guest")
        assert "invitation" not in guest.page.url
        if leaves:
            guest.press("Leave")
            expect(mine(guest)).to_have_text(["None yet."])
    host.press("Remove")
    host.confirm("Remove")
    guest.sees("You no longer have that seat.")
    expect(host.page.get_by_label("Invitation to seat 2")).not_to_have_value(link)
    assert try_join(table, name="G", invitation=link.rpartition("/")[2]).status_code == 403
    guest.page.goto(invitation(host, 2))
    guest.take_seat("Guest")
    host.press("Add bot")
    expect(guest.hand).to_be_visible()


@pytest.mark.parametrize("is_hosted", [True, False])
@pytest.mark.parametrize("has_noticed", [True, False])
def test_cancelling_just_after_a_friend_sits_down_is_no_loss(visitor, http, is_hosted, has_noticed):
    visitor.expect_failed_requests("409")
    if is_hosted:
        table = set_up(visitor, http, players=2)
        secret = {"invitation": invitation(visitor, 1).rpartition("/")[2]}
    else:
        table, secret = http.create(), {}
        visitor.join(table)
    visitor.press("Cancel game")
    if has_noticed:
        try_join(table, name="Friend", **secret)
        expect(visitor.felt).to_be_attached()
    else:

        def friend_first(route):
            if route.request.method != "GET":
                try_join(table, name="Friend", **secret)
            route.continue_()

        visitor.page.route("**/v1/games/**", friend_first)
    visitor.confirm("Cancel the game")
    visitor.sees("Someone sat down first")
    assert table.view()["status"] == "playing"


def test_whoever_misses_the_last_seat_is_told(visitor, http):
    table = http.create()
    table.join("First")
    visitor.open(f"/#/game/{table.id}")
    expect(visitor.button("Take a seat")).to_be_visible()
    table.join("Quicker")
    visitor.sees("Every seat is taken, so you are watching.")


def test_your_games_are_true_and_only_an_ended_one_can_be_forgotten(new_visitor, http):
    visitor = new_visitor(width=360, height=640)
    started, ended = http.create(deals=KNOWN_DEAL), http.create()
    for table in (started, ended):
        visitor.join(table)
    visitor.open("/")
    expect(mine(visitor)).to_contain_text(["1 free seat"] * 2)
    expect(visitor.button("Forget")).to_have_count(0)
    for table in (started, ended):
        table.join("Script")
    ended.act(1, "resign")
    expect(mine(visitor)).to_contain_text(["Your turn", "You won"])
    expect(mine(visitor).last).to_contain_text("Won by Visitor")
    form = visitor.page.locator(".table-form")
    assert mine(visitor).last.bounding_box()["y"] < form.bounding_box()["y"]
    visitor.press("Forget")
    visitor.confirm("Forget it")
    expect(mine(visitor)).to_have_count(1)


def test_a_code_moves_signing_seats_and_those_of_the_first_release_to_another_device(
    new_visitor, http
):
    phone, laptop = new_visitor(permissions=["clipboard-read", "clipboard-write"]), new_visitor()
    old = http.table(deals=KNOWN_DEAL)
    held = {"seat": 0, "token": old.tokens[0], "entropy": "entropy 0", "commitment": "0" * 64}
    phone.open("/")
    for name, value in (("games", [old.id]), (f"seats.{old.id}", [held])):
        phone.page.evaluate("([k, v]) => localStorage[k] = v", [f"durak.{name}", json.dumps(value)])
    signing = against_script(phone, http, deals=KNOWN_DEAL, signatures=True)
    phone.open("/")
    expect(mine(phone)).to_contain_text(["Your turn"] * 2)
    phone.page.get_by_text("Move to another device").click()
    phone.press("Copy my code")
    expect(phone.button("Copied")).to_be_visible()
    code = phone.page.evaluate("navigator.clipboard.readText()")

    laptop.open("/")
    laptop.page.get_by_text("Move to another device").click()
    for given in (code[:-20], f" {code[:50]} {code[50:]}"):
        laptop.page.get_by_label("A code from another device").fill(given)
        laptop.press("Add its games")
        if given == code[:-20]:
            laptop.sees("That code is not whole")
    expect(mine(laptop)).to_have_count(2)
    for table in (old, signing):
        laptop.open(f"/#/game/{table.id}")
        laptop.sees_version(7)
        laptop.card("6C").click()
        laptop.sees_on_table("6C")
    assert signing.events(after=7)[0]["type"] == "action_signed"


def test_the_lobby_names_winners_and_refreshes_after_show_more_and_an_error(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db)
    visitor = new_visitor(server.url)
    visitor.expect_failed_requests("422")
    with Http(server.url) as http:
        for _ in range(9):
            http.table(visibility="public").act(0, "resign")
        visitor.page.clock.install()
        visitor.open("/")
        visitor.press("Finished")
        visitor.press("Show more")
        rows = visitor.page.get_by_role("region", name="Lobby").get_by_role("listitem")
        expect(rows).to_contain_text(["Won by Player 1"] * 9)
        refusal = {"status": 422, "content_type": "application/problem+json"}
        refusal["json"] = {"code": "invalid_field", "detail": "Not just now."}
        visitor.page.route(re.compile("/games.status"), lambda r: r.fulfill(**refusal), times=1)
        visitor.page.clock.run_for(5000)
        visitor.sees("Not just now.")
        http.table(visibility="public").act(1, "resign")
        visitor.page.clock.run_for(5000)
        expect(rows).to_have_count(10)
        expect(rows.first).to_contain_text("Won by Player 0")
        expect(visitor.page.get_by_text("Not just now.")).to_have_count(0)


def test_every_option_of_the_form_is_in_plain_words(visitor):
    visitor.open("/")
    visitor.page.get_by_text("House rules").click()
    expect(visitor.page.get_by_role("radio", name=re.compile("^Classic"))).to_be_checked()
    words = visitor.page.locator(".table-form").text_content()
    assert not re.search(r"null|undefined|_|`", words) and "Every opponent may throw in" in words

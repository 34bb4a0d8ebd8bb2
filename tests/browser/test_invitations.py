"""Invitations, hosting from a second device, and a rematch's room."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import invitation, mine, set_up
from tests.support.hosting import free, hosted, try_join
from tests.support.moderation import names_in


def join_by(link, table, name):
    assert try_join(table, name=name, invitation=link.rpartition("/")[2]).status_code == 201


def keep(visitor, name, value):
    visitor.open("/problems")
    visitor.page.evaluate("([k, v]) => localStorage[k] = v", [f"durak.{name}", json.dumps(value)])


def test_a_second_device_hosts_a_later_table_and_never_has_a_withdrawn_invitation(
    new_visitor, http
):
    phone, laptop = new_visitor(width=360, height=640), new_visitor()
    set_up(phone, http)
    keep(laptop, "keyrings", phone.stored("keyrings"))
    table = set_up(phone, http)
    laptop.open(f"/#/game/{table.id}")
    link = invitation(phone, 1)
    assert invitation(laptop, 1) == link
    is_whole = "text => text.scrollHeight <= text.clientHeight"
    assert phone.page.get_by_label("Invitation to seat 1").evaluate(is_whole)
    expect(phone.page.get_by_text("Invitation to seat 1")).to_be_visible()

    join_by(link, table, "Unwanted")
    expect(phone.page.get_by_label("Invitation to seat 1")).to_have_count(0)
    laptop.press("Remove")
    laptop.confirm("Remove")
    assert invitation(phone, 1) == invitation(laptop, 1) != link
    join_by(invitation(phone, 1), table, "Wanted")
    expect(laptop.button("Add bot")).to_have_count(1)
    laptop.press("Add bot")
    expect(phone.hand).to_be_visible()


def test_a_table_whose_secrets_an_earlier_release_kept_is_still_hosted(visitor, http):
    table = hosted(http)
    secrets = {"token": table.created["host_token"], "invitations": table.invitations}
    keep(visitor, "hosting", {table.id: secrets})
    visitor.open("/")
    visitor.follow("Resume")
    join_by(invitation(visitor, 1), table, "Unwanted")
    visitor.press("Remove")
    visitor.confirm("Remove")
    expect(visitor.page.get_by_label("Invitation to seat 1")).not_to_contain_text(
        table.invitations[1]
    )
    join_by(invitation(visitor, 1), table, "Wanted")


@pytest.mark.parametrize("newcomers", [["Newcomer"], []])
def test_the_dialog_removes_only_the_guest_that_it_names(visitor, http, newcomers):
    visitor.expect_failed_requests("409")
    table = set_up(visitor, http)
    link = invitation(visitor, 1)
    join_by(link, table, "First")
    visitor.press("Remove")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("Remove First")
    free(table, 1, table.auth(1))
    for name in newcomers:
        join_by(link, table, name)
    visitor.sees("Newcomer" if newcomers else "Seat 1 is free")
    visitor.confirm("Remove")
    visitor.sees("That player had left already, so nobody was removed.")
    assert names_in(table.view()) == ["Host", *newcomers]


def test_a_used_or_withdrawn_invitation_offers_no_seat_and_says_why(visitor, http):
    visitor.expect_failed_requests("401")
    table = hosted(http)
    link = f"/#/game/{table.id}/invitation/{table.invitations[1]}"
    join_by(link, table, "Quicker")
    visitor.open(link)
    visitor.sees("This invitation is used: Quicker has its seat.")
    expect(visitor.button("Take a seat")).to_be_hidden()
    free(table, 1, table.auth(1))
    expect(visitor.button("Take a seat")).to_be_visible()
    join_by(link, table, "Quicker")
    free(table, 1, table.host)
    visitor.sees("This invitation was withdrawn")
    expect(visitor.button("Take a seat")).to_be_hidden()


def test_a_public_rematch_names_who_is_awaited_and_waits_in_their_games(new_visitor, http):
    north, south, stranger = new_visitor(), new_visitor(), new_visitor()
    table = http.create(visibility="public", signatures=True)
    north.join(table, "North")
    south.join(table, "South")
    south.press("Resign")
    south.confirm("Resign")
    north.sees("You win")
    north.open("/")
    expect(mine(north)).to_contain_text("Won by North. South resigns.")
    south.press("Rematch")
    south.sees("Rematch: waiting for North")
    south.sees("Kept for North")
    expect(south.page.get_by_label("Invitation")).to_have_count(0)
    assert south.page.get_by_label("Link to your last game").input_value().endswith(table.id)

    stranger.open(f"/#/game/{south.game_id}")
    stranger.sees("Only the last game’s players can sit here.")
    expect(stranger.button("Take a seat")).to_be_hidden()
    assert table.id not in stranger.page.content()

    expect(mine(north)).to_contain_text("A rematch is waiting")
    north.press("Rematch")
    expect(south.hand).to_be_visible()
    expect(north.page.locator(".near .name")).to_have_text("North")

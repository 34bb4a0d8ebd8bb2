"""Results, resigning and rematches."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, Table


@pytest.fixture
def at_a_result(visitor, http):
    """The visitor reads round one's result, while round two waits for them."""
    table = against_script(visitor, http, rules={"deck_size": 24})
    table.tokens[0] = visitor.stored(f"seats.{table.id}")[0]["token"]
    view = table.play(until=lambda view: view["last_result"])
    if view["round"]["turn"] == 1:
        table.act(*table.next_move())
    expect(visitor.button("Next round")).to_be_visible()
    return table


def test_a_result_says_that_it_is_your_turn_and_outlasts_a_reload_until_it_is_read(
    visitor, at_a_result
):
    for _ in range(2):
        expect(visitor.prompt).to_contain_text("The next round has begun, and it is your turn.")
        expect(visitor.page).to_have_title("Your turn · Durak")
        visitor.page.reload()
    visitor.press("Next round")
    expect(visitor.prompt).to_contain_text("Your turn")
    visitor.page.reload()
    expect(visitor.page.get_by_role("heading", name="Round 2")).to_be_visible()


def test_resigning_during_a_result_ends_the_game_on_the_page_too(visitor, at_a_result):
    visitor.press("Resign")
    expect(visitor.button("Go back")).to_be_focused()
    visitor.confirm("Resign")
    expect(visitor.prompt).to_contain_text("Script wins the game.")
    for name in ("Next round", "Resign"):
        expect(visitor.button(name)).to_be_hidden()


def test_resigning_just_after_the_game_has_ended_leaves_the_win_standing(visitor, http):
    table, held = against_script(visitor, http, deals=KNOWN_DEAL), []
    visitor.page.route("**/actions*", lambda route: held.append(route))
    visitor.expect_failed_requests("409")
    visitor.press("Resign")
    with visitor.page.expect_request("**/actions*"):
        visitor.confirm("Resign")
    table.act(1, "resign")
    visitor.sees("You win the game!")
    with visitor.page.expect_response(lambda reply: reply.url.endswith(f"{table.id}?seat=0")):
        held[0].continue_()
    visitor.sees("You win the game!")
    expect(visitor.page.get_by_role("alert")).to_be_empty()


def test_on_a_phone_the_result_is_on_screen_after_resigning(new_visitor, http):
    visitor = new_visitor(width=360, height=640)
    against_script(visitor, http, deals=KNOWN_DEAL)
    visitor.press("Resign")
    visitor.confirm("Resign")
    expect(visitor.page.locator(".headline")).to_be_in_viewport(ratio=1)


def test_two_people_agree_on_a_rematch_and_keep_their_seats(new_visitor, http):
    north, south = new_visitor(), new_visitor()
    table = http.create(signatures=True)
    north.join(table, "North")
    south.join(table, "South")
    south.press("Resign")
    south.confirm("Resign")
    south.press("Rematch")
    south.sees("Rematch: waiting for North")
    north.sees("Ready for a rematch: South")
    north.press("Rematch")
    for visitor, name in ((north, "North"), (south, "South")):
        expect(visitor.page.locator(".near .name")).to_have_text(name)
        expect(visitor.hand.get_by_role("button")).to_have_count(6)
        expect(visitor.button("Resign")).to_be_visible()
    again = Table(http, http.get(f"/v1/games/{north.game_id}").json())
    assert south.game_id == again.id != table.id
    assert all(player["public_key"] for player in again.view()["players"])


def test_a_resignation_is_signed_once_though_the_server_says_that_it_came_late(visitor, http):
    against_script(visitor, http, deals=KNOWN_DEAL, signatures=True)
    late, sent = {"status": 409, "code": "stale_version", "detail": "Late."}, []

    def refuse(route):
        sent.append(route.request.post_data_json)
        route.fulfill(status=409, content_type="application/problem+json", json=late)

    visitor.page.route("**/actions*", refuse)
    visitor.expect_failed_requests("409")
    visitor.press("Resign")
    visitor.confirm("Resign")
    visitor.sees("The game moved on first")
    assert [len(each["signature"]) for each in sent] == [128]

"""What the page says of names, and of games that the operator hides or closes."""

import re

from playwright.sync_api import expect

from durak_api import verify
from tests.browser.visitor import against_script, mine
from tests.support.api import KNOWN_DEAL, Http
from tests.support.hosting import free, hosted, invite, start
from tests.support.moderation import erase, moderate, names_in

PSEUDONYM = re.compile("Player [0-9a-f]{8}")


def test_a_player_plays_on_in_a_hidden_game_until_it_is_closed(
    new_visitor, start_server, sqlite_db
):
    plain = new_visitor()
    plain.open("/")
    expect(plain.page.get_by_text("it can never be erased").first).to_be_visible()

    server = start_server(sqlite_db, env={"DURAK_NAMES": "erasable"})
    player, spectator = new_visitor(server.url), new_visitor(server.url)
    spectator.open("/")
    expect(spectator.page.get_by_text("You can erase it later").first).to_be_visible()
    with Http(server.url) as http:
        table = against_script(player, http, deals=KNOWN_DEAL)
        spectator.open(f"/#/watch/{table.id}")
        expect(spectator.felt).to_contain_text("Script")
        spectator.expect_failed_requests("410")
        moderate(sqlite_db, "hide", table.id)
        spectator.sees("has hidden this game")

        player.page.reload()
        player.sees("has hidden this game from all but its players")
        player.settled()
        player.card("6C").click()
        player.sees_on_table("6C")
        table.act(1, "defend 7C")
        player.sees_on_table("6C", "7C")
    player.follow("Verify")
    player.sees("This record checks out")
    with player.page.expect_download() as download:
        player.press("Download record")
    assert verify(download.value.path()).valid
    player.open("/")
    expect(mine(player)).to_contain_text("Hidden")
    player.follow("Resume")
    player.sees_on_table("6C", "7C")
    player.expect_failed_requests("409")
    moderate(sqlite_db, "close", table.id)
    player.sees("This game has been closed")
    player.follow("Replay")
    expect(player.page.locator(".side")).to_contain_text("This game has been closed")
    player.open("/")
    expect(mine(player)).to_contain_text("Closed")


def test_no_screen_shows_a_pseudonym_until_its_player_erases_the_name(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db, env={"DURAK_NAMES": "erasable"})
    visitor = new_visitor(server.url)
    with Http(server.url) as http:
        table = hosted(http, players=4, min_players=2)
        invite(table, 1, name="Leaver")
        assert free(table, 1, table.auth(1)).status_code == 200
        invite(table, 1, name="Bob")
        visitor.open(f"/#/game/{table.id}/invitation/{table.invitations[3]}")
        visitor.take_seat("Anna")
        start(table)
        visitor.sees("A guest sits downSeat 1 is free againBob sits downAnna sits down")
        table.act(1, "resign")
        landmarks = {
            f"game/{table.id}": "You win",
            f"replay/{table.id}?v=2": "Anna sits down",
            f"verify/{table.id}": "the last person to join was a guest",
            "": "Won by Anna",
        }
        for address, landmark in landmarks.items():
            visitor.open(f"/#/{address}")
            visitor.sees(landmark)
            expect(visitor.page.get_by_role("main")).not_to_contain_text(PSEUDONYM)
        visitor.press("Erase my name")
        visitor.confirm("Erase it")
        expect(mine(visitor)).to_contain_text(PSEUDONYM)
        expect(visitor.button("Erase my name")).to_have_count(0)
        bob, erased = names_in(table.view())
        assert bob == "Bob" and PSEUDONYM.fullmatch(erased)

        table = against_script(visitor, http)
        visitor.press("Erase my name")
        visitor.confirm("Erase it")
        expect(visitor.page.locator(".near .name")).to_have_text(PSEUDONYM)
        expect(visitor.page.get_by_role("main")).not_to_contain_text("Visitor")
        assert erase(table, 1).status_code == 200
        table.act(1, "resign")
        visitor.sees("You win")
        expect(visitor.page.get_by_role("main")).not_to_contain_text("Script")

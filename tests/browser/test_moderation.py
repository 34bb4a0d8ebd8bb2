"""What the page says of names, and of games that the operator hides or closes."""

from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, Http
from tests.support.moderation import moderate


def test_a_player_plays_on_in_a_hidden_game_until_it_is_closed(
    new_visitor, start_server, sqlite_db
):
    plain = new_visitor()
    plain.open("/")
    expect(plain.page.get_by_text("it can never be erased").first).to_be_visible()

    server = start_server(sqlite_db, env={"DURAK_NAMES": "erasable"})
    player, spectator = new_visitor(server.url), new_visitor(server.url)
    spectator.open("/")
    expect(spectator.page.get_by_text("It can be erased on request").first).to_be_visible()
    with Http(server.url) as http:
        table = against_script(player, http, deals=KNOWN_DEAL)
        spectator.open(f"/#/watch/{table.id}")
        expect(spectator.felt).to_contain_text("Script")
        spectator.expect_failed_requests("410")
        moderate(sqlite_db, "hide", table.id)
        spectator.sees("has hidden this game")

        player.page.reload()
        player.settled()
        player.card("6C").click()
        player.sees_on_table("6C")
        table.act(1, "defend 7C")
        player.sees_on_table("6C", "7C")
    player.expect_failed_requests("409")
    moderate(sqlite_db, "close", table.id)
    player.sees("This game has been closed")

import re

from playwright.sync_api import expect

from durak_api.util.times import parse_time
from tests.browser.visitor import PLAIN_HOST, against_script
from tests.support.api import KNOWN_DEAL, Http
from tests.support.raw_sql import damage

PROBLEM = "application/problem+json"


def test_a_server_restart_keeps_the_seat_and_a_move_made_meanwhile(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db)
    visitor = new_visitor(server.url)
    visitor.expect_failed_requests("net::ERR_")
    with Http(server.url) as http:
        table = against_script(visitor, http, deals=KNOWN_DEAL)
    server.kill()
    banner = visitor.page.get_by_text("The server is not answering")
    expect(banner).to_be_visible()
    visitor.card("6C").click()
    visitor.sees("Your move has not reached the server yet")
    expect(visitor.card("6C")).to_have_class(re.compile("sending"))
    visitor.card("8C").click()
    visitor.sees("Your last move is still being sent")

    server.start()
    visitor.sees_on_table("6C")
    expect(banner).to_be_hidden()
    with Http(server.url) as http:
        table.through(http).act(1, "defend 7C")
    expect(visitor.button("End attack")).to_be_visible()


def test_a_join_whose_reply_is_lost_gets_the_same_seat_after_the_tab_is_closed(visitor, http):
    def deliver_but_lose_the_reply(route):
        route.fetch()
        route.abort()

    visitor.expect_failed_requests("net::ERR_FAILED")
    table = http.create(rules={"players": 3})
    visitor.open(f"/#/game/{table.id}")
    visitor.page.route("**/players", deliver_but_lose_the_reply)
    with visitor.page.expect_event("requestfailed", lambda request: request.method == "POST"):
        visitor.press("Take a seat")
    closed = visitor.page
    closed.goto(f"{visitor.url}/problems")
    closed.unroute_all(behavior="ignoreErrors")
    visitor.new_tab()
    closed.close()

    visitor.open("/")
    visitor.follow("Resume")
    expect(visitor.page.get_by_role("list", name="Seats")).to_contain_text("Guestyou")
    assert len(table.view()["players"]) == 1


def test_two_tabs_of_one_browser_can_hold_different_seats(visitor, http):
    table = http.create(deals=KNOWN_DEAL)
    visitor.join(table, "First")
    first_tab = visitor.page
    visitor.new_tab()
    visitor.open(f"/#/game/{table.id}")
    visitor.page.get_by_text("Play another seat from this tab").click()
    visitor.take_seat("Second")
    expect(visitor.card("7C")).to_be_visible()
    first_tab.reload()
    expect(first_tab.locator(".near .name")).to_have_text("First")

    visitor.new_tab()
    visitor.open("/")
    expect(visitor.page.get_by_role("link", name="Resume")).to_have_count(2)
    visitor.open(f"/#/game/{table.id}")
    visitor.follow("Play as Second")
    expect(visitor.card("7C")).to_be_visible()


def test_an_invitation_that_was_opened_earlier_does_not_seat_the_same_person_twice(visitor, http):
    table = http.create(rules={"players": 3})
    visitor.open(f"/#/game/{table.id}")
    expect(visitor.button("Take a seat")).to_be_visible()
    earlier = visitor.page
    visitor.new_tab()
    visitor.join(table, "Once")
    earlier.get_by_role("button", name="Take a seat").click()
    expect(earlier.get_by_role("list", name="Seats")).to_contain_text("Onceyou")
    assert len(table.view()["players"]) == 1


def test_a_connection_that_goes_silent_is_noticed_and_replaced_within_the_clock(visitor, http):
    visitor.expect_failed_requests("net::ERR_")
    table, swallowed = against_script(visitor, http, 1, deals=KNOWN_DEAL, seconds_per_move=10), []
    visitor.page.route("**/v1/**", lambda route: swallowed.append(route))
    expect(visitor.page.get_by_text("The server is not answering")).to_be_visible()
    table.act(0, "attack 6C")
    visitor.page.route("**/v1/**", lambda route: route.continue_())
    visitor.card("7C").and_(visitor.page.locator(".playable")).click()
    visitor.sees_on_table("6C", "7C")
    expect(visitor.page.get_by_text("The server is not answering")).to_be_hidden()


BAD_ANSWERS = [
    {"status": 524, "body": "A timeout occurred"},
    {"status": 200, "content_type": "text/html", "body": "<h1>Sign in to this network</h1>"},
    *(
        {"status": status, "content_type": PROBLEM, "json": {"status": status, "code": code}}
        for status, code in ((500, "internal_error"), (429, "rate_limited"))
    ),
]


def test_a_bad_answer_to_a_poll_leaves_the_player_at_the_table(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    table.tokens[1] = visitor.stored(f"seats.{table.id}")[0]["token"]
    for answer in BAD_ANSWERS:
        visitor.expect_failed_requests(answer["status"])
        with visitor.page.expect_response(lambda reply: "bad" in reply.headers) as bad:
            marked = answer | {"headers": {"bad": "yes"}}
            visitor.page.route("**/events?*", lambda route: route.fulfill(**marked), times=1)
            table.act(*table.next_move())
        assert bad.value.status == answer["status"]
        visitor.sees_version(table.act(*table.next_move())["game"]["version"])
    table.act(0, "resign")
    visitor.sees("You win the game!")


def test_leaving_games_frees_their_connections(visitor, http):
    visitor.open("/")
    for table in [http.table() for _ in range(7)]:
        with visitor.page.expect_request(f"**/{table.id}/events?after=*&wait=25", timeout=20_000):
            visitor.open(f"/#/watch/{table.id}")
    table.play(1)
    # Sooner than a forgotten long poll would end by itself.
    expect(visitor.bout.get_by_role("listitem")).to_have_count(1, timeout=15_000)


def test_a_hidden_tab_holds_no_connection_and_still_announces_the_turn(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    with visitor.page.expect_request("**/events?after=*&wait=0&seat=1"):
        visitor.page.evaluate(
            """Object.defineProperty(document, "hidden", { value: true });
               document.dispatchEvent(new Event("visibilitychange"))"""
        )
    visitor.requests.clear()
    table.act(0, "attack 6C")
    expect(visitor.page).to_have_title("Your turn · Durak")
    assert not [url for url in visitor.requests if "wait=25" in url]


def test_plain_http_on_another_host_plays_and_says_that_it_cannot_verify(
    new_visitor, shared_server
):
    visitor = new_visitor(f"http://{PLAIN_HOST}:{shared_server.port}")
    visitor.open("/")
    visitor.press("Play now")
    assert visitor.make_a_move()
    visitor.press("Copy watch link")
    link = f"{visitor.url}/#/watch/{visitor.game_id}"
    expect(visitor.page.get_by_label("Link to copy")).to_have_value(link)
    visitor.follow("Verify")
    visitor.sees("only over https or on localhost")


def test_bad_links_and_cancelled_games_say_so(visitor, http):
    visitor.expect_failed_requests("404")
    visitor.open(f"/#/game/{'0' * 32}")
    visitor.sees("No game has this id")
    visitor.open("/#/game/123")
    visitor.sees("This link leads nowhere")
    visitor.join(http.create())
    visitor.press("Cancel game")
    visitor.press("Cancel the game")
    expect(visitor.prompt).to_contain_text("The game is cancelled")
    visitor.follow("Replay")
    expect(visitor.prompt).to_contain_text("The table is set")


def test_the_page_starts_afresh_when_the_server_has_lost_a_move(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db)
    visitor = new_visitor(server.url)
    visitor.expect_failed_requests("net::ERR_")
    with Http(server.url) as http:
        table = against_script(visitor, http, deals=KNOWN_DEAL)
    with visitor.page.expect_response(lambda reply: "receipt?version=8" in reply.url):
        visitor.card("6C").click()
    server.kill()
    damage(sqlite_db, table.id, 8, lambda state: None)
    server.start()
    expect(visitor.card("6C")).to_be_visible()
    visitor.card("8C").click()
    visitor.sees_on_table("8C")


def test_after_a_restart_the_clock_has_the_time_that_the_outage_gave_back(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db)
    visitor = new_visitor(server.url)
    visitor.expect_failed_requests("net::ERR_")
    with Http(server.url) as http:
        table = against_script(visitor, http, deals=KNOWN_DEAL, seconds_per_move=59)
    timer = visitor.page.get_by_role("timer")
    server.kill()
    expect(timer).to_have_text(re.compile("0:(5[0-3]|[0-4].)"))
    server.start()
    with Http(server.url) as http:
        deadline = parse_time(table.through(http).view()["deadline"])
    is_right = """(deadline) => {
        const shown = document.querySelector(".clock").textContent.slice(2);
        return Math.abs(shown - (deadline - Date.now()) / 1000) < 3;
    }"""
    visitor.page.wait_for_function(is_right, arg=deadline, timeout=20_000)  # before it runs out

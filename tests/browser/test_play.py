import re

from playwright.sync_api import expect

from durak.model.cards import ordered_deck
from durak.rules import CATALOGUE
from durak_api import verify
from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, Table
from tests.support.bounded import as_long_as


def test_one_click_starts_a_round_against_a_bot_which_can_then_be_verified(visitor, http):
    visitor.open("/")
    visitor.press("Play now")
    assert list(as_long_as(visitor.make_a_move, most=1000))
    table = Table(http, http.get(f"/v1/games/{visitor.game_id}").json())
    results = {
        0: "Guest is the durak of round 1",
        1: "Steady is the durak of round 1",
        None: "Round 1 is drawn",
    }
    expect(visitor.prompt).to_contain_text(results[table.view()["last_result"]["durak"]])
    assert len(table.events()[1]["data"]["entropy"]) == 32

    visitor.press("Next round")
    expect(visitor.page.get_by_role("heading", name="Round 2")).to_be_visible()
    visitor.follow("Verify")
    visitor.sees("This record checks out")
    proved = visitor.page.get_by_role("region", name="Proved", exact=True)
    expect(proved).to_contain_text("every draw in 1 round")
    expect(proved).to_contain_text("The record extends")
    expect(proved).to_contain_text("the entropy that it added")
    expect(proved).to_contain_text("Seat 0 signed each of its actions")
    assert table.view()["rules"]["preset"] == "classic" and verify(table.read("/record")).valid
    expect(visitor.page.get_by_role("region", name="Not proved")).to_contain_text("round 2")

    token = visitor.page.evaluate(f"JSON.parse(localStorage['durak.seats.{table.id}'])[0].token")
    secrets = [token, *visitor.stored("keyrings")]
    assert not [url for url in [*visitor.requests, visitor.page.url] for s in secrets if s in url]


def test_two_browsers_play_each_other_through_a_reload_in_mid_bout(new_visitor, http):
    north, south = new_visitor(), new_visitor()
    north.join(http.create(deals=KNOWN_DEAL), "North")
    south.page.goto(north.page.get_by_label("Invitation link").input_value() + ".")
    south.take_seat("South")

    north.card("6C").click()
    south.sees_on_table("6C")
    south.page.reload()
    south.sees_on_table("6C")
    assert south.cards_in(south.hand.locator(".playable")) == ["7C", "9C", "JC", "KC"]
    south.card("7C").click()
    north.sees_on_table("6C", "7C")
    north.press("End attack")
    expect(south.prompt).to_have_text("Your turn: attack North")
    expect(north.prompt).to_have_text("South is attacking…")

    south.press("Resign")
    south.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(north.prompt).to_contain_text("You win the game!South resigns.")


def test_a_six_seat_table_is_set_up_and_played(visitor, http):
    visitor.open("/")
    visitor.page.get_by_role("radio", name=re.compile("^Podkidnoy")).check()
    visitor.page.get_by_role("combobox", name="Players").select_option("6")
    visitor.page.get_by_label("Other seats").select_option("steady")
    visitor.page.get_by_text("House rules").click()
    visitor.page.get_by_label("Deck size").select_option("52")
    visitor.press("Create table")

    others = visitor.page.get_by_role("list", name="Other players").locator(".name")
    expect(others).to_have_text([f"Steady {seat}" for seat in range(1, 6)])
    assert visitor.make_a_move() and visitor.make_a_move()
    rules = http.get(f"/v1/games/{visitor.game_id}").json()["rules"]
    assert (rules["preset"], rules["deck_size"], rules["max_attacks"]) == ("podkidnoy", 52, 6)

    visitor.page.get_by_text("How this table plays").click()
    visitor.sees(CATALOGUE["throw-in-after-take"].sentence)
    expect(visitor.page.get_by_text(CATALOGUE["take-ends-bout"].sentence)).to_have_count(0)


def test_options_that_cannot_go_together_show_their_rule(visitor):
    visitor.expect_failed_requests("409")
    visitor.open("/")
    visitor.page.get_by_text("House rules").click()
    visitor.page.get_by_label("Teams").select_option("true")
    visitor.press("Create table")
    visitor.sees(CATALOGUE["teams-need-four-or-six"].sentence)


def test_teams_are_offered_in_plain_sight_from_four_players(visitor):
    visitor.open("/")
    teams = visitor.page.get_by_label("Teams")
    expect(teams).to_be_hidden()
    visitor.page.get_by_role("combobox", name="Players").select_option("4")
    expect(teams).to_be_visible()


def test_a_table_is_joined_from_the_lobby_and_filled_with_a_bot(visitor, http):
    table = http.create(visibility="public", rules={"players": 3})
    table.join("Host in the lobby")
    visitor.open("/")
    row = visitor.page.get_by_role("listitem").filter(has_text="Host in the lobby")
    row.get_by_role("link", name="Join").click()
    expect(visitor.page.get_by_role("list", name="Seats")).to_contain_text("Host in the lobby")
    visitor.take_seat("Caller")
    visitor.press("Add bot")
    expect(visitor.hand).to_be_visible()
    assert [player["bot"] for player in table.view()["players"]] == [None, None, "steady"]

    visitor.open("/#/")
    visitor.follow("Resume")
    expect(visitor.hand).to_be_visible()


def test_an_unplayable_card_shows_the_sentence_of_its_rule(visitor, http):
    visitor.expect_failed_requests("409")
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    visitor.card("7D").click()
    visitor.sees(CATALOGUE["wait-your-turn"].sentence)
    version = table.act(0, "attack 6C")["game"]["version"]
    visitor.sees_version(version)
    visitor.card("7D").click()
    visitor.sees(CATALOGUE["defense-must-beat"].sentence)
    assert table.view()["version"] == version


def test_a_card_that_could_defend_or_transfer_asks_which(visitor, http):
    top = "6C 6H 8C 9C 10C JC QC KC AC 7D 6D 8D 7H".split()
    deals = [{"dealer": 1, "deck": top + [card for card in ordered_deck(36) if card not in top]}]
    table = against_script(visitor, http, seat=1, rules={"preset": "perevodnoy"}, deals=deals)
    # Holding the lowest trump, the visitor leads the first bout and defends the second.
    visitor.card("9C").click()
    visitor.sees_on_table("9C")
    table.act(0, "defend 10C")
    visitor.press("End attack")
    expect(visitor.prompt).to_have_text("Script is attacking…")
    table.act(0, "attack 6C")
    visitor.sees_on_table("6C")

    visitor.card("6H").click()
    expect(visitor.page.get_by_role("dialog").get_by_role("button")).to_have_text(
        ["Defend", "Transfer", "Go back"]
    )
    visitor.key("Escape")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    visitor.card("6H").click()
    visitor.press("Transfer")
    visitor.sees_on_table("6C", "6H")
    assert table.events()[-1]["type"] == "transferred"


def test_a_win_on_time_is_offered_once_the_clock_runs_out(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL, seconds_per_move=1)
    expect(visitor.page.get_by_role("timer")).to_have_text("0:00")
    visitor.press("Claim the win on time")
    expect(visitor.prompt).to_contain_text("Script loses on time")
    assert table.view()["winners"] == [1]


def test_the_end_of_a_bout_stays_on_the_table_until_time_has_passed(new_visitor, http):
    visitor = new_visitor(pace="normal")
    visitor.page.clock.install(time=0)
    table = against_script(visitor, http, deals=KNOWN_DEAL)
    visitor.stop_time()
    visitor.card("6C").click()
    visitor.sees_on_table("6C")
    with visitor.page.expect_request(re.compile(r"events\?after=11&")):
        table.act(1, "take")

    visitor.page.clock.run_for(800)
    expect(visitor.prompt).to_have_text("Script takes")
    visitor.sees_on_table("6C")
    visitor.page.clock.run_for(1600)
    expect(visitor.prompt).to_have_text("Your turn: attack Script")
    last_bout = visitor.page.get_by_role("region", name="Last bout")
    expect(last_bout).to_contain_text("taken by Script")
    assert visitor.cards_in(last_bout) == ["6C"]


def test_a_watch_link_follows_the_game_and_hides_even_this_browsers_hand(visitor, http):
    table = against_script(visitor, http, seat=1, deals=KNOWN_DEAL)
    visitor.open(f"/#/watch/{table.id}")
    visitor.sees("Watching round 1")
    table.act(0, "attack 8C")
    visitor.sees_on_table("8C")
    assert set(visitor.cards_in(visitor.page)) == {"8C", "6H"}
    expect(visitor.button("Resign")).to_be_hidden()


def test_a_watcher_who_falls_behind_can_skip_ahead(new_visitor, http):
    visitor, table = (
        new_visitor(pace="slow"),
        http.table(rules={"points_to_win": 2, "deck_size": 24}),
    )
    visitor.open(f"/#/watch/{table.id}")
    visitor.sees_version(7)
    with visitor.page.expect_response(
        lambda reply: "/events?" in reply.url and "game_ended" in reply.text()
    ):
        table.play(until=lambda view: view["last_result"])
        table.act(0, "resign")
    visitor.press("Skip ahead")
    expect(visitor.prompt).to_contain_text("Player 1 wins the game")
    expect(visitor.button("Skip ahead")).to_be_hidden()


def test_names_made_of_html_are_shown_as_text(visitor, http):
    name = "<img src=x onerror=alert(1)><b>Eve</b>"
    table = http.create(visibility="public")
    table.join(name)
    visitor.open("/")
    visitor.sees(name)
    visitor.join(table, "<script>alert(2)</script>")
    expect(visitor.felt.locator(".plate .name")).to_have_text([name, "<script>alert(2)</script>"])
    visitor.follow("Replay")
    expect(visitor.page.get_by_role("region", name="Events")).to_contain_text(f"{name} sits down")
    expect(visitor.page.locator("main img, main script")).to_have_count(0)


def test_blank_and_reversing_names_are_shown_for_what_they_are(visitor, http):
    table = http.create(rules={"players": 4})
    for name in (" ", "\u3164\u200b", "Eve\u202enimda", "👩\u200d💻 می\u200cرود"):
        table.join(name)
    visitor.open(f"/#/watch/{table.id}")
    names = visitor.felt.locator(".plate .name")
    expect(names).to_have_count(4)
    assert set(names.all_text_contents()) == {
        "(blank name) (seat 0)",
        "(blank name) (seat 1)",
        "Eve\\u202enimda",
        "👩\u200d💻 می\u200cرود",
    }

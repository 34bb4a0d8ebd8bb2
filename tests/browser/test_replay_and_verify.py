import json

import pytest
from playwright.sync_api import expect

from durak_api.audit.reading.files import read_receipts, verify
from tests.browser.visitor import against_script
from tests.support.api import KNOWN_DEAL, Http
from tests.support.house_rules import FILES


@pytest.fixture(scope="module")
def finished(shared_server):
    with Http(shared_server.url) as http:
        table = http.table(rules={"points_to_win": 1}, deals=KNOWN_DEAL)
        table.play(seed=3)
        yield table


def test_a_replay_steps_scrubs_plays_and_links_to_the_moment(visitor, finished):
    page, events = visitor.page, finished.events()
    visitor.open(f"/#/replay/{finished.id}?v=8")
    visitor.sees_on_table(events[7]["data"]["card"])
    link = page.locator(".story [aria-current]").get_by_role("link")
    expect(link).to_have_attribute("href", "rules#attack-must-match-rank")
    visitor.press("Step forward")
    visitor.sees_version(9)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    visitor.sees_version(7)
    current = page.locator(".story [aria-current]")
    expect(current).to_contain_text("Player 0 leads against Player 1")
    expect(current.get_by_role("link")).to_have_attribute("href", "rules#lowest-trump-leads")

    first_end = next(event["version"] for event in events if event["type"] == "bout_ended")
    lead = next(event for event in events[first_end:] if event["type"] == "attacked")
    visitor.press("Bout 2")
    visitor.sees_version(lead["version"])
    page.get_by_role("slider").fill("40")
    expect(page).to_have_url(f"{visitor.url}/#/replay/{finished.id}?v=40")
    page.get_by_role("slider").fill(str(len(events) - 2))
    visitor.press("Autoplay")
    visitor.sees_version(len(events))
    expect(visitor.prompt).to_contain_text("wins the game")


def test_a_replay_shows_all_cards_or_only_what_one_player_knew(visitor, finished):
    visitor.open(f"/#/replay/{finished.id}?v=7")
    visitor.sees_version(7)
    first, second = (set(finished.view(seat, version=7)["you"]["hand"]) for seat in (0, 1))
    assert first | second <= set(visitor.cards_in(visitor.felt))

    visitor.page.get_by_label("Show").select_option("1")
    visitor.page.reload()
    visitor.sees_version(7)
    assert set(visitor.cards_in(visitor.felt)) == second | {"6H"}
    draws = visitor.page.locator(".story li")
    assert visitor.cards_in(draws.filter(has_text="Player 1 draws"))
    assert not visitor.cards_in(draws.filter(has_text="Player 0 draws"))


def test_a_replay_of_a_round_in_play_shows_no_hidden_card(visitor, http):
    visitor.open(f"/#/replay/{http.table(deals=KNOWN_DEAL).id}")
    visitor.sees("its hidden cards stay hidden")
    assert set(visitor.cards_in(visitor.page)) == {"6H"}


def test_a_replay_marks_the_mistakes_that_the_analysis_finds(visitor, finished):
    mistakes = finished.read("/analysis")["rounds"][0]["mistakes"]
    visitor.open(f"/#/replay/{finished.id}")
    marks = visitor.page.get_by_role("group", name="Endgame mistakes").get_by_role("button")
    expect(marks).to_have_count(len(mistakes))
    marks.first.click()
    visitor.sees_version(mistakes[0]["version"])
    expect(visitor.felt).to_contain_text(f"turned a {mistakes[0]['before']} into a")


def drop(visitor, text):
    files = visitor.page.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "dropped.json"));
            return transfer;
        }""",
        text,
    )
    visitor.page.dispatch_event("body", "drop", {"dataTransfer": files})


def test_a_tampered_record_dropped_on_the_page_is_rejected_at_its_version(visitor, finished):
    record = finished.read("/record")
    visitor.open("/")
    drop(visitor, json.dumps(record))
    visitor.sees("This record checks out")
    visitor.sees("durak verify")
    record["events"][7]["data"]["card"] = "AS"
    drop(visitor, json.dumps(record))
    visitor.sees("This record is not validThe event does not match its hash. It fails the chain")
    visitor.sees("The first fault is in round 1, at event 8. That event is about Player 0.")
    drop(visitor, json.dumps(record)[:-50])
    visitor.sees("The file is cut off")


def test_a_chosen_file_is_checked_with_its_receipt_and_a_pinned_key(visitor, finished, tmp_path):
    record, receipt = tmp_path / "game.json", tmp_path / "receipt.json"
    record.write_text(finished.get("/record").text, encoding="utf-16")
    receipt.write_text(finished.get("/receipt", version=12).text)
    visitor.open("/#/verify")
    visitor.page.get_by_label("Drop a record here").set_input_files([receipt, record])
    visitor.sees("extends 1 receipt, up to version 12")
    visitor.page.get_by_label("public key").fill("ab" * 32)
    visitor.page.keyboard.press("Enter")
    visitor.sees("a key that is not pinned")


def test_the_browsers_receipts_catch_a_server_that_rewrites_history(visitor, http):
    table = against_script(visitor, http, deals=KNOWN_DEAL)
    shorter = table.read("/record")
    visitor.card("6C").click()
    kept = f"() => JSON.parse(localStorage['durak.receipts.{table.id}']).at(-1).version === 8"
    visitor.page.wait_for_function(kept)
    visitor.follow("Verify")
    visitor.sees("This record checks out")
    saved = {}
    for name in ("Download record", "Download my receipts"):
        with visitor.page.expect_download() as download:
            visitor.page.get_by_text(name).click()
        saved[name] = download.value.path()
    receipts = read_receipts(saved["Download my receipts"])
    assert verify(saved["Download record"], receipts=receipts).valid

    visitor.page.route("**/record", lambda route: route.fulfill(json=shorter))
    visitor.page.reload()
    visitor.sees("The record stops short of a receipt for version 8")


def test_a_file_from_mid_game_is_valid_though_this_browser_has_played_on(visitor, http, tmp_path):
    table = against_script(visitor, http, deals=KNOWN_DEAL)
    files = {"game": table.get("/record").text, "own": table.get("/receipt", version=5).text}
    files["other"] = http.table().get("/receipt").text
    visitor.card("6C").click()
    kept = f"() => JSON.parse(localStorage['durak.receipts.{table.id}']).at(-1).version === 8"
    visitor.page.wait_for_function(kept)
    visitor.open("/#/verify")
    chooser = visitor.page.get_by_label("Drop a record here")
    for name, said in [
        ("game", "This browser has receipts from later in the game"),
        ("other", "Left out, as another game’s: 1 receipt."),
        ("own", "up to version 5"),
    ]:
        (tmp_path / name).write_text(files[name])
        chooser.set_input_files(tmp_path / name)
        visitor.sees(said)
        visitor.sees("File: gameThis record checks out")


def test_a_replay_says_when_nothing_was_judged_and_why(new_visitor, start_server, sqlite_db):
    server = start_server(sqlite_db, env={"DURAK_RULE_PACKS": FILES[0]})
    visitor = new_visitor(server.url)
    visitor.expect_failed_requests("409")
    for rules, said in [
        ({}, "No move was judged."),
        ({"packs": ["swap-trump"]}, "not marked under rule packs"),
    ]:
        with Http(server.url) as http:
            table = http.table(rules=rules)
            table.act(0, "resign")
        visitor.open(f"/#/replay/{table.id}")
        visitor.sees(said)
        expect(visitor.page.get_by_text("0 endgame mistakes")).to_have_count(0)


def test_a_mistake_in_open_play_is_marked_with_the_pair_that_was_better(visitor, http):
    position = {"hands": [["KC", "KH", "JS"], ["KS", "JC", "9D"]], "trump": "D"}
    table = http.table(rules={"preset": "classic", "transfer": True}, position=position)
    table.act(0, "attack JS")
    table.act(0, "resign")
    visitor.open(f"/#/replay/{table.id}")
    visitor.press("Player 0, round 1")
    advice = visitor.page.locator(".story li", has_text="Better")
    assert visitor.cards_in(advice) == ["JS", "KC", "KH"]


def test_mistakes_that_are_shown_stay_when_the_next_page_is_refused(visitor, finished):
    visitor.expect_failed_requests("429")
    first = finished.read("/analysis") | {"rounds_ended": 2}
    refusal = {"status": 429, "content_type": "application/problem+json"}
    visitor.page.route("**/analysis?after=0*", lambda route: route.fulfill(json=first))
    visitor.page.route(
        "**/analysis?after=1*",
        lambda route: route.fulfill(**refusal, json={"code": "rate_limited"}),
    )
    visitor.open(f"/#/replay/{finished.id}")
    visitor.sees("would not judge the rest")
    marks = visitor.page.get_by_role("group", name="Endgame mistakes").get_by_role("button")
    assert marks.count() == len(first["rounds"][0]["mistakes"]) > 0


def test_arrow_keys_step_after_a_menu_and_a_link_follows_them_while_offline(new_visitor, finished):
    visitor = new_visitor(permissions=["clipboard-read", "clipboard-write"])
    visitor.expect_failed_requests("net::ERR_")
    visitor.open(f"/#/replay/{finished.id}?v=8")
    menu = visitor.page.get_by_label("Show")
    menu.select_option("0")
    menu.focus()
    visitor.page.keyboard.press("ArrowRight")
    visitor.sees_version(9)
    visitor.context.set_offline(True)
    visitor.page.keyboard.press("ArrowRight")
    visitor.press("Copy link to this moment")
    expect(visitor.button("Copied")).to_be_visible()
    assert visitor.page.evaluate("navigator.clipboard.readText()").endswith("?v=10&seat=0")


def test_the_buttons_of_a_six_player_replay_stay_put_on_a_phone(new_visitor, http):
    visitor, table = new_visitor(width=360, height=640), http.table(rules={"players": 6})
    table.play(60)
    table.act(0, "resign")
    visitor.open(f"/#/replay/{table.id}")
    places = set()
    for version in range(2, 80, 7):
        visitor.page.get_by_role("slider").fill(str(version))
        visitor.sees_version(version)
        places.add(visitor.button("Step forward").bounding_box()["y"])
    assert len(places) == 1


def test_a_round_is_copied_as_text_checked_stepped_through_and_played_on(
    new_visitor, finished, http
):
    visitor = new_visitor(permissions=["clipboard-read", "clipboard-write"])
    visitor.open(f"/#/replay/{finished.id}")
    visitor.press("Copy this round as text")
    expect(visitor.button("Copied")).to_be_visible()
    text = visitor.page.evaluate("navigator.clipboard.readText()")
    assert text == finished.get("/record", format="notation").text

    visitor.open("/#/")
    visitor.follow("Check a written game")
    visitor.page.get_by_label("The game").fill(text)
    visitor.press("Check")
    visitor.sees("Every move is legal")
    visitor.press("Step through it")
    visitor.press("Step forward")
    card = finished.events()[7]["data"]["card"]
    visitor.sees_on_table(card)
    visitor.press("Play on from here")
    expect(visitor.prompt).to_contain_text("Your turn")
    visitor.sees_on_table(card)
    assert set(visitor.cards_in(visitor.hand)) == set(finished.view(1, version=8)["you"]["hand"])
    players = http.get(f"/v1/games/{visitor.game_id}").json()["players"]
    assert [player["bot"] for player in players] == ["steady", None]


def test_a_written_game_with_unknown_cards_and_a_wrong_move_is_told_as_far_as_it_is_legal(visitor):
    visitor.open("/#/check")
    text = "Rules: basic\nPlayers: <b>A</b>, B\nTrump: AS\n<b>A</b> attack 9C, B defend 7C"
    visitor.page.get_by_label("The game").fill(text)
    visitor.press("Check")
    visitor.sees("A rule is brokenLine 4:")
    visitor.press("Step through it")
    expect(visitor.felt).to_be_visible()
    visitor.page.keyboard.press("End")
    visitor.sees_on_table("9C")
    visitor.sees("<b>A</b> attacks with")
    assert set(visitor.cards_in(visitor.felt)) == {"9C", "AS"}
    expect(visitor.button("Play on from here")).to_be_disabled()
    visitor.sees("Playing on needs every card to be known.")
    visitor.follow("Back to the text")
    expect(visitor.page.get_by_label("The game")).to_have_value(text)


@pytest.mark.parametrize(
    ("header", "cards"),
    [("", {"9C", "?H"}), ("Ход: Аня\nРука Аня: 9т 7б\nРука Борис: 8т\n", {"9C", "7D", "8C", "6H"})],
    ids=["a deal", "a position"],
)
def test_a_written_game_with_only_the_suit_of_its_trump_is_stepped_through(visitor, header, cards):
    visitor.open("/#/check")
    text = f"Правила: простой\nИгроки: Аня, Борис\nКозырь: черви\n{header}Аня: ходит 9т."
    visitor.page.get_by_label("The game").fill(text)
    visitor.press("Check")
    visitor.sees("Every move is legal")
    visitor.press("Step through it")
    expect(visitor.felt).to_be_visible()
    visitor.page.keyboard.press("End")
    visitor.sees_on_table("9C")
    assert set(visitor.cards_in(visitor.page.locator("main"))) == cards


def test_chosen_receipts_are_listed_counted_once_and_can_be_removed(visitor, http, tmp_path):
    table = against_script(visitor, http, deals=KNOWN_DEAL)
    visitor.page.wait_for_function(f"() => localStorage['durak.receipts.{table.id}']")
    kept = visitor.stored(f"receipts.{table.id}")
    files = {"game": table.read("/record"), "own": kept, "empty": []}
    files["forged"] = kept[-1] | {"hash": "0" * 64}
    visitor.open("/#/verify")

    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))

    def choose(name):
        visitor.page.get_by_label("Drop a record here").set_input_files(tmp_path / name)

    listed = visitor.page.get_by_role("list", name="Chosen files").get_by_role("listitem")
    for name in ("game", "own", "own", "forged"):
        choose(name)
    expect(listed).to_contain_text(["game", "own", "forged"])
    visitor.sees("A receipt is not validIt is not what a server signed. Remove forged")
    listed.last.get_by_role("button", name="Remove").click()
    visitor.sees("This record checks out")
    visitor.sees(f"The record extends {len(kept)} receipt")
    choose("empty")
    visitor.sees("The file holds no record and no receipts.")
    expect(visitor.page.locator(".verdict.good")).to_have_count(0)


def test_a_failure_names_its_round_and_player_and_leads_to_the_replay(visitor, http):
    table = http.table(rules={"deck_size": 24})
    table.play(until=lambda view: view["last_result"])
    seat, move = table.next_move()
    [attack] = table.act(seat, move)["events"]
    record = table.read("/record")
    record["events"][attack["version"] - 1]["data"]["card"] = "6C"
    visitor.open("/")
    drop(visitor, json.dumps(record))
    visitor.sees(f"in round 2, at event {attack['version']}. That event is about Player {seat}.")
    visitor.follow("See that moment in this server’s replay")
    visitor.sees_on_table(move["card"])

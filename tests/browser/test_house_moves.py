"""House moves on the page, and its words for every event."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import against_script
from tests.support.api import Http
from tests.support.house_rules import ALL_THREE, DEAL, FILES
from tests.support.sample_events import shown_samples

TELL = """async (events) => {
    const { tell } = await import(new URL("story.js", document.querySelector("script[src]").src));
    const players = [0, 1, 2, 3, 4, 5].map((seat) => ({ seat, name: "A", team: null }));
    return events.filter((event) => tell(event, players) === event.type.replaceAll("_", " "));
}"""


def test_house_moves_have_their_own_buttons_and_are_signed_told_and_verified(
    new_visitor, start_server, sqlite_db
):
    server = start_server(sqlite_db, env={"DURAK_RULE_PACKS": ",".join(FILES)})
    leader, other = new_visitor(server.url, width=360, height=640), new_visitor(server.url)
    with Http(server.url) as http:
        table = http.create(rules=ALL_THREE, deals=DEAL * 2, signatures=True)
        leader.join(table, "Leader")
        other.join(table, "Other")
        swap = leader.page.get_by_role("button", name=re.compile("^Swap for the trump card"))
        expect(swap).to_be_visible()
        assert leader.overflow() <= 0
        swap.click()
        expect(leader.card("AH")).to_be_visible()
        other.sees("Leader makes a house move: Swap for the trump card")

        other.press("Ask for a new deal")
        leader.sees("Round 1 is voided.")
        signed = [e["data"]["action"] for e in table.events() if e["type"] == "action_signed"]
        assert signed == ["house swap-trump 6H", "house new-deal"]

        other.open(f"/#/verify/{table.id}")
        other.sees("checks out")


def test_pressing_a_card_plays_it_and_makes_no_house_move(new_visitor, start_server, sqlite_db):
    server = start_server(sqlite_db, env={"DURAK_RULE_PACKS": FILES[0]})
    visitor = new_visitor(server.url)
    with Http(server.url) as http:
        against_script(visitor, http, rules={"packs": ["swap-trump"]}, deals=DEAL)
        visitor.card("6H").click()
        visitor.sees_on_table("6H")


def test_the_page_has_words_for_every_event(visitor):
    visitor.open("/")
    unknown = {"type": "card_burned", "rule": None, "data": {}}
    assert visitor.page.evaluate(TELL, [*shown_samples().values(), unknown]) == [unknown]

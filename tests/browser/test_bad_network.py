"""A whole open game by touch, keyboard and mouse, through a proxy that drops and stalls."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as Redrawn
from playwright.sync_api import expect

from durak_api import verify
from tests.clients.flaky_proxy import STALLS, flaky_proxy
from tests.support.api import Http
from tests.support.bounded import as_long_as
from tests.support.sizes import sized

FAULTS = ("drop request", "drop reply", "cut reply", *STALLS)
RULES = {"preset": "classic", "players": 4, "deck_size": 24, "points_to_win": 1}
ENDGAME = {"hands": [["9C", "10D"], ["JC", "9D"], ["QD", "10C"], ["KS", "9S"]], "trump": "H"}
GLANCE_MS = 1500
# In the order in which a player would go for them.
OFFERS = (
    "dialog[open] .primary",
    ".felt:has(.slot[aria-pressed]:not(.sending)) .band .primary",
    ".felt:not(:has(.sending)) .playable",
    ".felt:not(:has(.sending)) .band button:text-is('Take')",
    ".felt:not(:has(.sending)) .band button:text-is('Pass')",
)


def by_touch(visitor, control):
    control.tap(timeout=GLANCE_MS)


def by_mouse(visitor, control):
    control.click(timeout=GLANCE_MS)


def by_keyboard(visitor, control):
    next_key = """(wanted) => {
        const focused = document.activeElement;
        if (focused === wanted) return "Enter";
        if (focused.matches(".slot") && wanted.matches(".slot")) return "ArrowRight";
        const isBefore = focused.compareDocumentPosition(wanted) & Node.DOCUMENT_POSITION_PRECEDING;
        return isBefore ? "Shift+Tab" : "Tab";
    }"""
    for _ in range(40):
        key = control.evaluate(next_key, timeout=GLANCE_MS)
        visitor.page.keyboard.press(key)
        if key == "Enter":
            return
    raise AssertionError("The keys do not reach it")


def take_what_is_offered(visitor, press):
    visitor.settled()
    offered = (visitor.page.locator(selector).first for selector in OFFERS)
    control = next((each for each in offered if each.count()), None)
    if control:
        with suppress(Redrawn):
            press(visitor, control)


@pytest.mark.bulk
def test_three_browsers_and_a_bot_finish_an_open_game(new_visitor, start_server, sqlite_db):
    start = sized({"position": ENDGAME}, full={})
    server = start_server(sqlite_db, env={"DURAK_BOT_PAUSE_SECONDS": "0.2"})
    with Http(server.url) as http, flaky_proxy(server.port, 0.12, FAULTS) as (url, caused):
        table = http.create(rules=RULES, signatures=True, seconds_per_move=8, **start)
        people = {
            new_visitor(url, width=360, height=640, has_touch=True): by_touch,
            new_visitor(url): by_keyboard,
            new_visitor(url): by_mouse,
        }
        for visitor, press in people.items():
            visitor.expect_failed_requests("(net::ERR_|409)")
            visitor.join(table, press.__name__)
        table.join(bot="steady")

        for view in as_long_as(lambda: (now := table.view())["status"] != "finished" and now):
            for visitor, press in people.items():
                take_what_is_offered(visitor, press)
            table.events(after=view["version"], wait=0.5)  # rests while a request is stalled

        record, winners = table.read("/record"), table.view()["winners"]
        for seat, visitor in enumerate(people):
            visitor.sees_version(len(record["events"]))
            expect(visitor.button("Rematch")).to_be_visible()
            assert ("You win the game" in visitor.prompt.inner_text()) == (seat in winners)
            assert visitor.overflow() <= 0
            visitor.page.close()
    assert verify(record).valid
    assert not {"resigned", "timed_out"} & {event["type"] for event in record["events"]}
    signers = {e["data"]["seat"] for e in record["events"] if e["type"] == "action_signed"}
    assert signers == {0, 1, 2}
    assert sum(caused[fault] for fault in FAULTS) > 0

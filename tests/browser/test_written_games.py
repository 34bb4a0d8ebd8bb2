"""The editor of the screen that checks a written game."""

import re

from playwright.sync_api import expect

from durak import notation
from durak.notation.syntax.verbs import VERBS

HEADER = "Rules: basic\nPlayers: A, B\nTrump: AS\n"
LEGAL, ILLEGAL = f"{HEADER}A attack 9C, B defend 10C", f"{HEADER}A attack 9C, B defend 7C"


def check(visitor, text):
    visitor.page.get_by_label("The game").fill(text)
    visitor.press("Check")


def test_the_verdict_on_an_earlier_text_is_not_shown_under_a_later_one(visitor):
    visitor.open("/#/check")
    held = []
    visitor.page.route("**/v1/check*", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/v1/check*"):
        check(visitor, LEGAL)
    check(visitor, ILLEGAL)
    visitor.sees("A rule is broken")
    with visitor.page.expect_event("requestfinished"):
        held[0].continue_()
    visitor.press("Step through it")
    visitor.follow("Back to the text")
    visitor.sees("A rule is broken")

    visitor.page.route("**/v1/check*", lambda route: held.append(route), times=1)
    with visitor.page.expect_request("**/v1/check*"):
        check(visitor, LEGAL)
    visitor.page.get_by_label("The game").fill(ILLEGAL)
    with visitor.page.expect_event("requestfinished"):
        held[1].continue_()
    visitor.settled()
    expect(visitor.page.locator(".report")).to_be_empty()


def test_a_faults_line_is_numbered_selected_and_kept_through_back(visitor):
    visitor.open("/#/check")
    text = "# A comment\n" * 40 + ILLEGAL
    check(visitor, text)
    visitor.sees("Line 44:")
    area, mark = visitor.page.get_by_label("The game"), visitor.page.locator(".line-numbers mark")
    expect(mark).to_have_text("44")
    expect(mark).to_be_in_viewport()
    selected = area.evaluate("a => a.value.slice(a.selectionStart, a.selectionEnd)")
    assert selected == "A attack 9C, B defend 7C"
    visitor.press("Step through it")
    expect(visitor.felt).to_be_visible()
    visitor.page.reload()
    expect(visitor.felt).to_be_visible()
    visitor.page.go_back()
    expect(area).to_have_value(text)
    visitor.sees("A rule is broken")


def test_the_help_has_every_verb_and_what_it_shows_can_be_read(visitor):
    visitor.open("/#/check")
    guide = visitor.page.locator(".notation-help")
    assert notation.check(guide.locator("pre").inner_text()).verdict == "legal"
    assert set(VERBS) <= set(re.findall(r"\w+", guide.inner_text()))
    for row in guide.get_by_role("row").all():
        texts = (f"{HEADER}A {move}" for move in row.get_by_role("cell").all_inner_texts())
        english, russian = (notation.check(text) for text in texts)
        assert english.verdict == russian.verdict != "unreadable"
        assert (english.fault and english.fault.rule) == (russian.fault and russian.fault.rule)

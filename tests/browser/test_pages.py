import re

import pytest
from playwright.sync_api import expect

from durak.rules import CATALOGUE
from durak_api.service.problems import PROBLEMS
from tests.support.api import KNOWN_DEAL, problem


@pytest.mark.parametrize("path", ["/", "/docs", "/rules", "/problems"])
def test_a_page_has_a_strict_policy_and_is_revalidated(http, path):
    reply = http.get(path)
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert not re.search(r"unsafe|\*|http", policy)
    assert reply.headers["Referrer-Policy"] == "no-referrer"
    assert reply.headers["Cache-Control"] == "no-cache"
    assert len(reply.headers.get_list("Date")) == 1
    assert http.get(path, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


def test_assets_have_their_type_and_are_revalidated(http):
    reply = http.get("/assets/screens/game.js")
    assert reply.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert reply.headers["Cache-Control"] == "no-cache"
    again = http.get(reply.url, headers={"If-None-Match": reply.headers["ETag"]})
    assert again.status_code == 304


@pytest.mark.parametrize("name", ["nothing.js", "templates/layout.html", "%2e%2e/settings.py", ""])
def test_anything_else_under_assets_is_the_usual_not_found(http, name):
    problem(http.get(f"/assets/{name}"), 404, "not_found")


def test_every_rule_and_error_has_an_anchor(http):
    for path, names in (("/rules", CATALOGUE), ("/problems", PROBLEMS)):
        assert re.findall('<article id="(.*?)"', http.get(path).text) == list(names)


def test_the_type_of_an_error_lands_on_its_rule_or_explanation(visitor, http):
    table, target = http.table(deals=KNOWN_DEAL), visitor.page.locator(":target")
    table.act(0, "attack 6C")
    refusal = table.post(1, "defend 7D").json()
    visitor.open(refusal["type"])
    expect(target).to_contain_text(refusal["sentence"])
    expect(target).to_be_in_viewport()
    target.locator("summary").click()
    expect(target.get_by_text("Seat 0 attacks with").first).to_be_visible()

    stale = table.post(1, "take", expected_version=1).json()
    visitor.open(stale["type"])
    expect(target).to_contain_text(stale["title"])
    expect(target).to_be_in_viewport()


@pytest.mark.parametrize("path", ["/docs", "/rules", "/problems"])
def test_a_slash_after_a_page_leads_to_the_page(http, path):
    reply = http.get(f"{path}/", follow_redirects=True)
    assert (reply.url.path, reply.content) == (path, http.get(path).content)


def test_the_examples_and_presets_of_the_rules_are_in_plain_words(visitor):
    visitor.open("/rules")
    places = visitor.page.locator(".example li, td:nth-child(n + 3)")
    lines = {" ".join(line.split()) for line in places.all_text_contents()}
    assert [line for line in lines if not line or re.search("_|None|True|False", line)] == []
    assert "At most five attacks until the first discard" in lines

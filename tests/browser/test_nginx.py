"""The page behind a real nginx with TLS, with the site in docs/deploy."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PLAIN_HOST, against_script
from tests.support.api import KNOWN_DEAL, Http
from tests.support.deployment import DEPLOY, Site


@pytest.fixture
def server(start_server, sqlite_db):
    limits = {"DURAK_RATE_LIMIT": "on", "DURAK_CREATE_LIMIT": "4/hour"}
    return start_server(sqlite_db, env={"DURAK_TRUSTED_PROXIES": "1", **limits})


@pytest.fixture
def proxied(server, tmp_path):
    site = Site(tmp_path / "machine", server_port=server.port)
    site.certify()
    enabled = site.root / "etc/nginx/sites-enabled/durak"
    enabled.write_text(site.moved((DEPLOY / "nginx.conf").read_text()))
    with site.running_nginx() as client:
        yield client


def test_a_signed_game_is_played_watched_replayed_and_verified(new_visitor, server, proxied):
    url = f"https://{PLAIN_HOST}:{proxied.base_url.port}"
    visitor = new_visitor(url, ignore_https_errors=True)
    with Http(server.url) as http:
        table = against_script(visitor, http, deals=KNOWN_DEAL, signatures=True)
        with proxied.stream("GET", f"/v1/games/{table.id}/stream?after=7", timeout=10) as stream:
            visitor.card("6C").click()
            assert any("6C" in line for line in stream.iter_lines())  # so it is not buffered
        table.act(1, "defend 7C")
        visitor.sees_on_table("6C", "7C")
        table.act(1, "resign")
    expect(visitor.prompt).to_contain_text("You win the game!")
    visitor.follow("Replay")
    expect(visitor.felt).to_be_visible()
    visitor.open(f"/#/verify/{table.id}")
    visitor.sees("Seat 0 signed each of its actions")
    visitor.open("/rules/")
    assert visitor.page.url.startswith(url)
    visitor.sees("wait-your-turn")

    visitor.open("/")
    visitor.press("Create table")
    invitation = visitor.page.get_by_label("Invitation to seat 1")
    expect(invitation).to_have_value(re.compile(f"^{url}/#/game/"))
    visitor.page.close()


def test_metrics_are_closed_and_a_client_cannot_name_its_own_address(proxied):
    assert proxied.get("/metrics").status_code == 403
    claims = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(5))
    replies = [proxied.post("/v1/games", json={}, headers=claim) for claim in claims]
    assert [reply.status_code for reply in replies] == [201] * 4 + [429]

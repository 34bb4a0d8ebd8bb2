"""Checks of the public feed share a server with other people, and leave its lobby tidy."""

import json
import re
import time
from contextlib import closing

import httpx
import pytest

from durak_api.cli.conform.feed import Feed
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.public_game import public_game
from tests.conform.faulty_proxy import faulty_proxy
from tests.support.cli import durak

WHOLE_GAME = "feeds/the-public-feed-has-no-gap-*"


@pytest.fixture
def http(shared_server):
    with httpx.Client(base_url=f"{shared_server.url}/v1", transport=httpx.HTTPTransport()) as http:
        yield http


def noting_public_games(ids, then=lambda game: None):
    def note(sent, body):
        if b'"public"' in sent.body:
            ids.append(json.loads(body)["id"])
            then(ids[-1])
        return body

    return note


def statuses(http, ids):
    return [http.get(f"/games/{game}").json()["status"] for game in ids]


def test_other_peoples_games_are_passed_over_and_the_past_is_not_read(shared_server, http):
    ids, cursors = [], []

    def open_and_cancel_a_table():
        game = http.post("/games", json={"visibility": "public", "hosted": True}).json()
        host = {"Authorization": f"Bearer {game['host_token']}"}
        http.delete(f"/games/{game['id']}", headers=host).raise_for_status()

    def play_elsewhere(sent):
        if sent.path.endswith("/actions"):
            open_and_cancel_a_table()
        elif re.match("/v1/(events|stream)", sent.path):
            cursors.append(httpx.URL(sent.path).params.get("cursor", "start"))

    open_and_cancel_a_table()
    with faulty_proxy(shared_server.port, play_elsewhere, noting_public_games(ids)) as url:
        done = durak("conform", url, "--only", "feeds/the-public-*")
    assert done.stdout.endswith("5 passed, 0 failed, 0 skipped, under revision 3.\n"), done.output
    assert statuses(http, ids) == ["finished", "finished"]
    assert cursors and "start" not in cursors


def test_an_endless_feed_of_other_games_is_given_up(shared_server, monkeypatch):
    def only_other_games(sent, body):
        is_a_page = re.match("/v1/events.cursor=(?!now)", sent.path)
        return b'{"events":[{"game":"other"}],"cursor":"start"}' if is_a_page else body

    monkeypatch.setattr(Feed, "_deadline", lambda _: time.monotonic() + 0.05)
    with faulty_proxy(shared_server.port, on_reply=only_other_games) as url:
        done = durak("conform", url, "--only", WHOLE_GAME)
    assert done.exit_code == 1 and "The feed lacks version 1 of game" in done.stdout


@pytest.mark.parametrize("broken", ["/players", "/events"], ids=["before the deal", "after it"])
def test_a_failed_check_ends_its_public_game(broken, shared_server, http):
    ids = []

    def hang_up(sent):
        if re.match(f"/v1/games/.*{broken}", sent.path):
            raise ConnectionAbortedError

    with faulty_proxy(shared_server.port, hang_up, noting_public_games(ids)) as url:
        done = durak("conform", url, "--only", WHOLE_GAME)
    assert done.exit_code == 1 and broken in done.stdout
    assert statuses(http, ids) == ["finished"]


def test_ctrl_c_ends_the_public_game(shared_server, http):
    with (
        closing(Probe(httpx.URL(shared_server.url), 30, pytest.fail, paced=False)) as probe,
        pytest.raises(SystemExit),
        public_game(probe) as game,
    ):
        raise SystemExit(130)
    assert statuses(http, [game.table.id]) == ["finished"]


def test_a_stranger_at_the_public_table_is_no_fault_of_the_server(shared_server, http):
    def sit_down(game):
        http.post(f"/games/{game}/players", json={"name": "Stranger"}).raise_for_status()

    ids = []
    with faulty_proxy(shared_server.port, on_reply=noting_public_games(ids, sit_down)) as url:
        done = durak("conform", url, "--only", WHOLE_GAME)
    assert done.exit_code == 0 and "skip  1 check. Someone else sat down" in done.stdout
    assert http.get(f"/games/{ids[0]}").json()["winners"] == [0]

"""The main jobs in Firefox, by Marionette: Playwright drives only its own build of it."""

import shutil
import socket
import subprocess
from contextlib import suppress

import pytest
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from durak_api import verify
from scripts.harness.server import free_port
from tests.browser.visitor import PATIENCE_MS, seeded_entropy
from tests.support.api import KNOWN_DEAL, Http, Table
from tests.support.hosting import try_join
from tests.support.needs import need
from tests.support.together import eventually


class Firefox:
    def __init__(self, driver, url):
        self._driver, self._url = driver, url

    def open(self, path):
        self._driver.navigate(self._url + path)
        self._driver.execute_script(seeded_entropy(), sandbox=None)

    def run(self, expression):
        return self._driver.execute_script(f"return {expression}", sandbox=None)

    def sees(self, text):
        with suppress(AssertionError):
            eventually(lambda: text in self.run("document.body.innerText"), PATIENCE_MS / 1000)
        assert text in self.run("document.body.innerText")

    def use(self, xpath, keys=None):
        """Clicks it, or types into it, once it is there and the page takes presses."""

        def attempt():
            try:
                found = self._driver.find_element("xpath", f"//body[not(@data-settling)]{xpath}")
                found.click() if keys is None else found.send_keys(keys)
            except (NoSuchElementException, StaleElementException):
                return False
            return True

        eventually(attempt, PATIENCE_MS / 1000)

    def press(self, name):
        self.use(f"//main//*[self::button or self::a][normalize-space() = '{name}']")

    def play(self, card):
        self.use(f"//button[contains(@class, 'playable')][.//*[@data-card = '{card}']]")

    def game_id(self):
        return self._driver.get_url().split("/")[5][:32]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    preferences = {"marionette.port": port, "network.dns.disabled": "true", "network.proxy.type": 0}
    lines = (f'user_pref("{name}", {value});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as process:
        try:
            eventually(lambda: listens(port), 90)  # Marionette's own wait leaves sockets open
            marionette = Marionette("127.0.0.1", port)
            marionette.start_session(timeout=90)
            yield marionette
            marionette.delete_session()
        finally:
            process.terminate()


@pytest.fixture
def firefox(driver, shared_server):
    browser = Firefox(driver, shared_server.url)
    browser.open("/problems")
    browser.run("localStorage.clear(), localStorage['durak.pace'] = '\"instant\"'")
    return browser


def test_an_invited_player_signs_moves_and_then_replays_and_verifies(firefox, http):
    table = http.create(deals=KNOWN_DEAL, hosted=True, signatures=True)
    own, other = table.created["invitations"]
    firefox.open(f"/#/game/{table.id}/invitation/{own}")
    firefox.press("Take a seat")
    firefox.sees("Waiting for 1 more player")
    table.tokens[1] = try_join(table, name="Script", invitation=other).json()["token"]
    firefox.play("6C")
    assert table.events(after=7, wait=30)[-1]["data"]["card"] == "6C"
    table.act(1, "defend 7C")
    firefox.press("End attack")
    firefox.sees("Script is attacking")
    table.act(1, "resign")
    firefox.sees("You win the game!")
    assert verify(table.read("/record")).valid

    firefox.open("/")
    firefox.sees("You won")
    firefox.open(f"/#/replay/{table.id}?v=10")
    firefox.sees("Script defends with 7")
    firefox.open(f"/#/verify/{table.id}")
    firefox.sees("This record checks out")
    firefox.sees("Seat 0 signed each of its actions")


def test_a_table_is_set_up_and_a_bot_is_added(firefox, http):
    firefox.open("/")
    firefox.press("Create table")
    firefox.press("Add bot")
    firefox.sees("Round 1")
    view = Table(http, http.get(f"/v1/games/{firefox.game_id()}").json()).view()
    assert (view["status"], view["rules"]["preset"]) == ("playing", "classic")
    assert firefox.run("document.querySelectorAll('.slot').length") == 6


def test_a_written_game_is_checked_and_the_language_is_switched(firefox):
    firefox.open("/#/check")
    firefox.use("//textarea", "Rules: basic\nPlayers: A, B\nTrump: AS\nA attack 9C, B defend 7C")
    firefox.press("Check")
    firefox.sees("A rule is broken")
    firefox.use("//option[@value = 'ru']")
    firefox.sees("Правила")


def test_a_feed_from_now_misses_nothing_when_it_reconnects(driver, start_server, sqlite_db):
    server = start_server(sqlite_db, env={"DURAK_STREAM_SECONDS": "0.2"})
    firefox = Firefox(driver, server.url)
    firefox.open("/problems")
    firefox.run("""(window.seen = [], window.feed = new EventSource("/v1/stream?cursor=now"),
        feed.onmessage = ({ data }) => seen.push(JSON.parse(data).game),
        feed.onerror = () => (window.hasBroken = true), null)""")
    eventually(lambda: firefox.run("window.hasBroken"))
    with Http(server.url) as http:
        game = http.create(visibility="public").id  # in the seconds before it reconnects
    assert eventually(lambda: firefox.run("seen")) == [game]
    firefox.run("feed.close()")

"""A person with a browser."""

import json
import re
import secrets

from playwright.sync_api import expect

from tests.support.api import Table

PATIENCE_MS = 60_000
# The browser maps this name to loopback, but does not trust it as it does localhost.
PLAIN_HOST = "durak.test"


def seeded_entropy():
    """A script that makes a page's random bytes follow from the test's seed, and never repeat."""
    return f"""{{
        const real = crypto.getRandomValues.bind(crypto);
        crypto.getRandomValues = (bytes) => {{
            if (bytes.length !== 16) return real(bytes); // the explorer's, which deals nothing
            bytes.set({list(secrets.token_bytes(12))});
            localStorage.draws = Number(localStorage.draws ?? 0) + 1;
            new DataView(bytes.buffer).setUint32(12, localStorage.draws);
            return bytes;
        }};
    }}"""


class Visitor:
    def __init__(self, browser, url, width=1280, pace="instant", height=800, **options):
        self.url = url
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            reduced_motion="reduce",
            **options,
        )
        # Not by `storage_state`, for which Playwright opens one more page.
        choose_pace = f"localStorage['durak.pace'] ??= '{json.dumps(pace)}'"
        self.context.add_init_script(f"if (origin !== 'null') {choose_pace}; {seeded_entropy()}")
        self.context.set_default_timeout(PATIENCE_MS)
        self.requests, self._errors, self._expected = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("weberror", lambda error: self._errors.append(str(error.error)))
        self.context.on("console", self._note_error)
        self.new_tab()

    def _note_error(self, message):
        if message.type == "error":
            self._errors.append(message.text)

    def new_tab(self):
        self.page = page = self.context.new_page()
        self.felt, self.prompt = page.locator(".felt"), page.locator(".prompt")
        self.hand = page.get_by_role("toolbar", name="Your hand")
        self.bout = page.get_by_role("list", name="Cards on the table")

    def expect_failed_requests(self, reason):
        """Chromium logs every refused or lost request, though the page handles it."""
        self._expected.append(f"^Failed to load resource.*{reason}")

    def complaints(self):
        errors = [e for e in self._errors if not any(re.search(p, e) for p in self._expected)]
        own = (f"{self.url}/", f"blob:{self.url}/", "data:")
        return errors + [f"outside request: {r}" for r in self.requests if not r.startswith(own)]

    def open(self, path):
        self.page.goto(self.url + path)

    def join(self, table, name="Visitor"):
        self.open(f"/#/game/{table.id}")
        self.take_seat(name)

    def take_seat(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Take a seat")
        expect(self.hand.or_(self.page.locator(".places .tag", has_text="you"))).to_be_visible()

    def settled(self):
        """For a moment after a press or a change, the page takes no press."""
        expect(self.page.locator("body")).not_to_have_attribute("data-settling", "")

    def stop_time(self):
        """The page's clock must have been installed. It then moves only with `clock.run_for`."""
        self.settled()
        self.page.clock.pause_at(self.page.evaluate("Date.now() / 1000") + 3)

    def key(self, key):
        self.settled()
        self.page.keyboard.press(key)

    def confirm(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def stored(self, name):
        return self.page.evaluate("name => JSON.parse(localStorage.getItem(name))", f"durak.{name}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()

    def card(self, card):
        return self.hand.locator(f"button:has([data-card='{card}'])")

    def cards_in(self, place):
        return place.locator("[data-card]").evaluate_all("all => all.map(c => c.dataset.card)")

    def sees_version(self, version):
        expect(self.felt).to_have_attribute("data-version", str(version))

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text)

    def sees_on_table(self, *cards):
        expect(self.bout.locator("[data-card]")).to_have_count(len(cards))
        assert self.cards_in(self.bout) == list(cards)

    def make_a_move(self):
        """Plays the first thing offered when the turn comes. False once the round is over."""
        offer = self.page.wait_for_function(
            """() => document.querySelector(".result") ?? document.querySelector(".playable")
                  ?? document.querySelector(".band button.primary")"""
        )
        version = self.page.evaluate(
            """(offer) => {
                if (offer.matches(".result")) return null;
                if (!offer.isConnected) return "redrawn";
                const { version } = offer.closest(".felt").dataset;
                offer.click();
                // The card may be one of a pair, or able to beat more than one attack.
                const chosen = document.querySelector(".slot[aria-pressed]:not(.sending)");
                document.querySelector(chosen ? ".band .primary" : "dialog .primary")?.click();
                return version;
            }""",
            offer,
        )
        if version == "redrawn":
            return self.make_a_move()
        if version is not None:
            self.page.wait_for_function(
                "(old) => document.querySelector('.felt').dataset.version !== old", arg=version
            )
        return version is not None

    @property
    def game_id(self):
        return re.search("[0-9a-f]{32}", self.page.url)[0]

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")


def against_script(visitor, http, seat=0, **body):
    """A game for two, with the visitor in `seat` and the test playing the other."""
    table = http.create(**body)
    if seat == 1:
        table.join("Script")
    visitor.join(table)
    if seat == 0:
        table.join("Script")
    visitor.sees_version(table.view()["version"])
    return table


def set_up(visitor, http, players=3, name="Host", **menus):
    """A table from the page's form. `menus` has values by the name of their control."""
    visitor.open("/")
    form = visitor.page.locator(".table-form")
    form.get_by_label("Your name").fill(name)
    for menu, value in {"players": players, **menus}.items():
        form.locator(f"select[name={menu}]").select_option(str(value))
    visitor.press("Create table")
    expect(visitor.button("Cancel game").or_(visitor.hand)).to_be_visible()
    return Table(http, http.get(f"/v1/games/{visitor.game_id}").json())


def invitation(host, seat):
    return host.page.get_by_label(f"Invitation to seat {seat}").input_value()


def mine(visitor):
    return visitor.page.get_by_role("region", name="Your games").get_by_role("listitem")

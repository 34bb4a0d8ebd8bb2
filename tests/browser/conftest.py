import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import PATIENCE_MS, PLAIN_HOST, Visitor
from tests.support.api import Http
from tests.support.needs import need

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Each profile would otherwise start renderers for an address bar that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "SpareRendererForSitePerProcess,MediaRouter,Translate,HttpsUpgrades,PaintHolding",
]


# The headless shell is the same engine without the browser's windows, and costs much less.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


# Not for the whole session: Playwright keeps an event loop running in the thread that starts it.
@pytest.fixture(scope="package")
def chromium():
    found = filter(None, map(shutil.which, _PROGRAMS))
    program = need(next(found, None), "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def http(shared_server):
    with Http(shared_server.url) as client:
        yield client


@pytest.fixture
def new_visitor(chromium, shared_server):
    """Each has their own profile. A console error or outside request fails the test."""
    visitors = []

    def arrive(url=shared_server.url, **options):
        visitors.append(Visitor(chromium, url, **options))
        return visitors[-1]

    yield arrive
    complaints = [complaint for visitor in visitors for complaint in visitor.complaints()]
    for visitor in visitors:
        visitor.context.close()
    assert complaints == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()

import re

import pytest
from playwright.sync_api import expect

from durak.rules import CATALOGUE
from durak_api.http.languages import translated
from tests.support.api import KNOWN_DEAL

# Names, commands, links, rules' ids and keys.
_NOT_ENGLISH = (
    r"Durak|API|English|Bahasa Melayu|durak (verify|play)|http\S*|\S*[a-z]-\S*|--\S*|[0-9a-f]{16,}"
)


def test_a_russian_browser_gets_russian_on_every_screen_and_in_refusals(new_visitor, http):
    visitor = new_visitor(locale="ru-RU")
    visitor.expect_failed_requests("409")
    table = http.create(deals=KNOWN_DEAL)
    table.join("Север")

    def latin_words():
        text = visitor.page.locator("body").evaluate(
            """(body) => [body.innerText, ...[...body.querySelectorAll("[aria-label]")].map(
                (each) => each.ariaLabel)].join(" ")"""
        )
        return set(re.findall("[A-Za-z]{2,}", re.sub(_NOT_ENGLISH, " ", text))) - {"RU"}

    visitor.open(f"/#/game/{table.id}")
    expect(visitor.page.locator("html")).to_have_attribute("lang", "ru")
    visitor.sees("Ждём: ещё 1 игрок")
    assert latin_words() == set()
    visitor.press("Сесть за стол")
    visitor.page.locator(".slot:has([data-card='7D'])").click()
    rule = CATALOGUE["wait-your-turn"]
    visitor.sees(translated(rule.id, rule.sentence, "ru"))
    assert latin_words() == set()
    table.act(0, "resign")
    for screen, landmark in [("game", "Реванш"), ("replay", "Коны|Партия"), ("verify", "Доказано")]:
        visitor.open(f"/#/{screen}/{table.id}")
        visitor.sees(re.compile(landmark))
        assert latin_words() == set(), screen


@pytest.mark.parametrize("locale", ["de-DE", "ru-RU"])
def test_the_switch_wins_over_the_browser_and_is_remembered(new_visitor, locale):
    visitor = new_visitor(locale=locale)
    visitor.open("/")
    visitor.sees("Set up a table" if locale == "de-DE" else "Свой стол")
    visitor.page.locator(".language select").select_option("ms")
    visitor.sees("Sediakan meja")
    visitor.new_tab()
    visitor.open("/")
    visitor.sees("Main sekarang")
    visitor.page.get_by_role("link", name="Peraturan").click()
    rule = CATALOGUE["wait-your-turn"]
    visitor.sees(translated(rule.id, rule.sentence, "ms"))

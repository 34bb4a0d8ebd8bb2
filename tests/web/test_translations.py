import json
import re
import shutil
import subprocess

import httpx
import pytest

from scripts.translations import page_counts, page_sentences
from tests.support.needs import need


@pytest.fixture(scope="module")
def http(shared_server):
    with httpx.Client(base_url=shared_server.url, trust_env=False) as client:
        yield client


def gaps(text):
    return sorted(re.findall(r"\{\w+\}", text))


def as_the_page_imports_it(module):
    command = [need(shutil.which("node"), "Node"), "--input-type=module"]
    script = module.replace(b"export default", b"const words =", 1)
    script += b"console.log(JSON.stringify(words))"
    return json.loads(subprocess.run(command, input=script, capture_output=True, timeout=60).stdout)


@pytest.mark.parametrize(
    ("language", "cards"),
    [("ru", ["{count} карта", "{count} карты", "{count} карт"]), ("ms", ["{count} kad"])],
)
def test_a_catalogue_has_every_sentence_of_the_page_with_its_gaps(http, language, cards):
    catalogue = as_the_page_imports_it(http.get(f"/assets/i18n/{language}.js").content)
    assert catalogue.keys() == page_sentences() | page_counts()
    assert catalogue["{count} card"] == cards
    for english, forms in catalogue.items():
        for form in forms if isinstance(forms, list) else [forms]:
            assert form and gaps(form) == gaps(english), english


def test_a_catalogue_is_served_like_any_other_script(http):
    reply = http.get("/assets/i18n/ru.js")
    assert reply.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert reply.headers["Cache-Control"] == "no-cache"
    assert http.get(reply.url, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304
    for other in ("en", "de"):
        assert http.get(f"/assets/i18n/{other}.js").status_code == 404

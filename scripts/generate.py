"""Rewrites every generated file: `python -m scripts.generate`. A test fails while one is stale."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from durak_api.http.languages import TRANSLATIONS
from scripts.contract.document import contract_text
from scripts.contract.sandbox import sandbox_contract_text
from scripts.rule_pages import conformance_examples, rules_page
from scripts.translations import catalogue_text

ROOT = Path(__file__).parent.parent
GENERATED: dict[str, Callable[[], str]] = {
    "openapi.yaml": contract_text,
    "api/durak_api/sandbox/openapi.yaml": sandbox_contract_text,
    "docs/rules.md": rules_page,
    "tests/conformance/examples.jsonl": conformance_examples,
    **{
        f"api/durak_api/http/locale/{language}.po": partial(catalogue_text, language)
        for language in TRANSLATIONS
    },
}

if __name__ == "__main__":
    for name, make in GENERATED.items():
        (ROOT / name).write_text(make(), encoding="utf-8", newline="\n")
        print(f"wrote {name}")

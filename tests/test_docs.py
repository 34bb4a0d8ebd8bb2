"""The examples in the README and the docs are run as they stand."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields

import pytest

from durak_api.settings import Settings, variable
from scripts.generate import ROOT
from tests.support.needs import need

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Its examples need a database and run until killed, so tests/application runs them.
EXAMPLE_PAGES = [page for page in PAGES if page.name != "projections.md"]
DEFAULT_URL = "http://127.0.0.1:8000"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def run(command, script, server, folder):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    script = script.replace(DEFAULT_URL, server.url)
    env = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        [*command, script], cwd=folder, env=env, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(b, id=f"{p.stem}-{n}")
        for p in EXAMPLE_PAGES
        for n, b in enumerate(blocks(p, "python"))
    ],
)
def test_a_python_example_runs(script, shared_server, tmp_path):
    output = run([sys.executable, "-c"], script, shared_server, tmp_path)
    assert bool(output) == ("print(" in script)
    for promised in re.findall(r"print\(.*\)  # (.*)", script):
        assert promised in output.splitlines()


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("README.md", ['"events":[{']),
        ("docs/clients.md", ['"events":[{', "rule_violation", "VALID"]),
    ],
)
def test_the_curl_examples_reach_an_accepted_move(page, expected, shared_server, tmp_path):
    need(shutil.which("curl") and shutil.which("bash"), "curl or bash")
    script = "\n".join(block for block in blocks(ROOT / page, "sh") if "$API" in block)
    output = run(["bash", "-euo", "pipefail", "-c"], script, shared_server, tmp_path)
    assert all(text in output for text in expected), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]+))?\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub("[^a-z0-9 -]", "", h.lower()).replace(" ", "-") for h in headings
            ]


def test_every_setting_is_documented():
    page = (ROOT / "docs/operations.md").read_text("utf-8")
    assert [f.name for f in fields(Settings) if f"`{variable(f.name)}`" not in page] == []

import shutil
import sys
from pathlib import Path

from durak_api.sandbox.faults import FAULTS
from scripts.generate import ROOT
from tests.contract.tools import documented, run
from tests.support.faults import EVERY_CALL, PLAYING, assert_clean, order
from tests.support.needs import need


def test_a_generated_python_client_plays_a_game_with_no_warning_or_edit(shared_server, tmp_path):
    options = ("--output-path", "generated", "--meta", "none", "--fail-on-warning")
    output = run(
        "openapi-python-client", "generate", "--path", ROOT / "openapi.yaml", *options, cwd=tmp_path
    )
    assert "warning" not in output.lower()
    script = Path(__file__).with_name("generated_client_game.py")
    assert "Winners: [" in run(
        sys.executable, script, shared_server.url, cwd=tmp_path, PYTHONPATH="."
    )


def test_the_typescript_example_passes_tsc_and_is_clean_under_every_fault(
    shared_server, sandbox, tmp_path
):
    """One test, since installing the tools is much of its time."""
    npm, example = need(shutil.which("npm"), "Node"), "docs/examples/typescript"
    skipped = shutil.ignore_patterns("node_modules", "dist", "api.d.ts")
    folder = shutil.copytree(ROOT / example, tmp_path / example, ignore=skipped)
    shutil.copy(ROOT / "openapi.yaml", tmp_path)
    run(npm, "ci", "--prefer-offline", "--no-audit", cwd=folder)
    run(npm, "run", "build", cwd=folder)
    assert "Winners: " in run("node", "dist/play.js", shared_server.url, cwd=folder)

    (folder / "client.test.mjs").write_text(documented("js", "node:test"))
    options = "--strict --allowJs --checkJs --noEmit --target es2022 --module nodenext"
    run(folder / "node_modules/.bin/tsc", *options.split(), "client.test.mjs", cwd=folder)

    for fault in FAULTS:
        sandbox.reset()
        # A stall lasts until the example gives up, and no client outlives its lost game.
        operations = {"stall": PLAYING[-1:], "lose_events": PLAYING}.get(fault, EVERY_CALL)
        for operation in operations:
            order(sandbox, fault, operation)
        assert "Winners: " in run("node", "dist/play.js", sandbox.url, cwd=folder), fault
        assert_clean(sandbox)

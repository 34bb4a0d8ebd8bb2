"""Lints and type-checks the page's folders. Its oldest files, which are not typed, are left out."""

import shutil
from pathlib import Path

from scripts.generate import ROOT
from tests.contract.tools import documented, run
from tests.support.needs import need

WEB = ROOT / "api/durak_api/web"
UNTYPED = {
    *"api bytes cards dom explorer findings hand links lobby main mistakes playback prompt".split(),
    *"record-file saved seating shuffle sidebar story table table-form timeline verify".split(),
    *"waiting-room words screens/game screens/home screens/replay screens/verify".split(),
}
MISUSE = """// @ts-check
/** @param {import("../contract.js").Game} view */
export const turnIn = (view) => view.round?.whose_turn;
"""


def test_every_other_file_asks_to_be_checked_and_is_in_a_folder():
    for path in WEB.rglob("*.js"):
        name = path.relative_to(WEB).with_suffix("").as_posix()
        if name not in UNTYPED:
            assert "// @ts-check\n" in path.read_text("utf-8")[:400], name
            assert path.parent not in (WEB, WEB / "screens"), name


def test_biome_and_tsc_find_no_fault_and_tsc_knows_the_contract(tmp_path):
    npm, tools = need(shutil.which("npm"), "Node"), tmp_path / "node_modules/.bin"
    shutil.copytree(WEB, tmp_path / "web")
    for file in Path(__file__).parent.glob("*.json"):
        shutil.copy(file, tmp_path)
    run(npm, "ci", "--prefer-offline", "--no-audit", "--no-update-notifier", cwd=tmp_path)
    examples = tmp_path / "examples"
    examples.mkdir()
    for name in ("play.ts", "retrying.ts"):
        shutil.copy(ROOT / "docs/examples/typescript" / name, examples)
    (examples / "client.test.mjs").write_text(documented("js", "node:test"))
    run(tools / "biome", "ci", "--error-on-warnings", cwd=tmp_path)

    run(tools / "openapi-typescript", ROOT / "openapi.yaml", "-o", "api.d.ts", cwd=tmp_path)
    (tmp_path / "web/play/misuse.js").write_text(MISUSE)
    [complaint] = run("sh", "-c", f"! {tools / 'tsc'}", cwd=tmp_path).splitlines()
    assert complaint.startswith("web/play/misuse.js") and "whose_turn" in complaint

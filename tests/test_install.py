"""The product as it is installed, away from the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from durak_api import verify
from scripts.generate import ROOT
from tests.support.api import Http
from tests.support.needs import need


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"__pycache__"}


def wheel_from_sdist(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    run("tar", "xf", *folder.glob("*.tar.gz"), "--strip-components=1", cwd=folder)
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=folder)
    return str(*folder.glob("dist/*.whl"))


def git_url(folder):
    need(shutil.which("git") and (ROOT / ".git").exists(), "A git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel_from_sdist, git_url])
def test_an_installed_server_runs_a_game_and_serves_its_contract_and_pages(
    source, tmp_path, sqlite_db, start_server
):
    home, build = tmp_path / "venv", tmp_path / "build"
    build.mkdir()
    venv.create(home, symlinks=True)
    # It borrows this environment's packages, but not the .pth file that points at the checkout.
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = home / "bin/python"
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed")
    run(python, "-m", "pip", "install", *options, source(build), cwd=tmp_path)
    found = run(
        python,
        "-c",
        "import durak, durak_api; print(durak.__file__, durak_api.__file__)",
        cwd=tmp_path,
    )
    assert all(Path(path).is_relative_to(packages) for path in found.split())

    server = start_server(sqlite_db, program=[str(home / "bin/durak")])
    with Http(server.url) as http:
        table = http.table(rules={"points_to_win": 1, "deck_size": 24})
        assert table.play()["winners"] and verify(table.read("/record")).valid
        assert http.get("/openapi.yaml").text.splitlines()[1] == "openapi: '3.1.0'"
        for page in ("/", "/docs", "/rules", "/problems"):
            assets = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css))"', http.get(page).text)
            assert assets and all(http.get(asset).status_code == 200 for asset in assets)

    rounds = run(home / "bin/durak", "conform", server.url, "--only", "rounds/open-1", cwd=tmp_path)
    assert "ok    rounds/open-1" in rounds
    data = "durak_api/cli/conform/rounds"
    assert names_in(packages / data) == names_in(ROOT / "api" / data)
    for folder in ("durak_api/schemathesis_hooks", "durak_api/sandbox"):
        assert names_in(packages / folder) == names_in(ROOT / "api" / folder)


def test_all_that_the_default_install_needs_comes_as_wheels(tmp_path):
    """So nobody needs a compiler. pip refuses a package, or a build tool, that has no wheel."""
    pip = (sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed")
    pinned = ("-c", ROOT / "requirements.lock")
    output = run(*pip, "--only-binary=:all:", *pinned, ROOT, cwd=tmp_path)
    assert re.search(r"Would install .*\bgunicorn-\d", output)

"""Programs, rule packs and pickles from a release work with today's library.

Each test runs for every folder tests/fixtures/library-*. `make_library.py` there made them.
"""

import json
import os
import subprocess
import sys

import pytest

from scripts.generate import ROOT
from tests.compatibility.seeded_games import digest
from tests.compatibility.transcripts import read_lines
from tests.support.cli import durak
from tests.support.released_stores import LIBRARIES

pytestmark = pytest.mark.parametrize("folder", LIBRARIES, ids=lambda folder: folder.name)


@pytest.fixture
def packs(folder, write_pack):
    return [write_pack(path.read_text(), path.stem) for path in sorted(folder.glob("*.py"))]


def test_released_pickles_load_in_a_new_process_and_play_on_as_they_did(folder):
    done = subprocess.run(
        [sys.executable, "-B", "-W", "error", "-m", "tests.compatibility.pickles", folder],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((folder / "pickles.json").read_text())


def test_seeded_games_have_the_released_views_refusals_and_events(folder, packs):
    released = read_lines(folder / "games.jsonl")
    assert [digest(game["seed"], game["packs"]) for game in released] == released


def test_released_rule_packs_pass_their_own_tests(folder, packs):
    assert packs
    for pack in packs:
        result = durak("rules", "test", pack, "--rounds", 5)
        assert result.exit_code == 0, result.output

from tests.compatibility.games import RELEASES
from tests.support.cli import durak


def test_the_version_tells_this_release_from_every_frozen_one():
    assert durak("--version").output.split()[-1].startswith(f"0.{len(RELEASES) + 1}.")

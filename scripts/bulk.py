"""Runs the bulk checks at full size: `python -m scripts.bulk [PYTEST ARGUMENTS]`.

These are the tests marked `bulk`, which repeat one check over many games, positions or forgeries.
The ordinary test run takes a small seeded sample of each.
"""

import os
import subprocess
import sys
from pathlib import Path

FULL_SIZE_VARIABLE = "FULL_SIZE_TESTS"


def main(arguments: list[str]) -> int:
    return subprocess.call(
        [sys.executable, "-m", "pytest", "-n", "3", "-m", "bulk", *arguments],
        cwd=Path(__file__).resolve().parent.parent,
        env=os.environ | {FULL_SIZE_VARIABLE: "1"},
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

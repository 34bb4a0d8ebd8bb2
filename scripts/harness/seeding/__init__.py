"""Repeatable luck for a test and for every Python process that it starts.

A deal depends on the server's secret and on the players' entropy, which all come from `secrets`.
Python imports `sitecustomize` as it starts, so with this folder on `PYTHONPATH` the real `durak`
command is seeded, and the product needs no setting for it.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from scripts.harness.seeding.sitecustomize import FOLDER_VARIABLE, SeededBytes


@contextmanager
def seeded_processes(folder: Path) -> Iterator[None]:
    """Seed `secrets` in this process and its children, keeping their shared state in `folder`."""
    search_path = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
    env = {FOLDER_VARIABLE: str(folder), "PYTHONPATH": os.pathsep.join(search_path)}
    with (
        mock.patch.dict(os.environ, env),
        mock.patch("random.SystemRandom.randbytes", SeededBytes(str(folder))),
    ):
        reseed("")
        yield


def reseed(name: str) -> None:
    """Switch every process, running servers included, to the sequence of this name.

    A name that comes up again goes on where it stopped, so that no game's id is drawn twice.
    """
    folder = Path(os.environ[FOLDER_VARIABLE])
    draft = folder / "seed.new"
    draft.write_text(hashlib.sha256(name.encode()).hexdigest())
    draft.replace(folder / "seed")

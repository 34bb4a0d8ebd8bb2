"""The programs that we compare with. They are installed for the run, in its own folder."""

import importlib
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from durak import Game
from scripts.benchmark.load import TABLES
from scripts.harness.server import await_answer, free_port

_NODE_PACKAGES = ("boardgame.io@0.50.2", "node-persist@3.1.3")


class BoardgameIo:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir()
        subprocess.run(["npm", "install", "-s", "--prefix", folder, *_NODE_PACKAGES], check=True)
        self._node = ["node", shutil.copy(Path(__file__).with_name("boardgame_peer.cjs"), folder)]

    @contextmanager
    def server(self, on_files: bool) -> Iterator[int]:
        port, store = free_port(), [tempfile.mkdtemp(dir=self._folder)] if on_files else []
        command = ["env", "NODE_ENV=production", *self._node, "server", str(port), *store]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            try:
                if not await_answer(f"http://127.0.0.1:{port}/games", process):
                    raise RuntimeError("boardgame.io did not start")
                yield port
            finally:
                process.kill()

    def rate(self, port: int, seconds: float) -> float:
        command = [*self._node, "load", str(port), str(seconds), str(TABLES)]
        return float(subprocess.check_output(command, timeout=seconds + 60))


def install_durakgame(folder: Path) -> Any:
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", str(folder)]
    subprocess.run([*pip, "durakgame==1.0.4"], check=True, capture_output=True)
    sys.path.append(str(folder))
    return importlib.import_module("durakgame")


def durakgame_rate(durakgame: Any, seconds: float) -> float:
    """Its players never throw in after a take, as in `basic`.

    In 1.0.4 cards thrown in stay in the thrower's hand too, so such games slow down and never end.
    """
    rng, made = random.Random(0), 0
    finishing = durakgame.FinishingMove

    def next_move(player: object, state: object, options: list[object]) -> int:
        nonlocal made
        made += 1
        return 0 if type(options[0]) is finishing else rng.randrange(len(options))

    player = type("Player", (durakgame.Player,), {"nextMove": next_move})
    began = time.perf_counter()
    while time.perf_counter() - began < seconds:
        durakgame.play(player(), player(), moveLimit=1000)
    return made / (time.perf_counter() - began)


def library_rate(seconds: float) -> float:
    rng, made, began = random.Random(0), 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        game = Game(seed=made)
        while actions := game.legal_actions:
            game.play(actions[rng.randrange(len(actions))])
            made += 1
    return made / (time.perf_counter() - began)

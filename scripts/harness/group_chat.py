"""The chat bot in the docs as a process, for the tests and the benchmark to run as it stands."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

_BACKENDS = Path(__file__).parents[2] / "docs/backends.md"


def documented_bot(url: str) -> str:
    [source] = re.findall(r"^```py\n(.*?)^```", _BACKENDS.read_text("utf-8"), re.DOTALL | re.M)
    return edited(source, "http://127.0.0.1:8000", url)


def edited(source: str, old: str, new: str) -> str:
    if source.count(old) != 1:
        raise ValueError(f"The documented bot does not have {old!r} exactly once.")
    return source.replace(old, new)


class GroupChat:
    """The chat service's side of the bot. Leaving the block kills the bot."""

    def __init__(self, source: str, folder: Path, client_key: str = "") -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", source],
            cwd=folder,
            env={**os.environ, "DURAK_CLIENT_KEY": client_key},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._process.communicate()

    def kill(self) -> None:
        self._process.kill()

    def send(self, chat: str, user: str, text: str) -> None:
        message = json.dumps({"chat": chat, "user": user, "text": text})
        print(message, file=self._process.stdin, flush=True)

    def messages(self) -> Iterator[dict[str, Any]]:
        assert self._process.stdout is not None
        yield from map(json.loads, self._process.stdout)
        raise RuntimeError("The bot has stopped.")

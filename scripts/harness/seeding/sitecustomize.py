"""Runs at the start of every Python process that a test starts, so it imports very little."""

import hashlib
import os
import random
from pathlib import Path

FOLDER_VARIABLE = "SEEDED_LUCK_FOLDER"
_BOT_SEED_BYTES = 6


class SeededBytes:
    """Stands in for the system's random bytes. All processes draw from the same sequences.

    Each length has a sequence of its own, so that naming a temporary file changes no deal.
    """

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._last_drawn: dict[str, int] = {}

    def __call__(self, length: int) -> bytes:
        sequence = f"{(self._folder / 'seed').read_text()}-{length}"
        # Bots draw at moments that no test controls, even after their test has ended.
        number = 0 if length == _BOT_SEED_BYTES else self._claim_next(sequence)
        return hashlib.shake_256(f"{sequence}-{number}".encode()).digest(length)

    def _claim_next(self, sequence: str) -> int:
        """Only one process can create a file, and an empty one fits even on a full disk."""
        number = self._last_drawn.get(sequence, 0)
        while True:
            number += 1
            try:
                (self._folder / f"{sequence}-{number}").touch(exist_ok=False)
            except FileExistsError:
                continue
            self._last_drawn[sequence] = number
            return number


if __name__ == "sitecustomize" and FOLDER_VARIABLE in os.environ:
    seeded_bytes = SeededBytes(os.environ[FOLDER_VARIABLE])
    random.SystemRandom.randbytes = seeded_bytes  # type: ignore[assignment]
    random.seed(seeded_bytes(20))  # for the docs' examples
    # The server thinks at the lowest priority, which on a busy machine means hardly at all.
    os.nice = lambda increment: 0

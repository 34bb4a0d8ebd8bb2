"""Seats kept between runs, in files that only their owner can read."""

import hashlib
import json
import os
import secrets
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from durak.text import decode_text
from durak_api.settings import SetupError


def home() -> Path:
    folder = Path(os.environ.get("DURAK_HOME") or user_data_path("durak", appauthor=False))
    try:
        (folder / "seats").mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot keep games in {folder}: {error.strerror}. Set DURAK_HOME."
        ) from None
    return folder


@dataclass(frozen=True)
class SavedSeat:
    """It is saved before joining. Repeating the join gives the seat back, so none is ever lost."""

    server: str | None  # none for a game on this computer
    game: str
    name: str
    entropy: str = field(default_factory=lambda: secrets.token_hex(16))
    # The idempotency key of the join. Saved files fix the names of these fields.
    key: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    invitation: str | None = field(default=None, repr=False)
    host_token: str | None = field(default=None, repr=False)
    links: list[str] = field(default_factory=list, repr=False)  # that a host has to send
    signing_key: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)  # if repeating the join would not give it

    def save(self) -> Self:
        with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as draft:
            json.dump(asdict(self), draft)
        Path(draft.name).replace(self._path)
        return self

    def secret_for(self, purpose: str) -> str:
        """The same after a crash, so that a request can be repeated."""
        return hashlib.sha256(f"{purpose} {self.key}".encode()).hexdigest()

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    @property
    def _path(self) -> Path:
        return home() / "seats" / f"{hashlib.sha256(self.key.encode()).hexdigest()[:16]}.json"


def saved_seats() -> list[SavedSeat]:
    """Most recently played first."""
    seats = []
    for path in sorted((home() / "seats").glob("*.json"), key=os.path.getmtime, reverse=True):
        try:
            seats.append(SavedSeat(**json.loads(decode_text(path.read_bytes()))))
        except (ValueError, TypeError):
            raise SetupError(f"{path} is not a saved seat: move it away.") from None
    return seats

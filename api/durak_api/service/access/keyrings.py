"""Keyrings: one secret for many seats.

Each secret has a stream, named by its hash. The first event gives the keyring's id, which outlives
its secrets, and a second says that the secret has been replaced.
"""

from collections.abc import Callable

from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.service.access.tokens import KEYRING_PREFIX, derived_token, token_hash
from durak_api.service.problems import Problem
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Conflict


class Keyrings:
    def __init__(
        self, app: DurakApplication, random_bytes: Callable[[int], bytes], now: Callable[[], str]
    ) -> None:
        self._app, self._random_bytes, self._now = app, random_bytes, now

    def create(self) -> str:
        token = KEYRING_PREFIX + derived_token(self._random_bytes(32), "keyring", b"")
        self._app.save(self._opening(token, self._random_bytes(16).hex(), "keyring_created"))
        return token

    def id_of(self, hashed_token: str) -> str:
        """Raises `unauthorized` unless it is a keyring's current token."""
        events = self._app.raw_events.read(_stream_of(hashed_token))
        if len(events) != 1:
            raise _unknown()
        return str(events[0].body["keyring"])

    def replace_token(self, token: str, nonce: bytes) -> str:
        """With the same nonce, the old token gets the new one again."""
        new = KEYRING_PREFIX + derived_token(token.encode(), "keyring", nonce)
        stream = _stream_of(token_hash(token))
        while len(events := self._app.raw_events.read(stream)) == 1:
            closing = DurakEvent(stream, 2, "keyring_token_replaced", {"by": token_hash(new)})
            opening = self._opening(new, events[0].body["keyring"], "keyring_token_issued")
            try:
                self._app.save(closing, opening, expected=[ExpectedVersion(stream, 1)])
            except Conflict:
                continue
            return new
        if not events or events[-1].body.get("by") != token_hash(new):
            raise _unknown()
        return new

    def _opening(self, token: str, keyring: str, kind: str) -> DurakEvent:
        return DurakEvent(
            _stream_of(token_hash(token)), 1, kind, {"keyring": keyring, "at": self._now()}
        )


def expected_while_current(hashed_token: str) -> ExpectedVersion:
    """An append that expects this version is refused once the keyring's token has been replaced."""
    return ExpectedVersion(_stream_of(hashed_token), 1)


def _stream_of(hashed_token: str) -> str:
    return f"keyrings/{hashed_token}"


def _unknown() -> Problem:
    return Problem("unauthorized", "This is no keyring's token, or it has been replaced.")

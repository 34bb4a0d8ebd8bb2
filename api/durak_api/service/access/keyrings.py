"""Keyrings: one secret for many seats.

Each secret has a stream, named by its hash. The first event gives the keyring's id, which outlives
its secrets, and a second says that the secret has been replaced.
"""

from collections.abc import Callable

from durak_api.service.access.tokens import KEYRING_PREFIX, derived_token, token_hash
from durak_api.service.problems import Problem
from durak_api.store.base import Store
from durak_api.store.errors import Conflict
from durak_api.store.rows import End, Row


class Keyrings:
    def __init__(
        self, store: Store, random_bytes: Callable[[int], bytes], now: Callable[[], str]
    ) -> None:
        self._store, self._random_bytes, self._now = store, random_bytes, now

    def create(self) -> str:
        token = KEYRING_PREFIX + derived_token(self._random_bytes(32), "keyring", b"")
        self._store.append([self._opening(token, self._random_bytes(16).hex(), "keyring_created")])
        return token

    def id_of(self, hashed_token: str) -> str:
        """Raises `unauthorized` unless it is a keyring's current token."""
        rows = self._store.read(_stream_of(hashed_token))
        if len(rows) != 1:
            raise _unknown()
        return str(rows[0].body["keyring"])

    def replace_token(self, token: str, nonce: bytes) -> str:
        """With the same nonce, the old token gets the new one again."""
        new = KEYRING_PREFIX + derived_token(token.encode(), "keyring", nonce)
        stream = _stream_of(token_hash(token))
        while len(rows := self._store.read(stream)) == 1:
            closing = Row(stream, 2, "keyring_token_replaced", {"by": token_hash(new)})
            opening = self._opening(new, rows[0].body["keyring"], "keyring_token_issued")
            try:
                self._store.append([closing, opening], ends=[End(stream, 1)])
            except Conflict:
                continue
            return new
        if not rows or rows[-1].body.get("by") != token_hash(new):
            raise _unknown()
        return new

    def _opening(self, token: str, keyring: str, kind: str) -> Row:
        return Row(_stream_of(token_hash(token)), 1, kind, {"keyring": keyring, "at": self._now()})


def end_while_current(hashed_token: str) -> End:
    """An append that states this end is refused once the keyring's token has been replaced."""
    return End(_stream_of(hashed_token), 1)


def _stream_of(hashed_token: str) -> str:
    return f"keyrings/{hashed_token}"


def _unknown() -> Problem:
    return Problem("unauthorized", "This is no keyring's token, or it has been replaced.")

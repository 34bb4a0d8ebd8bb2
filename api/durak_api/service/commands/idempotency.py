"""Idempotency keys.

A key's outcome is a one-event stream, appended with the command's own events. The log's unique
(stream, version) key then lets exactly one of any number of repeats take effect, on any server.
"""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

from durak_api.audit.format.chain import canonical
from durak_api.service.problems import Problem
from durak_api.store.base import Store
from durak_api.store.rows import Row
from durak_api.util.quoted_string import unquoted


class Retry(NamedTuple):
    """A request's idempotency key and parsed body."""

    key: str
    body: object
    before_storing_refusal: Callable[[], None]  # may raise, to limit their number


class Memo:
    """The place in the store for the outcome of one key, within a game and a seat or command."""

    def __init__(self, store: Store, retry: Retry, owner: str, scope: str) -> None:
        self._store, self.retry = store, retry
        self.key = unquoted(retry.key)
        # The first release stored a quoted key with its quotes.
        if self.key != retry.key and store.read(_stream_of(owner, scope, retry.key)):
            self.key = retry.key
        self._stream = _stream_of(owner, scope, self.key)
        self._fingerprint = hashlib.sha256(canonical(retry.body)).hexdigest()[:32]

    def accepted(self, game: str, first: int, last: int) -> Row:
        return self._row("request_accepted", {"game": game, "first": first, "last": last})

    def refused(self, problem: Problem) -> Row:
        outcome = {"code": problem.code, "detail": problem.detail, "extra": problem.extra}
        return self._row("request_refused", outcome)

    def stored(self) -> Row | None:
        """The outcome of the first request with this key, if there has been one."""
        return next(iter(self._store.read(self._stream)), None)

    def recall(self, outcome: Row) -> tuple[str, int, int]:
        """The game and the versions that the first request added. A refusal is raised again."""
        body = outcome.body
        if body["fingerprint"] != self._fingerprint:
            detail = "This Idempotency-Key was first sent with a different body."
            raise Problem("idempotency_key_reused", detail)
        if outcome.type == "request_refused":
            raise Problem(body["code"], body["detail"], **body["extra"])
        return body["game"], body["first"], body["last"]

    def _row(self, kind: str, outcome: dict[str, Any]) -> Row:
        return Row(self._stream, 1, kind, {"fingerprint": self._fingerprint, **outcome})


def _stream_of(owner: str, scope: str, key: str) -> str:
    digest = hashlib.sha256(f"{scope}\n{key}".encode()).hexdigest()
    return f"{owner}/{digest[:32]}"

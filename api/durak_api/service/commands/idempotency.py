"""Idempotency keys.

A key's outcome is a one-event stream, appended with the command's own events. The log's unique
index on (stream, version) then lets exactly one of any number of repeats take effect, on any
server.
"""

import hashlib
import hmac
from collections.abc import Callable
from typing import Any, NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.audit.format.chain import canonical
from durak_api.service.problems import Problem
from durak_api.util.quoted_string import unquoted


class IdempotentRequest(NamedTuple):
    """A request's idempotency key and parsed body."""

    key: str
    body: object
    before_storing_refusal: Callable[[], None]  # may raise, to limit their number
    is_erasable: bool = False  # the body may hold text of which the log must keep no trace


class IdempotencyRecord:
    """The place in the store for the outcome of one key, within a game and a seat or command."""

    def __init__(
        self, app: DurakApplication, request: IdempotentRequest, owner: str, scope: str
    ) -> None:
        self._app, self.request = app, request
        self.key = unquoted(request.key)
        # The first release stored a quoted key with its quotes.
        if self.key != request.key and app.raw_events.read(_stream_of(owner, scope, request.key)):
            self.key = request.key
        self._stream = _stream_of(owner, scope, self.key)
        self._body = canonical(request.body)

    def accepted(self, game: str, first: int, last: int) -> DurakEvent:
        return self._event("request_accepted", {"game": game, "first": first, "last": last})

    def refused(self, problem: Problem) -> DurakEvent:
        outcome = {"code": problem.code, "detail": problem.detail, "extra": problem.extra}
        return self._event("request_refused", outcome)

    def stored(self) -> DurakEvent | None:
        """The outcome of the first request with this key, if there has been one."""
        return next(iter(self._app.raw_events.read(self._stream)), None)

    def recall(self, outcome: DurakEvent) -> tuple[str, int, int]:
        """The game and the versions that the first request added. A refusal is raised again."""
        body = outcome.body
        # Either will do, since the first request may have met other settings.
        if body["fingerprint"] not in (self._plain_fingerprint(), self._keyed_fingerprint()):
            detail = "This Idempotency-Key was first sent with a different body."
            raise Problem("idempotency_key_reused", detail)
        if outcome.type == "request_refused":
            raise Problem(body["code"], body["detail"], **body["extra"])
        return body["game"], body["first"], body["last"]

    def _event(self, kind: str, outcome: dict[str, Any]) -> DurakEvent:
        is_erasable = self.request.is_erasable
        fingerprint = self._keyed_fingerprint() if is_erasable else self._plain_fingerprint()
        return DurakEvent(self._stream, 1, kind, {"fingerprint": fingerprint, **outcome})

    def _plain_fingerprint(self) -> str:
        return hashlib.sha256(self._body).hexdigest()[:32]

    def _keyed_fingerprint(self) -> str:
        """A name could be guessed from a plain hash. The store does not have the key."""
        return hmac.digest(self.key.encode(), self._body, "sha256").hex()[:32]


def _stream_of(owner: str, scope: str, key: str) -> str:
    digest = hashlib.sha256(f"{scope}\n{key}".encode()).hexdigest()
    return f"{owner}/{digest[:32]}"

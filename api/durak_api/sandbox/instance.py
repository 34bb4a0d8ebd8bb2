"""One store and the application on it: all that a reset replaces."""

import random
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import request as current_request
from werkzeug import Request, Response

from durak_api.http.app import DurakFlask, create_app
from durak_api.sandbox.clock import ManualClock
from durak_api.sandbox.replica import Replica
from durak_api.sandbox.stepped_service import SteppedService
from durak_api.server.hang_ups import watch_for_hang_up
from durak_api.service.bots.background import BackgroundProcesses
from durak_api.service.problems import Problem
from durak_api.settings import Settings
from durak_api.store import open_store

_REFUSAL = "durak.sandbox.refusal"  # in the WSGI environment
_FOLDER_PREFIX = "durak-sandbox-"
_NEVER_SECONDS = 2**31 - 1


@dataclass
class SharedParts:
    """What is slow to make and holds no game, so that one instance passes it on to the next."""

    rule_packs: str
    thinkers: BackgroundProcesses
    empty_store: bytes
    app: DurakFlask | None = None


def empty_store() -> bytes:
    with tempfile.TemporaryDirectory(prefix=_FOLDER_PREFIX) as folder:
        path = Path(folder, "empty.db")
        open_store(str(path)).close()
        return path.read_bytes()


class Instance:
    def __init__(self, seed: int, start_ms: int, shared: SharedParts) -> None:
        self.seed, self.clock, self.luck = seed, ManualClock(start_ms), random.Random(seed)
        self.is_closed = False
        self.before_latest_move: Replica | None = None
        with ExitStack() as parts:
            folder = parts.enter_context(tempfile.TemporaryDirectory(prefix=_FOLDER_PREFIX))
            path = Path(folder, "sandbox.db")
            path.write_bytes(shared.empty_store)
            # Not from the environment, so no variable can lead to a real store or a real key.
            settings = Settings(
                db=str(path),
                signing_key=self.luck.randbytes(32).hex(),
                rate_limit=False,
                outage_seconds=_NEVER_SECONDS,  # or moving the clock would look like an outage
                rule_packs=shared.rule_packs,
            )
            service = SteppedService(settings, self.clock, self.luck, shared.thinkers)
            self.service = parts.enter_context(closing(service))
            if shared.app is None:
                shared.app = create_app(service)
                shared.app.before_request(_raise_any_refusal)
            self.app = shared.app
            self.app.use_service(service, self._watch_waiting_client)
            self._parts = parts.pop_all()

    def answer(self, request: Request, refusal: Problem | None = None) -> Response:
        """The application's own reply. Given a `refusal`, that is the error that it sends."""
        self.service.let_bots_move()
        if self.is_closed:  # so that no request from before a reset reaches the new store
            refusal = Problem("store_unavailable", "The sandbox has been reset.", retry_after=1)
        request.environ[_REFUSAL] = refusal
        is_action = request.method == "POST" and request.path.endswith("/actions")
        replica = Replica(self.service) if is_action and not refusal else None
        reply = Response.from_app(self.app, request.environ)
        if replica is not None and replica.lags and reply.status_code == 200:
            self.before_latest_move = replica
        return reply

    def fail_over_to(self, replica: Replica) -> None:
        replica.take_over()
        self.before_latest_move = None
        self.service.advance(0)  # the position that is back may be past its deadline

    def release_waiters(self) -> None:
        """End all streams, long polls and stalls."""
        self.is_closed = True
        self.service.stop_stepping()
        self.service.follower.release_waiters()
        self.clock.ring_alarms(even_early=True)

    def close(self) -> None:
        self.release_waiters()
        self._parts.close()

    def _watch_waiting_client(
        self, environ: dict[str, Any], stop_waiting: Callable[[], None]
    ) -> Callable[[], None]:
        """A long poll also ends when the clock is moved past its `wait`."""
        watches = ExitStack()
        watches.callback(watch_for_hang_up(environ, stop_waiting))
        if seconds := Request(environ).args.get("wait", type=float):
            watches.callback(self.clock.set_alarm(seconds, stop_waiting))
        return watches.close


def _raise_any_refusal() -> None:
    """Within the application, so that the error has its real headers and form."""
    if refusal := current_request.environ.get(_REFUSAL):
        raise refusal

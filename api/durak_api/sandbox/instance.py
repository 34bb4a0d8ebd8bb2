"""One store and the application on it: all that a reset replaces."""

import random
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from werkzeug import Request, Response

from durak_api.http.app import create_app
from durak_api.sandbox.clock import ManualClock
from durak_api.sandbox.replica import Replica
from durak_api.sandbox.stepped_service import SteppedService
from durak_api.server.hang_ups import watch_for_hang_up
from durak_api.service.bots.background import BackgroundProcesses
from durak_api.settings import Settings

_NEVER_SECONDS = 2**31 - 1


class Instance:
    def __init__(
        self, seed: int, start_ms: int, rule_packs: str, thinkers: BackgroundProcesses
    ) -> None:
        self.seed, self.clock, self.luck = seed, ManualClock(start_ms), random.Random(seed)
        self.is_closed = False
        self.before_latest_move: Replica | None = None
        with ExitStack() as parts:
            folder = parts.enter_context(tempfile.TemporaryDirectory(prefix="durak-sandbox-"))
            # Not from the environment, so no variable can lead to a real store or a real key.
            settings = Settings(
                db=str(Path(folder, "sandbox.db")),
                signing_key=self.luck.randbytes(32).hex(),
                rate_limit=False,
                outage_seconds=_NEVER_SECONDS,  # or moving the clock would look like an outage
                rule_packs=rule_packs,
            )
            service = SteppedService(settings, self.clock, self.luck, thinkers)
            self.service = parts.enter_context(closing(service))
            self.app = create_app(service, self._watch_waiting_client)
            self._parts = parts.pop_all()

    def answer(self, request: Request) -> Response:
        """The application's own reply."""
        self.service.let_bots_move()
        is_action = request.method == "POST" and request.path.endswith("/actions")
        replica = Replica(self.service) if is_action else None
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

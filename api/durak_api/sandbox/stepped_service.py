"""The service, with its bots and deadlines run in a fixed order in place of by threads."""

import logging
import random
import threading
from contextlib import ExitStack

from durak.errors import PackError
from durak_api.sandbox.clock import ManualClock
from durak_api.service.assembly import Service
from durak_api.service.bots.background import BackgroundProcesses, ProcessDied
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.service.pacing import Pacer
from durak_api.service.problems import Problem
from durak_api.service.state.history import History
from durak_api.service.state.turns import bot_to_move
from durak_api.settings import Settings
from durak_api.store.errors import Diverged
from durak_api.store.read_models import deadlines
from durak_api.store.read_models.deadlines import RunningClock

logger = logging.getLogger("durak.sandbox")


class SteppedService(Service):
    def __init__(
        self,
        settings: Settings,
        clock: ManualClock,
        luck: random.Random,
        thinkers: BackgroundProcesses,
    ) -> None:
        self._clock, self._thinkers = clock, thinkers
        self._games_for_bots: list[str] = []
        self._stepping = threading.RLock()
        self._closing = False
        super().__init__(settings, ClockAndLuck(clock.now_ms, luck.randbytes))

    def start_bots_and_clocks(self, parts: ExitStack) -> None:
        self.commits.listeners.append(self._note_bots_turn)

    def let_bots_move(self) -> None:
        """Until no bot has the turn. Every request calls this first, so none can overtake a bot."""
        with self._stepping:
            pause = Pacer()
            while self._games_for_bots and not self._closing:
                self._move_bot(self._games_for_bots.pop(0))
                pause()

    def advance(self, milliseconds: int) -> None:
        """The clock stops at each deadline on the way, so what follows one gets its true date."""
        with self._stepping:
            until_ms = self._clock.now_ms() + milliseconds
            self.let_bots_move()
            while not self._closing and (due := self._next_deadline_ms()) < until_ms:
                self._move_clock(int(due) + 1)
                self._keep_next_deadline()
                self.let_bots_move()
            self._move_clock(until_ms)
        self._clock.ring_alarms()

    def stop_stepping(self) -> None:
        self._closing = True

    def close(self) -> None:
        self.stop_stepping()
        with self._stepping:
            super().close()

    def _note_bots_turn(self, before: History | None, after: History) -> None:
        if bot_to_move(after.state) is not None:
            self._games_for_bots.append(after.id)

    def _move_bot(self, game_id: str) -> None:
        try:
            game = self.cache.get(game_id, fresh=True)
            if bot_to_move(game.state) is not None:
                self.bot_player.move(game, game.history, self._thinkers)
        except (Problem, Diverged):
            pass  # a request or a failover has changed the game meanwhile
        except (PackError, ProcessDied) as fault:
            if not self._closing:
                logger.error("no bot can play in game %.8s: %s", game_id, fault)

    def _next_deadline_ms(self) -> float:
        [(look_at_ms,)] = self.store.query(deadlines.NEXT_LOOK)
        return float("inf") if look_at_ms is None else int(look_at_ms)

    def _move_clock(self, now_ms: int) -> None:
        self._clock.move_to(now_ms)
        self.turn_clock.outages.beat()

    def _keep_next_deadline(self) -> None:
        now_ms = self._clock.now_ms()
        for row in self.store.query(deadlines.due_before(now_ms, limit=1)):
            if postponement := self.deadlines.look_at(RunningClock(*row), now_ms):
                self.store.execute([postponement])

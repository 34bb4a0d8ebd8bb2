"""Decides when each bot moves.

The process that stores a move plays the bot's reply. A sweep picks up the turns that a crash left
behind. Each bot move expects the version that the bot saw, so it lands once whoever tries.
"""

import logging
import queue
import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from durak.errors import PackError
from durak.model.state import State
from durak_api.service.bots.background import BackgroundProcesses, ProcessDied
from durak_api.service.bots.budget import Budget
from durak_api.service.bots.pause import pause_seconds
from durak_api.service.bots.player import INSTANT_BOTS, BotPlayer
from durak_api.service.pacing import give_way
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.turns import bot_in, bot_to_move
from durak_api.settings import Settings
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable
from durak_api.store.read_models import lobby
from durak_api.store.recorder import Store

logger = logging.getLogger("durak.bots")
_INSTANT_THREADS = 4
_SWEEP_SECONDS = 1.5  # a turn that two sweeps in a row find has been left behind


class _Turn(NamedTuple):
    game_id: str
    paused_at: int | None = None  # the version for which the bot has paused already


@dataclass(frozen=True)
class _Lane:
    """Games in line for a bot's move, and what serves them. No lane waits for another."""

    threads: int
    thinkers: BackgroundProcesses | None = None
    budget: Budget | None = None
    turns: queue.Queue[_Turn | None] = field(default_factory=queue.Queue)


class BotSeats:
    def __init__(
        self, store: Store, cache: GameCache, player: BotPlayer, settings: Settings
    ) -> None:
        self._store, self._cache, self._player = store, cache, player
        self._pause = settings.bot_pause_seconds
        thinkers, rate = settings.thinkers, settings.bot_only_moves
        self._lanes = {
            ("with a person", "instant"): _Lane(_INSTANT_THREADS),
            ("with a person", "thinking"): _Lane(thinkers, BackgroundProcesses(thinkers)),
            ("bots only", "instant"): _Lane(1, budget=Budget(rate)),
            ("bots only", "thinking"): _Lane(1, BackgroundProcesses(1), Budget(rate)),
        }
        self._lock = threading.Lock()
        self._queued: set[str] = set()
        self._damaged: set[str] = set()
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._sweep, daemon=True)] + [
            threading.Thread(target=self._work, args=[lane], daemon=True)
            for lane in self._lanes.values()
            for _ in range(lane.threads)
        ]
        for thread in self._threads:
            thread.start()

    def wake(self, state: State) -> None:
        lane, game_id = self._lane_of(state), state.setup.id
        if lane is None:
            return
        with self._lock:
            if game_id in self._queued:
                return
            self._queued.add(game_id)
        lane.turns.put(_Turn(game_id))

    def forget_damage(self) -> None:
        """A restore may have cured it."""
        self._damaged.clear()

    def close(self) -> None:
        self._stopping.set()
        thinkers = [lane.thinkers for lane in self._lanes.values() if lane.thinkers]
        for lane in self._lanes.values():
            for _ in range(lane.threads):
                lane.turns.put(None)
        for processes in thinkers:
            processes.interrupt()
        for thread in self._threads:
            thread.join()
        for processes in thinkers:
            processes.close()

    def _lane_of(self, state: State) -> _Lane | None:
        seat = bot_to_move(state)
        if seat is None:
            return None
        table = (
            "bots only"
            if all(bot_in(state, each.seat) for each in state.players)
            else "with a person"
        )
        kind = "instant" if bot_in(state, seat) in INSTANT_BOTS else "thinking"
        return self._lanes[table, kind]

    def _work(self, lane: _Lane) -> None:
        while (turn := lane.turns.get()) is not None and not self._stopping.is_set():
            began = time.monotonic()
            self._take_turn(lane, turn)
            if lane.budget is not None:
                self._stopping.wait(lane.budget.spend(time.monotonic() - began))
                give_way()

    def _take_turn(self, lane: _Lane, turn: _Turn) -> None:
        game = self._try_move(lane, turn)
        with self._lock:
            self._queued.discard(turn.game_id)
        if game is not None:  # otherwise the sweep tries again, at its own pace
            self.wake(game.state)

    def _try_move(self, lane: _Lane, turn: _Turn) -> CachedGame | None:
        """Returns the game if it is known to have moved on."""
        game_id = turn.game_id
        try:
            game = self._cache.get(game_id, fresh=False)
            if self._pauses(lane, turn, game.state):
                return None
            try:
                self._move(lane, game)
            except Diverged:
                self._cache.drop(game)
                return self._cache.get(game_id, fresh=True)
            except Problem as problem:
                if problem.code != "stale_version":
                    raise
            return game
        except Problem as problem:
            if problem.code != "game_closed":
                logger.error("a bot's move in game %.8s was refused: %s", game_id, problem.code)
        except PackError as fault:
            self._damaged.add(game_id)  # no sweep tries again until the server restarts
            logger.error("no bot can play in game %.8s: %s", game_id, fault)
        except StoreUnavailable:
            pass
        except Exception as error:
            if not self._stopping.is_set():
                unexpected = not isinstance(error, ProcessDied | Damaged | Diverged)
                logger.error("a bot failed in game %.8s: %s", game_id, error, exc_info=unexpected)
        return None

    def _pauses(self, lane: _Lane, turn: _Turn, state: State) -> bool:
        """Put the turn off, if it must wait and has not yet. It holds no thread meanwhile."""
        seconds = 0 if turn.paused_at == state.version else pause_seconds(state, self._pause)
        if seconds:
            timer = threading.Timer(seconds, lane.turns.put, [_Turn(turn.game_id, state.version)])
            timer.daemon = True
            timer.start()
        return bool(seconds)

    def _move(self, lane: _Lane, game: CachedGame) -> None:
        history = game.history
        if self._lane_of(history.state) is lane:  # or else another server has moved
            self._player.move(game, history, lane.thinkers)

    def _sweep(self) -> None:
        """It reads no clock, since a clock may be set back."""
        seen_before: set[tuple[str, int]] | None = None  # at the start, any may be left behind
        while not self._stopping.is_set():
            try:
                turns = self._store.query(lobby.BOT_TURNS)
                for game_id, since in turns:
                    if seen_before is None or (game_id, since) in seen_before:
                        self._resume(game_id)
                seen_before = set(turns)
            except (StoreUnavailable, Diverged):
                pass
            self._stopping.wait(_SWEEP_SECONDS)

    def _resume(self, game_id: str) -> None:
        if game_id in self._queued or game_id in self._damaged or self._stopping.is_set():
            return
        try:
            self.wake(self._cache.get(game_id, fresh=True).state)
        except (Damaged, Problem) as error:
            self._damaged.add(game_id)
            logger.error("no bot can play in game %.8s: %s", game_id, error)
        give_way()

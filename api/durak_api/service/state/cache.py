"""Recently used games. Dropping any of them changes nothing but speed."""

import logging
import operator
import threading
from collections import OrderedDict
from concurrent.futures import Future
from weakref import WeakValueDictionary

from durak.model.state import State
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.application.game_stream import GameStream
from durak_api.service.pacing import FEW_EVENTS, give_way
from durak_api.service.problems import Problem
from durak_api.service.state.history import History
from durak_api.service.state.loading import replayed, with_moderation_and_names
from durak_api.service.state.moderation import Moderation
from durak_api.service.state.replaced_tokens import ReplacedTokens
from durak_api.store.errors import Diverged
from durak_api.store.recorder import is_game_id

logger = logging.getLogger("durak.cache")
_MOST_EVENTS = 1000  # of one game, about a series to five
_FEWEST_EVENTS = 16  # of a game that is in use: enough for its streams to pass on a move
_OVERHEAD_IN_EVENTS = 10  # what a game with no events weighs
_CHECKPOINT_IN_EVENTS = 2


class CachedGame:
    """The newest history of a game that this process knows. It only grows, until it is `lost`."""

    def __init__(self, stream: GameStream) -> None:
        self.id, self.stream = stream.id, stream
        self.known: History | None = None
        self.replaced = ReplacedTokens(stream.id)  # never older than `known`
        self.lost = False  # the store no longer has this history
        self.stored_version = 0  # the newest that the store is known to have
        self.changed = threading.Condition()
        self.waiters = 0
        self.loading: Future[None] | None = None

    @property
    def history(self) -> History:
        if self.known is None:
            raise Problem("game_not_found", "No game has this id.")
        return self.known

    @property
    def version(self) -> int:
        return 0 if self.known is None else self.known.version

    @property
    def versions(self) -> tuple[int, int]:
        return _versions_of(self.known)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def secret(self) -> bytes:
        return self.history.metadata.secret

    def wake_waiters(self) -> None:
        with self.changed:
            self.changed.notify_all()

    def shed(self, keep: int) -> None:
        with self.changed:
            self.known = self.history.keeping(keep)


class GameCache:
    def __init__(self, app: DurakApplication, max_events: int) -> None:
        self._app, self._max_events = app, max_events
        self._most_of_a_game = max(2 * _FEWEST_EVENTS, min(_MOST_EVENTS, max_events // 4))
        self._lock = threading.Lock()
        self._recent: OrderedDict[CachedGame, int] = OrderedDict()
        self.weight = 0
        # A game that a stream still holds stays findable, so that a move reaches the stream.
        self._in_use: WeakValueDictionary[str, CachedGame] = WeakValueDictionary()
        self.store_diverged = threading.Event()  # the follower then checks the games in use

    def get(self, game_id: str, *, fresh: bool) -> CachedGame:
        """Without `fresh` the game may lag the store, which only a write can safely ignore."""
        game = self.find(game_id)
        if game is not None and not fresh and game.version >= max(1, game.stored_version):
            return game
        if not is_game_id(game_id):
            raise Problem("game_not_found", "A game's id is 32 lower-case hexadecimal digits.")
        try:
            self.refresh(game := self.slot(game_id))
        except Diverged:
            self.refresh(game := self.slot(game_id))
        self._keep(game)
        return game

    def slot(self, game_id: str) -> CachedGame:
        with self._lock:
            game = self._in_use.get(game_id)
            if game is None:
                stream = self._app.repository.stream(game_id, between_pages=give_way)
                game = self._in_use[game_id] = CachedGame(stream)
            return game

    def find(self, game_id: str) -> CachedGame | None:
        return self._in_use.get(game_id)

    def in_use(self) -> list[CachedGame]:
        with self._lock:
            return list(self._in_use.values())

    def refresh(self, game: CachedGame) -> None:
        """Catch up with the store. If it lacks what we know, drop the game and raise `Diverged`."""
        try:
            while not self._try_to_catch_up(game):
                pass
        except Diverged:
            self.drop(game)
            raise

    def advance(self, game: CachedGame, before: History | None, history: History) -> bool:
        """Take in a later history, unless the game has meanwhile moved on from `before`."""
        with game.changed:
            if game.versions != _versions_of(before):
                return False
            game.known = history
            if game.waiters:
                game.changed.notify_all()
        self._keep(game)
        return True

    def drop(self, game: CachedGame) -> None:
        """Give up a history that the store has lost, and wake whoever waits on it."""
        with self._lock:
            if game.lost:
                return
            game.lost = True
            del self._in_use[game.id]
        logger.error(
            "the store no longer has version %d of game %.8s as this server knew it: "
            "dropping the cache",
            game.version,
            game.id,
        )
        self.clear()
        self.store_diverged.set()
        game.wake_waiters()

    def clear(self) -> None:
        with self._lock:
            self._evict_down_to(0)

    def _try_to_catch_up(self, game: CachedGame) -> bool:
        if loading := game.loading:
            loading.result()
            give_way()  # or all who waited for it would go on at once
        if game.lost:
            raise Diverged(game.id)
        before = game.known
        page = game.stream.page_after(before.stored_head if before else None)
        if _weight_of_page(page) > FEW_EVENTS:
            return self._load_for_all(game, before, page)
        return self._take_in(game, before, page)

    def _load_for_all(
        self, game: CachedGame, before: History | None, page: list[DurakEvent]
    ) -> bool:
        """Of the readers that find a long way to go, one goes it and the others share its end."""
        with game.changed:
            if game.loading or game.version != (before.version if before else 0):
                return False
            loading = game.loading = Future()
        try:
            give_way()
            taken = self._take_in(game, before, page)
        except BaseException as error:
            game.loading = None
            loading.set_exception(error)
            raise
        game.loading = None
        loading.set_result(None)
        return taken

    def _take_in(self, game: CachedGame, before: History | None, page: list[DurakEvent]) -> bool:
        if before is not None and not page:
            history = before
        else:
            events = game.stream.events_after(before.stored_head if before else None, page)
            history = replayed(game.stream, before, events, keep=self._most_of_a_game)
        # After the events, so that nobody is shown what came after they lost the right to see it.
        moderation, replaced = _side_streams(game, history.moderation)
        history = with_moderation_and_names(history, before, moderation)
        with game.changed:
            game.replaced = max(game.replaced, replaced, key=lambda each: each.expected.version)
        if history is before or self.advance(game, before, history):
            return True
        return all(map(operator.ge, game.versions, history.versions))

    def _keep(self, game: CachedGame) -> None:
        if len(game.history.recent) > self._most_of_a_game:
            game.shed(self._most_of_a_game // 2)  # by half, so as not to do it for each move
        weight = _weight(game.history)
        with self._lock:
            if not game.lost:
                self.weight += weight - self._recent.pop(game, 0)
                self._recent[game] = weight
                # However small the cache, the latest game stays, or each move would replay it.
                self._evict_down_to(max(self._max_events, weight) if self._max_events else 0)

    def _evict_down_to(self, weight: int) -> None:
        while self.weight > weight:
            game, freed = self._recent.popitem(last=False)
            self.weight -= freed
            game.shed(_FEWEST_EVENTS)  # in case a stream keeps it alive


def _side_streams(game: CachedGame, moderation: Moderation) -> tuple[Moderation, ReplacedTokens]:
    """Caught up. Most games have neither, which one query can tell."""
    replaced, stream = game.replaced, game.stream
    had_any = moderation.last or replaced.last
    if had_any or stream.raw_events.store.has_any(moderation.stream, replaced.expected.stream):
        return moderation.caught_up(stream), replaced.caught_up(stream)
    return moderation, replaced


def _versions_of(history: History | None) -> tuple[int, int]:
    return (0, 0) if history is None else history.versions


def _weight(history: History) -> int:
    """In events. An arranged deck or a round's end is about as large as one."""
    metadata = history.metadata
    events = len(history.recent) + len(history.state.setup.deals) + len(metadata.round_ends)
    return events + _CHECKPOINT_IN_EVENTS * len(metadata.checkpoints) + _OVERHEAD_IN_EVENTS


def _weight_of_page(page: list[DurakEvent]) -> int:
    match page:
        case [DurakEvent(body={"data": {"deals": list(deals)}}), *_]:
            return len(page) + len(deals)
    return len(page)

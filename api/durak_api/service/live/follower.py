"""Waiting for events. One follower per process reads the store, however many clients wait."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from durak_api.service.live.feeds import Feeds
from durak_api.service.live.presence import Presence
from durak_api.service.pacing import give_way
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.store.errors import Damaged, Diverged, StoreUnavailable
from durak_api.store.read_models.feed_index import MODERATION_SUFFIX
from durak_api.store.recorder import Store

logger = logging.getLogger("durak.follower")
_RETRY_SECONDS = 0.2


class Follower:
    def __init__(
        self, store: Store, cache: GameCache, feeds: Feeds, after_loss: Callable[[], None]
    ) -> None:
        """`after_loss` is called when the store has lost events, or was replaced and may have."""
        self._store, self._cache, self._after_loss = store, cache, after_loss
        self._feeds = feeds
        self._times_replaced = store.times_replaced()
        self._bookmark = store.bookmark()
        self._feeds_told = self._bookmark.position
        self.stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="follower", daemon=True)
        self._thread.start()

    def wait(
        self, game: CachedGame, after: int, decisions: int, seconds: float, client: Presence
    ) -> None:
        """Until there is news, time is up, or either side stops.

        The reader knows the game through version `after`, and its moderation through `decisions`.
        """
        give_up = time.monotonic() + seconds

        def is_quiet() -> bool:
            history = game.history
            is_known = history.version <= after and history.moderation.version == decisions
            return is_known and not history.is_over and not game.lost

        with game.changed:
            game.waiters += 1
        try:
            if game.stored_version > game.version:  # seen while nobody was waiting
                with suppress(Diverged):  # the game is then lost
                    self._cache.refresh(game)
            with client.woken_by(game.wake_waiters), game.changed:
                while is_quiet():
                    left = give_up - time.monotonic()
                    if left <= 0 or client.gone or self.stopping.is_set():
                        return
                    game.changed.wait(left)
        finally:
            with game.changed:
                game.waiters -= 1

    def release_waiters(self) -> None:
        self.stopping.set()
        self._feeds.release_waiters()
        for game in self._cache.in_use():
            game.wake_waiters()

    def close(self) -> None:
        self.release_waiters()
        self._thread.join()

    def _follow(self) -> None:
        failing = False
        while not self.stopping.is_set():
            try:
                self._store.await_change()
                self._catch_up()
                self._notice_replacement()
                if failing:
                    # It may have lost events of ours that were too new for the bookmark to cover.
                    self._check([game for game in self._cache.in_use() if game.waiters])
                    self._feeds.wake_all()
                    logger.warning("the store is back")
                if self._cache.store_diverged.is_set():
                    self._recover()
                failing = False
            except Exception as error:  # streams depend on this loop, so it must outlive anything
                if not failing:
                    unexpected = not isinstance(error, StoreUnavailable)
                    logger.error("cannot follow the store: %s", error, exc_info=unexpected)
                failing = True
                self.stopping.wait(_RETRY_SECONDS)

    def _catch_up(self) -> None:
        try:
            for bookmark, stream, version in self._store.changes(self._bookmark):
                self._notice(stream, version)
                self._bookmark = bookmark
            self._feeds.notice_positions(self._feeds_told, self._bookmark.position)
            self._feeds_told = self._bookmark.position
        except Diverged:
            logger.error(
                "the store has lost events, as in a failover or a restore: dropping the cache"
            )
            self._bookmark = self._store.bookmark()
            self._feeds_told = self._bookmark.position
            self._cache.clear()
            self._cache.store_diverged.set()

    def _notice(self, stream: str, version: int) -> None:
        game = self._cache.find(stream.removesuffix(MODERATION_SUFFIX))
        if game is None:
            return
        if stream != game.id:
            if game.known is not None:  # a decision is rare, so it is taken in at once
                self._refresh(game)
        elif version > game.version:
            game.stored_version = version
            if game.waiters:
                self._refresh(game)

    def _notice_replacement(self) -> None:
        """The new file may have the bookmark's event, yet lack later ones that we have served."""
        times_replaced = self._store.times_replaced()
        if times_replaced != self._times_replaced:
            self._times_replaced = times_replaced
            self._cache.store_diverged.set()

    def _recover(self) -> None:
        self._cache.store_diverged.clear()
        self._feeds.wake_all()
        try:
            self._after_loss()
            self._check(self._cache.in_use())
        except StoreUnavailable:
            self._cache.store_diverged.set()
            raise

    def _check(self, games: list[CachedGame]) -> None:
        for game in games:
            if game.known is not None and not self.stopping.is_set():
                self._refresh(game)
                give_way()

    def _refresh(self, game: CachedGame) -> None:
        try:
            self._cache.refresh(game)
        except Diverged:
            pass  # its readers have been woken, and open it again
        except Damaged as damage:
            logger.error("game %.8s is damaged: %s", game.id, damage)

"""The views that come with a page of a keyring's feed."""

import logging
from typing import Any

from durak.errors import PackError
from durak_api.service.commands.games import Games
from durak_api.service.live.feed_notes import ReferenceReader
from durak_api.service.live.feed_pages import Page
from durak_api.service.pacing import Pacer
from durak_api.service.problems import Problem
from durak_api.service.state.cache import GameCache
from durak_api.store.errors import Damaged
from durak_api.store.read_models.keyring_seats import NO_SEAT
from durak_api.store.recorder import Store

logger = logging.getLogger("durak.feeds")
MOST_GAMES_WITH_VIEWS = 100  # on one page, since each may have to be replayed


class FeedViews:
    def __init__(self, store: Store, cache: GameCache, games: Games) -> None:
        self._store, self._cache, self._games = store, cache, games

    def of_page(self, keyring: str, page: Page) -> list[dict[str, Any]]:
        """As the games stand now, for the seats that the keyring holds now."""
        views, references, pause = [], ReferenceReader(self._store, keyring), Pacer()
        for game in dict.fromkeys(event["game"] for event in page.events):
            try:
                views += self._of_game(keyring, game, references)
            except (Damaged, PackError, Problem) as error:  # one game must not stop a feed for all
                logger.error("a feed leaves out the views of game %.8s: %s", game, error)
            pause()
        return views

    def _of_game(
        self, keyring: str, game: str, references: ReferenceReader
    ) -> list[dict[str, Any]]:
        history = self._cache.get(game, fresh=True).history
        return [
            {**self._games.view_now(history, seat), **references.fields_for(game, seat, since)}
            for owner, seat, since in history.metadata.seating.on_keyrings
            if owner == keyring and seat != NO_SEAT
        ]

"""Makes the move of the bot that has the turn."""

from collections.abc import Callable
from functools import partial

from durak.engine.views import view_of
from durak.errors import PackError
from durak.model.commands import Act
from durak_api.service.bots.background import BackgroundProcesses
from durak_api.service.bots.moves import choose_move
from durak_api.service.commands.games import ExpectedPosition, Games
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History
from durak_api.service.state.turns import bot_in, bot_to_move

INSTANT_BOTS = ("random", "steady")  # any other thinks in a process of its own


class BotPlayer:
    def __init__(self, games: Games, random_bytes: Callable[[int], bytes]) -> None:
        self._games, self._random_bytes = games, random_bytes

    def move(
        self, game: CachedGame, history: History, thinkers: BackgroundProcesses | None
    ) -> None:
        """Move as of `history`. Only an instant bot can do without `thinkers`."""
        state, seat = history.state, bot_to_move(history.state)
        assert seat is not None
        bot, seed = bot_in(state, seat) or "", int.from_bytes(self._random_bytes(6))
        stands_in = state.has_stand_in(seat)
        view = view_of(state, seat, by_stand_in=stands_in)
        if view["you"] and not view["you"]["legal_actions"]:
            raise PackError(view["you"].get("pack_fault", "A rule pack leaves no legal move."))
        if bot in INSTANT_BOTS:  # these remember nothing, so they are spared the events
            action, *further = choose_move(bot, seed, view, ())
        else:
            assert thinkers is not None
            began = history.revealed_through(state)
            pages = partial(history.event_pages, state, seat, began, state.version)
            action, *further = thinkers.call(choose_move, bot, seed, view, pages=pages)
        command = Act(seat, action, further=tuple(further), by_stand_in=stands_in)
        self._games.act(game, command, ExpectedPosition(state.version))

"""The rules of Durak as a library: pure, with no I/O, clock or randomness of its own.

Only the names in `__all__`, here and in `durak.packs`, are public.
"""

from durak.bots import Bot, make_bot
from durak.engine.views import View
from durak.errors import DurakError, InvalidInput, PackError, Refusal
from durak.library.game import Game
from durak.library.imagining import imagine
from durak.library.solving import Solved, solve
from durak.model.actions import Action
from durak.model.wire import EventJson
from durak.old_names import keep_old_names

__all__ = [
    "Action",
    "Bot",
    "DurakError",
    "EventJson",
    "Game",
    "InvalidInput",
    "PackError",
    "Refusal",
    "Solved",
    "View",
    "imagine",
    "make_bot",
    "solve",
]

keep_old_names()

"""The built-in bots. A bot gets its seat's view and the round's events, and nothing else."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from durak.actions import Action, ActionJson
from durak.bots.chancer import random_bot
from durak.bots.steady import steady_bot
from durak.errors import InvalidInput
from durak.views import View
from durak.wire import EventJson

Bot: TypeAlias = Callable[[View, Sequence[EventJson]], ActionJson | Action | str]

BOTS: dict[str, Callable[[int], Bot]] = {"random": random_bot, "steady": steady_bot}


def make_bot(name: str, seed: int = 0) -> Bot:
    """A built-in bot. Its choice depends only on `seed` and on what it is shown."""
    if name not in BOTS:
        raise InvalidInput(f"{name!a:.40} is not a bot: use {', '.join(BOTS)}.")
    return BOTS[name](seed)

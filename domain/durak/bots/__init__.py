"""The built-in bots. A bot gets its seat's view and the round's events, and nothing else."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from durak.bots.expert import DEFAULT_NODES, expert_bot
from durak.bots.random_moves import random_bot
from durak.bots.steady import steady_bot
from durak.engine.views import View
from durak.errors import InvalidInput
from durak.model.actions import Action, ActionJson
from durak.model.wire import EventJson

Bot: TypeAlias = Callable[[View, Sequence[EventJson]], ActionJson | Action | str]

# Each makes a bot from a seed and a node budget.
BOTS: dict[str, Callable[[int, int], Bot]] = {
    "random": lambda seed, nodes: random_bot(seed),
    "steady": lambda seed, nodes: steady_bot(seed),
    "expert": expert_bot,
}
STAND_IN = "steady"  # plays the cards of a player who has left a game that goes on, or is away


def make_bot(name: str, seed: int = 0, *, nodes: int = DEFAULT_NODES) -> Bot:
    """A built-in bot. Its choice depends only on `seed`, `nodes` and what it is shown.

    `nodes` is the most moves that `expert` tries out before it chooses one.
    """
    if name not in BOTS:
        raise InvalidInput(f"{name!a:.40} is not a bot: use {', '.join(BOTS)}.")
    if type(nodes) is not int or nodes < 0:
        raise InvalidInput(f"nodes cannot be {nodes!a:.40}: use a whole number, 0 or more.")
    return BOTS[name](seed, nodes)

"""The `random` bot: any legal move, each as likely as the next."""

import random
from collections.abc import Sequence
from functools import partial

from durak.bots.seat import Chooser, to_move
from durak.engine.views import View
from durak.model.actions import ActionJson
from durak.model.wire import EventJson


def random_bot(seed: int) -> Chooser:
    return partial(_choose, seed)  # unlike a closure, this pickles


def _choose(seed: int, view: View, events: Sequence[EventJson]) -> ActionJson:
    _, _, moves = to_move(view)
    return random.Random(f"{seed} {view['version']}").choice(moves)

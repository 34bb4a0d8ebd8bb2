"""One move of a built-in bot, kept apart so that a background process imports only the rules."""

from collections.abc import Sequence

from durak.bots import make_bot
from durak.engine.views import View
from durak.model.actions import Action, parse_actions
from durak.model.wire import EventJson


def choose_move(bot: str, seed: int, view: View, events: Sequence[EventJson]) -> list[Action]:
    return parse_actions(make_bot(bot, seed)(view, events))

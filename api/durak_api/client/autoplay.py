"""A bot in a seat, until the game ends."""

from collections.abc import Sequence
from typing import NamedTuple

from durak.bots import Bot
from durak.engine.views import View
from durak.model.actions import (
    CLAIM_TIMEOUT,
    COME_BACK,
    END_ATTACK,
    Action,
    parse_action,
    parse_actions,
)
from durak.model.events import ROUND_OPENINGS
from durak.model.wire import EventJson
from durak.rules.chapters.leaving import TIMEOUT_RULE
from durak.rules.chapters.signing import SINGLE_TRANSFER_RULE
from durak_api.client.connection import ApiError
from durak_api.client.seat_connection import SeatConnection

_OVERTAKEN = ("signature-must-be-current", "signature-holds-in-bout")
_NOT_AWAY_NOW = ("only-away-player-comes-back", "game-must-not-be-over")


class _Choice(NamedTuple):
    """A bot's choice, kept so that it can be sent again without asking the bot.

    That is done when it missed the deadline. A table with nobody else at it waits for the seat, so
    a bot that is slower than the clock would otherwise be asked the same question for ever. It is
    also done for the first card of a transfer whose cards cannot all be signed at once.
    """

    view: View
    actions: list[Action]

    def is_for(self, view: View) -> bool:
        return (self.view["round"], self.view["you"]) == (view["round"], view["you"])


def can_only_pass(view: View) -> bool:
    return view["you"] is not None and view["you"]["legal_actions"] == [{"type": END_ATTACK}]


def is_away(view: View) -> bool:
    return view["you"] is not None and {"type": COME_BACK} in view["you"]["legal_actions"]


def was_overtaken(error: ApiError) -> bool:
    """Whether an action was refused only because something else happened first."""
    return error.code == "stale_version" or error.rule in _OVERTAKEN


def is_too_late_to_come_back(error: ApiError) -> bool:
    return was_overtaken(error) or error.rule in _NOT_AWAY_NOW


def play_to_the_end(seat: SeatConnection, bot: Bot, claim_timeouts: bool, auto_pass: bool) -> View:
    view = seat.view()
    cursor, this_round = seat.cursor(), list[EventJson]()
    kept: _Choice | None = None

    def take_in(events: list[EventJson]) -> None:
        for event in events:
            if event["type"] in ROUND_OPENINGS:
                this_round.clear()
            this_round.append(event)

    while view["status"] != "finished":
        legal = list(map(parse_action, view["you"]["legal_actions"] if view["you"] else []))
        turn = view["round"]["turn"] if view["round"] else None
        has_turn = bool(legal) and turn == seat.number
        if is_away(view):
            view = _come_back(seat)
        elif not cursor.is_at(view):
            take_in(cursor.read())
            if not cursor.is_at(view):
                view = seat.view()
        elif has_turn or (claim_timeouts and Action(CLAIM_TIMEOUT) in legal):
            if not has_turn:
                chosen = [Action(CLAIM_TIMEOUT)]
            elif auto_pass and can_only_pass(view):
                chosen = legal
            elif kept is not None and kept.is_for(view):
                chosen = kept.actions
            else:
                chosen = parse_actions(bot(view, tuple(this_round)))
            kept = None
            try:
                reply = seat.act([_aimed(each, legal) for each in chosen], cursor.version)
            except ApiError as error:
                if error.rule == SINGLE_TRANSFER_RULE:
                    kept = _Choice(view, chosen[:1])
                    continue
                put_off = not has_turn and error.rule == TIMEOUT_RULE  # as by an outage
                if error.code != "stale_version" and not put_off:
                    raise
                choice, view = _Choice(view, chosen), seat.view()
                kept = choice if is_away(view) else None
            else:
                cursor.advance(reply["events"])
                take_in(reply["events"])
                view = reply["game"]
        else:
            take_in(cursor.read(seat.connection.timeouts.seconds_to_wait()))
            view = seat.view()
    return view


def _come_back(seat: SeatConnection) -> View:
    """It expects no version, since the bot that stands in may move at any moment."""
    try:
        view: View = seat.act([Action(COME_BACK)])["game"]
    except ApiError as error:
        if not is_too_late_to_come_back(error):
            raise
        return seat.view()
    return view


def _aimed(action: Action, legal: Sequence[Action]) -> Action:
    """A bot that gives only a type and a card means the first legal action that has them."""
    if action.against is not None or action.move is not None:
        return action
    return next((a for a in legal if (a.type, a.card) == (action.type, action.card)), action)

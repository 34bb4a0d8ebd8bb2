"""A bot in a seat, until the game ends."""

from collections.abc import Sequence

from durak.bots import Bot
from durak.engine.views import View
from durak.model.actions import CLAIM_TIMEOUT, END_ATTACK, Action, parse_action, parse_actions
from durak.model.events import ROUND_OPENINGS
from durak.model.wire import EventJson
from durak.rules.chapters.leaving import TIMEOUT_RULE
from durak_api.client.connection import ApiError
from durak_api.client.seat_connection import SeatConnection


def can_only_pass(view: View) -> bool:
    return view["you"] is not None and view["you"]["legal_actions"] == [{"type": END_ATTACK}]


def play_to_the_end(seat: SeatConnection, bot: Bot, claim_timeouts: bool, auto_pass: bool) -> View:
    view = seat.view()
    cursor, this_round = seat.cursor(), list[EventJson]()

    def take_in(events: list[EventJson]) -> None:
        for event in events:
            if event["type"] in ROUND_OPENINGS:
                this_round.clear()
            this_round.append(event)

    while view["status"] != "finished":
        legal = list(map(parse_action, view["you"]["legal_actions"] if view["you"] else []))
        turn = view["round"]["turn"] if view["round"] else None
        has_turn = bool(legal) and turn == seat.number
        if not cursor.is_at(view):
            take_in(cursor.read())
            if not cursor.is_at(view):
                view = seat.view()
        elif has_turn or (claim_timeouts and Action(CLAIM_TIMEOUT) in legal):
            if not has_turn:
                chosen = [Action(CLAIM_TIMEOUT)]
            elif auto_pass and can_only_pass(view):
                chosen = legal
            else:
                chosen = parse_actions(bot(view, tuple(this_round)))
            try:
                reply = seat.act([_aimed(each, legal) for each in chosen], cursor.version)
            except ApiError as error:
                put_off = not has_turn and error.rule == TIMEOUT_RULE  # as by an outage
                if error.code != "stale_version" and not put_off:
                    raise
                view = seat.view()
            else:
                cursor.advance(reply["events"])
                take_in(reply["events"])
                view = reply["game"]
        else:
            take_in(cursor.read(seat.connection.timeouts.seconds_to_wait()))
            view = seat.view()
    return view


def _aimed(action: Action, legal: Sequence[Action]) -> Action:
    """A bot that knows nothing of `against` means the first attack that its card can beat."""
    if action.against is not None:
        return action
    return next((a for a in legal if (a.type, a.card) == (action.type, action.card)), action)

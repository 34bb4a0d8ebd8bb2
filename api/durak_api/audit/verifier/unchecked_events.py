"""Reading events that cannot be put through the rules, so that their game can still be told."""

from collections.abc import Mapping
from typing import Any

from durak.engine.invariants import names_only_its_seats
from durak.engine.referee import built_in_book
from durak.errors import DurakError
from durak.model import events as e
from durak.model.chance import Chance
from durak.model.evolve import evolve
from durak.model.options import CLAIM, EFFECTS_SINCE_REVISION
from durak.model.state import State
from durak.model.wire import parse_event
from durak.rules import questions as q
from durak_api.audit.report import CheckFailed
from durak_api.audit.verifier.card_check import check_cards


def unchecked_event(
    recorded: Mapping[str, Any], state: State | None, chance: Chance, is_revealed: bool
) -> e.Event:
    """Cards that the record still hides are taken from `chance`, as placeholders."""
    try:
        if state is not None and "private" not in recorded:
            recorded = {**recorded, "private": _placeholders(recorded, state, chance)}
        event = parse_event(recorded)
        players = evolve(state, event).setup.rules.players
        if names_only_its_seats(event, players) and (state is None or _suits_table(event, state)):
            if state is not None and is_revealed:
                check_cards(event, state, chance)
            return event
    except (DurakError, LookupError, TypeError, ValueError, AttributeError):
        pass
    raise CheckFailed(recorded["version"], "rules", "It is no event that a game can have.")


def _suits_table(event: e.Event, state: State) -> bool:
    """Some events exist only at tables that asked for them, whatever a pack's rules are."""
    if event.type == "game_started":
        may_start = state.setup.min_players is not None and state.status == "waiting"
        return may_start and len(event.former_seats) > 1
    is_effect = isinstance(event, e.HouseMoved | e.CardsMoved | e.PointsGiven)
    if is_effect or getattr(event, "voided", False):
        setup = state.setup
        if not setup.packs or setup.rules_revision < EFFECTS_SINCE_REVISION:
            return False
    # A pass also cites a rule when an opponent claimed it.
    is_marked = isinstance(event, e.AnyMoveEvent) and event.type != "attack_ended" and event.rule
    if is_marked or isinstance(event, e.DeadlinePassed | e.WentAway | e.CameBack):
        return state.setup.on_timeout != CLAIM
    return True


def _placeholders(recorded: Mapping[str, Any], state: State, chance: Chance) -> dict[str, Any]:
    data = recorded["data"]
    if recorded["type"] == "cards_drawn" and state.round is not None:
        return {"cards": state.round.pile[: data["count"]]}
    if recorded["type"] == "cards_dealt":
        book = built_in_book(state)
        dealt = book.only(q.DEAL).code(book, chance.deck(state, data["round"]), data["dealer"])
        return {"hands": [{"cards": hand} for hand in dealt.hands], "pile": dealt.pile}
    return {}

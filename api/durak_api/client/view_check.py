"""Working out a seat's view from its events, to hold the server's view to it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from durak.engine.views import View, view_of
from durak.model.actions import CLAIM_TIMEOUT
from durak.model.cards import CARDS, UNKNOWN, card_set
from durak.model.evolve import evolve
from durak.model.movements import movements_of
from durak.model.state import State
from durak.model.wire import EventJson, parse_as_seen
from durak_api.audit.format.chain import canonical

# A rule pack may decide these, and a client need not have the pack.
_UP_TO_A_PACK = {
    "turn",
    "attack_limit",
    "passed",
    "legal_actions",
    "team",
    "card_count",
    "pack_fault",
    "house_moves",
}
# Where names are erasable, the events have one of these, and a view has the name that was given.
_PSEUDONYM = re.compile("Player [0-9a-f]{8}")


def evolve_as_seen(state: State | None, shown: EventJson, seat: int) -> State:
    """The state after an event. Of the other hands and the pile, only the sizes are true."""
    event = parse_as_seen(shown, len(state.players) if state else 0, seat)
    if event.type == "cards_dealt":
        hands = tuple(CARDS[: len(hand)] if UNKNOWN in hand else hand for hand in event.hands)
        return evolve(state, event._replace(hands=hands))
    if state is None or state.round is None or event.type == "position_set":
        return evolve(state, event)
    # The other hands are chosen anew, to hold the cards that they give and none that they get.
    movements, sizes = movements_of(event), state.round.card_counts()
    moved = {card for movement in movements for card in movement.cards}
    spare, held = [card for card in CARDS if card not in moved], list(state.round.hands)
    for other in set(range(len(held))) - {seat}:
        given = [card for m in movements if m.source == other for card in m.cards]
        held[other] = card_set([*given, *spare][: sizes[other]])
    if event.type == "cards_drawn" and UNKNOWN in event.cards:
        event = event._replace(cards=tuple(spare[sizes[event.seat] :][: len(event.cards)]))
    return evolve(state._replace(round=replace(state.round, hands=tuple(held))), event)


def false_fields(view: View, state: State, seat: int) -> list[str]:
    """Those that are not as the state has them. A later server may add fields of its own."""
    ignored = _UP_TO_A_PACK if state.setup.packs else set()
    due = view_of(state, seat)
    names_not_in_the_events = {
        f"players[{index}].name"
        for index, player in enumerate(due["players"])
        if _PSEUDONYM.fullmatch(player["name"])
    }
    differences = _differences(due, view, "", ignored)
    return [field for field in differences if field not in names_not_in_the_events]


def _differences(due: Any, shown: Any, path: str, ignored: set[str]) -> Iterator[str]:
    if isinstance(due, dict) and isinstance(shown, dict):
        for name in (name for name in due if name not in ignored):
            yield from _differences(due[name], shown.get(name), f"{path}.{name}", ignored)
    elif path == ".you.legal_actions" and isinstance(shown, list):
        # Only the server's clock says whether a timeout may be claimed.
        offered = (action for action in shown if action != {"type": CLAIM_TIMEOUT})
        if set(map(canonical, offered)) != set(map(canonical, due)):
            yield path[1:]
    elif isinstance(due, list) and isinstance(shown, list) and len(due) == len(shown):
        for index, pair in enumerate(zip(due, shown, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]", ignored)
    elif due != shown:
        yield path[1:]

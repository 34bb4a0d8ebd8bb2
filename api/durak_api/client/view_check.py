"""Working out a seat's view from its events, to hold the server's view to it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from durak.engine.views import View, view_of
from durak.model.actions import CLAIM_TIMEOUT
from durak.model.cards import CARDS, card_set, size_of
from durak.model.evolve import evolve
from durak.model.state import State
from durak.model.wire import EventJson, parse_event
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
}
# Where names are erasable, the events have one of these, and a view has the name that was given.
_PSEUDONYM = re.compile("Player [0-9a-f]{8}")


def evolve_as_seen(state: State | None, event: EventJson, seat: int) -> State:
    """The state after an event. Each card that the seat cannot see has a stand-in."""
    data, private = event["data"], event.get("private", {})
    if state is not None and event["type"] == "cards_dealt":
        hands = [{"cards": CARDS[: data["count"]]} for _ in state.players]
        [hands[seat]] = (hand for hand in private["hands"] if hand["seat"] == seat)
        private = {"hands": hands, "pile": CARDS[: data["pile_count"]]}
    elif state is not None and (round := state.round) is not None:
        # The stand-ins are chosen anew, to include the card played and none that may be taken.
        spare = [card for card in CARDS if card not in round.bout.table]
        spare.sort(key=lambda card: card != data.get("card"))
        others = [card_set(spare[: size_of(hand)]) for hand in round.hands]
        others[seat] = round.hands[seat]
        state = state._replace(round=replace(round, hands=tuple(others)))
        if event["type"] == "cards_drawn" and data["seat"] != seat:
            private = {"cards": spare[size_of(others[data["seat"]]) :][: data["count"]]}
    return evolve(state, parse_event({**event, "private": private}))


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

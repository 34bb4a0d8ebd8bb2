"""A written game, one event at a time. A card that the text leaves unknown is `?`."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from durak.engine.views import View, all_cards, view_of
from durak.model.cards import UNKNOWN, Card
from durak.model.events import Event, ends_command
from durak.model.evolve import evolve
from durak.model.movements import movements_of
from durak.model.state import State
from durak.model.wire import EventJson, event_json
from durak.notation.judging.games import Reading


class Moment(NamedTuple):
    event: Event
    state: State  # after the event
    unknown: frozenset[Card]  # placeholders: never given, and not yet played
    settled: bool
    trump: str = ""  # of this round, as the text gives it

    def event_for(self, seat: int | None) -> EventJson:
        """With no seat, every card is shown."""
        shown = event_json(self.event, self.state.version, seat, seat is None)
        if shown.get("private"):
            shown["private"] = self._masked(shown["private"])
        if self.event.type == "trump_revealed":
            shown["data"]["card"] = self.trump
        return shown

    def view_for(self, seat: int | None) -> View:
        state = self.state
        view = view_of(state, seat if state.round else None, settled=self.settled)
        if view["round"] and view["round"]["trump_card"] and self.trump.startswith(UNKNOWN):
            view["round"]["trump_card"] = self.trump
        if view["you"]:
            view["you"]["hand"] = self._masked_hand(view["you"]["hand"])
        if seat is None and state.round is not None:
            view["revealed"] = cards = all_cards(state.round)
            cards["hands"] = [self._masked_hand(hand) for hand in cards["hands"]]
            cards["pile"] = self._masked(cards["pile"])
        return view

    def _masked_hand(self, hand: Sequence[Card]) -> list[Card]:
        """A hand is sorted, so a `?` in its place would suggest a card."""
        return sorted(self._masked(hand), key=lambda card: card == UNKNOWN)

    def _masked(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._masked(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self._masked(each) for each in value]
        return UNKNOWN if value in self.unknown else value


def moments(reading: Reading) -> Iterator[Moment]:
    following = iter(reading.log[1:])
    state = None
    for event in reading.opening:
        state = evolve(state, event)
        yield Moment(event, state, frozenset(), ends_command(next(following, None)))
    state = reading.undealt
    for round in reading.rounds:
        unknown = round.unknown
        for event in round.events:
            face_up = (c for each in movements_of(event) if each.is_face_up for c in each.cards)
            state = evolve(state, event)
            if event.type != "trump_revealed":  # it is unknown only if the text gives just a suit
                unknown = unknown.difference(face_up)
            # Until the deal, the state still holds the last round's cards.
            shown = state._replace(round=None) if event.type == "dealer_chosen" else state
            yield Moment(event, shown, unknown, ends_command(next(following, None)), round.trump)

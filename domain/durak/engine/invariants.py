"""Holds what a rule pack decides to what any game needs, before it can reach a log."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from durak.errors import DurakError, PackError
from durak.model import events as e
from durak.model.cards import card_set, ordered_deck, size_of, union
from durak.model.chance import Chance
from durak.model.evolve import evolve
from durak.model.state import State
from durak.model.wire import event_json, parse_event

Command = TypeVar("Command")
_ONE_SEAT = (
    *("dealer", "defender", "held_by", "durak"),
    *("taken_by", "next_attacker", "next_defender", "claimed_by"),
)
_MANY_SEATS = ("seats", "losers", "scorers", "winners")


def checked(
    decide: Callable[[State, Command, Chance], list[e.Event]],
    state: State,
    command: Command,
    chance: Chance,
) -> list[e.Event]:
    """The events that `decide` gives, or `PackError` if they are no game's."""
    try:
        events = decide(state, command, chance)
        for event in events:
            state = evolve(state, event)
            if not (
                names_only_its_seats(event, state.setup.rules.players)
                and parse_event(event_json(event, 1, None, revealed=True)) == event
                and every_card_is_in_one_place(state)
            ):
                raise PackError(f"A rule pack gave an impossible {event.type} event.")
    except DurakError:
        raise
    except Exception as error:
        raise PackError("A rule pack gave an answer of the wrong kind.") from error
    return events


def every_card_is_in_one_place(state: State) -> bool:
    round, size = state.round, state.setup.rules.deck_size
    if round is None:
        return True
    loose = round.pile + round.bout.table
    count = sum(round.card_counts()) + size_of(round.discard) + len(loose)
    everywhere = union([*round.hands, round.discard, card_set(loose)])
    return count == size and everywhere == card_set(ordered_deck(size))


def names_only_its_seats(event: e.Event, players: int) -> bool:
    if event.type == "round_ended" and len(event.scores) != players:
        return False
    return all(type(seat) is int and 0 <= seat < players for seat in _seats_in(event))


def _seats_in(event: e.Event) -> Iterator[object]:
    yield getattr(event, "seat", 0)  # unlike the others, it is never None
    for name in _ONE_SEAT:
        if getattr(event, name, None) is not None:
            yield getattr(event, name)
    for name in _MANY_SEATS:
        yield from getattr(event, name, ())

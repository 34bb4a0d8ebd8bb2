"""Holds what a rule pack decides to what any game needs, before it can reach a log."""

from collections.abc import Callable, Iterator

from durak.errors import DurakError, PackError
from durak.model import events as e
from durak.model.cards import CardSet, card_set, contains, ordered_deck, size_of, union
from durak.model.evolve import evolve
from durak.model.movements import Movement, movements_of
from durak.model.state import Round, State
from durak.model.wire import event_json, parse_event
from durak.model.zones import DISCARD, PILE, TABLE, TRUMP_PLACE, Zone

_MOST_MOVES = 1000  # in a bout: more than the built-in rules allow
_ONE_SEAT = (
    *("dealer", "defender", "held_by", "durak"),
    *("taken_by", "next_attacker", "next_defender", "claimed_by"),
)
_MANY_SEATS = ("seats", "losers", "scorers", "winners")


def checked(state: State, decide: Callable[[], list[e.Event]]) -> list[e.Event]:
    """The events that `decide` gives in this state, or `PackError` if they are no game's."""
    try:
        events = decide()
        for event in events:
            before, state = state, evolve(state, event)
            if objection := _objection(before, event, state):
                by = f", by the rule {rule}" if (rule := getattr(event, "rule", None)) else ""
                gave = f"A rule pack gave an impossible {event.type} event{by}"
                raise PackError(f"{gave}: {objection}.")
    except DurakError:
        raise
    except Exception as error:
        raise PackError("A rule pack gave an answer of the wrong kind.") from error
    return events


def _objection(before: State, event: e.Event, after: State) -> str | None:
    """It names no card, since the player who is told may not be one who can see it."""
    if not names_only_its_seats(event, after.setup.rules.players):
        return "it names a seat that the table does not have"
    if parse_event(event_json(event, 1, None, revealed=True)) != event:
        return "it would not be stored as it is: give cards and seats as tuples"
    if objection := objection_to_movements(before, event):
        return objection
    if not every_card_is_in_one_place(after):
        return "it would make or lose a card"
    if isinstance(event, e.MoveEvent) and after.round and len(after.round.bout.moves) > _MOST_MOVES:
        return f"the bout would have over {_MOST_MOVES:,} moves"
    return None


def objection_to_movements(state: State, event: e.Event) -> str | None:
    """Why an event's cards cannot move as it says, if they cannot."""
    if event.type in ("position_set", "trump_revealed"):  # a pack may name any card for trumps
        return None
    movements = movements_of(event)
    cards = [card for movement in movements for card in movement.cards]
    if len(set(cards)) < len(cards):
        return "it moves a card twice"
    if state.round is None or event.type == "cards_dealt":
        return None
    if not all(_lie_at_source(state.round, movement) for movement in movements):
        return "it takes a card from where it does not lie"
    if sum((each.source == TRUMP_PLACE) - (each.target == TRUMP_PLACE) for each in movements):
        return "a card can only be exchanged for the one in the trump card's place"
    return None


def _lie_at_source(round: Round, movement: Movement) -> bool:
    cards, source = movement.cards, movement.source
    if source == PILE:
        return cards == round.pile[: len(cards)]
    if source == TRUMP_PLACE:
        return cards == (round.deal.trump_card,) == round.pile[-1:]
    zones: dict[Zone, CardSet] = {TABLE: card_set(round.bout.table), DISCARD: round.discard}
    there = round.hands[source] if isinstance(source, int) else zones[source]
    return all(contains(there, card) for card in cards)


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
    if event.type == "cards_moved":
        zones = (zone for each in event.cards for zone in (each.source, each.target))
        yield from (zone for zone in zones if zone not in (TRUMP_PLACE, DISCARD))

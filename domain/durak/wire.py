"""Events as JSON: public `data` for all, and a `private` part for whoever may see it."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict, get_args

from durak import events as e
from durak.cards import HAND_SIZE, parse_card
from durak.errors import InvalidInput
from durak.options import recorded_options, resolve_options


class EventJson(TypedDict):
    """An event as a reader gets it. `at` and `hash` are added by a server."""

    version: int
    type: str
    rule: str | None
    data: dict[str, Any]
    private: NotRequired[dict[str, Any]]
    at: NotRequired[str]
    hash: NotRequired[str]


EVENT_CLASSES: dict[str, Any] = {cls._field_defaults["type"]: cls for cls in get_args(e.Event)}
_DATA_FIELDS = {
    name: [field for field in cls._fields if field not in ("type", "rule")]
    for name, cls in EVENT_CLASSES.items()
}


def public_data(event: e.Event) -> dict[str, Any]:
    if event.type == "cards_drawn":
        return {"seat": event.seat, "count": len(event.cards)}
    if event.type == "cards_dealt":
        counts = {"count": HAND_SIZE, "pile_count": len(event.pile)}
        return {"round": event.round, "dealer": event.dealer, **counts}
    data = {}
    for field in _DATA_FIELDS[event.type]:
        value = getattr(event, field)
        data[field] = list(value) if isinstance(value, tuple) else value
    if event.type == "game_created":
        data["rules"] = recorded_options(event.rules, event.rules_revision)
        data["arranged"] = bool(event.deals)
        data["deals"] = [{"dealer": deal.dealer, "deck": list(deal.deck)} for deal in event.deals]
    elif event.type == "dealer_chosen":
        data["cuts"] = [[cut._asdict() for cut in attempt] for attempt in event.cuts]
    return data


def private_data(event: e.Event, seat: int | None, revealed: bool) -> dict[str, Any] | None:
    """The hidden cards of an event that `seat` may see: its own, or all once they are revealed."""
    if event.type == "cards_drawn" and (revealed or seat == event.seat):
        return {"cards": list(event.cards)}
    if event.type == "cards_dealt":
        hands = [{"seat": s, "cards": list(cards)} for s, cards in enumerate(event.hands)]
        if revealed:
            return {"hands": hands, "pile": list(event.pile)}
        if seat is not None:
            return {"hands": [hands[seat]]}
    return None


def event_json(event: e.Event, version: int, seat: int | None, revealed: bool) -> EventJson:
    """An event for one reader. `revealed` says that the event's round has ended."""
    shown: EventJson = {
        "version": version,
        "type": event.type,
        "rule": getattr(event, "rule", None),
        "data": public_data(event),
    }
    private = private_data(event, seat, revealed)
    if private is not None:
        shown["private"] = private
    return shown


def parse_deals(deals: Any) -> tuple[e.ArrangedDeal, ...]:
    """Read `[{"dealer": 0, "deck": ["6C", ...]}, ...]`. A deck may also be one spaced string."""
    parsed = []
    for deal in deals:
        if not isinstance(deal, Mapping) or "deck" not in deal:
            raise InvalidInput("An arranged deal is a mapping with a deck and perhaps a dealer.")
        deck, dealer = deal["deck"], deal.get("dealer")
        if dealer is not None and type(dealer) is not int:
            raise InvalidInput(f"{dealer!a:.40} is not a seat.")
        cards = deck.split() if isinstance(deck, str) else deck
        if not isinstance(cards, list | tuple):
            raise InvalidInput(f"{deck!a:.40} is not a list of cards.")
        parsed.append(e.ArrangedDeal(tuple(map(parse_card, cards)), dealer))
    return tuple(parsed)


def parse_event(shown: Mapping[str, Any]) -> e.Event:
    """The inverse of `event_json`, for an event with all of its private part."""
    kind, data = shown["type"], shown["data"]
    if kind == "cards_drawn":
        return e.CardsDrawn(shown["rule"], data["seat"], tuple(shown["private"]["cards"]))
    if kind == "cards_dealt":
        hands = tuple(tuple(hand["cards"]) for hand in shown["private"]["hands"])
        pile = tuple(shown["private"]["pile"])
        return e.CardsDealt(shown["rule"], data["round"], data["dealer"], hands, pile)
    fields = {}
    for field in _DATA_FIELDS[kind]:
        value = data[field]
        fields[field] = tuple(value) if isinstance(value, list) else value
    if shown["rule"] is not None:
        fields["rule"] = shown["rule"]
    if kind == "game_created":
        fields["rules"] = resolve_options(data["rules"])
        fields["deals"] = parse_deals(data["deals"])
    elif kind == "dealer_chosen":
        fields["cuts"] = tuple(tuple(e.Cut(**cut) for cut in attempt) for attempt in data["cuts"])
    event: e.Event = EVENT_CLASSES[kind](**fields)
    return event

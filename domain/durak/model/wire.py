"""Events as JSON: public `data` for all, and a `private` part for whoever may see it.

Nothing is shown, hashed or stored unless it is named here.
"""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict, assert_never

from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.cards import CARDS, UNKNOWN, parse_card
from durak.model.integers import plain_int
from durak.model.movements import movements_of
from durak.model.options import CLAIM, recorded_options, resolve_options
from durak.model.position_input import parse_position
from durak.model.zones import PILE, Zone


class EventJson(TypedDict):
    """An event as a reader gets it. `at` and `hash` are added by a server."""

    version: int
    type: str
    rule: str | None
    data: dict[str, Any]
    private: NotRequired[dict[str, Any]]
    at: NotRequired[str]
    hash: NotRequired[str]


# Public fields that an event gained after its first release. Each is written only when it differs
# from its default, so an event that does not use it keeps its bytes and its hash.
ADDED_FIELDS: dict[type[e.Event], tuple[str, ...]] = {
    e.GameCreated: ("packs", "position", "hosted", "signatures", "on_timeout", "min_players"),
    e.PlayerJoined: ("public_key",),
    e.CardsDealt: ("rounds_voided",),
    e.Defended: ("against",),
    e.AttackEnded: ("claimed_by",),
    e.RoundEnded: ("voided",),
}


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


def public_data(event: e.Event) -> dict[str, Any]:
    data = _original_fields(event)
    for name in ADDED_FIELDS.get(type(event), ()):
        value = getattr(event, name)
        if value != event._field_defaults[name]:
            data[name] = _as_json(value)
    return data


def _as_json(value: object) -> object:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, map(_as_json, value), strict=True))
    return list(map(_as_json, value)) if isinstance(value, tuple) else value


def _original_fields(event: e.Event) -> dict[str, Any]:
    match event.type:
        case "attacked" | "defended":
            return {"seat": event.seat, "card": event.card}
        case "transferred" | "shown":
            return {"seat": event.seat, "card": event.card, "defender": event.defender}
        case "taken" | "attack_ended" | "resigned" | "deadline_passed" | "went_away" | "came_back":
            return {"seat": event.seat}
        case "bout_ended":
            return {
                "taken_by": event.taken_by,
                "cards": list(event.cards),
                "next_attacker": event.next_attacker,
                "next_defender": event.next_defender,
            }
        case "cards_drawn":
            return {"seat": event.seat, "count": len(event.cards)}
        case "went_out":
            return {"seats": list(event.seats)}
        case "house_moved":
            card = {} if event.card is None else {"card": event.card}
            return {"seat": event.seat, "move": event.move, **card}
        case "cards_moved":
            moved = [
                {"card": card, "source": _zone_json(source), "target": _zone_json(target)}
                for card, source, target in event.cards
            ]
            return {"cards": moved}
        case "points_given":
            return {"seat": event.seat, "points": event.points}
        case "game_created":
            return {
                "id": event.id,
                "rules": recorded_options(event.rules, event.rules_revision),
                "rules_revision": event.rules_revision,
                "commitment": event.commitment,
                "visibility": event.visibility,
                "seconds_per_move": event.seconds_per_move,
                "deals": [{"dealer": deal.dealer, "deck": list(deal.deck)} for deal in event.deals],
                "arranged": event.is_arranged,
            }
        case "player_joined":
            return {
                "seat": event.seat,
                "name": event.name,
                "entropy": event.entropy,
                "bot": event.bot,
            }
        case "player_left":
            return {"seat": event.seat, "by_host": event.by_host}
        case "game_cancelled":
            return {}
        case "game_started":
            return {"former_seats": list(event.former_seats)}
        case "action_signed":
            return {
                "seat": event.seat,
                "action": event.action,
                "seen_version": event.seen_version,
                "signature": event.signature,
            }
        case "dealer_chosen":
            cuts = [[{"seat": c.seat, "card": c.card} for c in attempt] for attempt in event.cuts]
            return {"seat": event.seat, "cuts": cuts}
        case "cards_dealt":
            return {
                "round": event.round,
                "dealer": event.dealer,
                "count": len(event.hands[0]),
                "pile_count": len(event.pile),
            }
        case "trump_revealed":
            return {"card": event.card, "held_by": event.held_by}
        case "first_attacker_chosen":
            return {"seat": event.seat, "defender": event.defender}
        case "position_set":
            return {
                "card_counts": list(event.card_counts),
                "pile_count": event.pile_count,
                "trump": event.trump,
                "attacker": event.attacker,
                "defender": event.defender,
                "table": _as_json(event.table),
                "taking": event.taking,
                "discard": list(event.discard),
                "out": list(event.out),
            }
        case "round_ended":
            return {
                "round": event.round,
                "durak": event.durak,
                "losers": list(event.losers),
                "scorers": list(event.scorers),
                "scores": list(event.scores),
                "seed": event.seed,
            }
        case "timed_out":
            return {"seat": event.seat, "claimed_by": event.claimed_by}
        case "game_ended":
            return {"winners": list(event.winners)}
        case _:
            assert_never(event)


def _zone_json(zone: Zone) -> dict[str, Any]:
    return {"zone": "hand", "seat": zone} if isinstance(zone, int) else {"zone": zone}


def _parse_zone(shown: Mapping[str, Any]) -> Zone:
    zone: Zone = shown["seat"] if shown["zone"] == "hand" else shown["zone"]
    return zone


def private_data(event: e.Event, seat: int | None, revealed: bool) -> dict[str, Any] | None:
    """The hidden cards of an event that `seat` may see: its own, or all once they are revealed."""
    if event.type != "cards_drawn" and event.type != "cards_dealt":
        return None
    seen = {m.target: list(m.cards) for m in movements_of(event) if revealed or m.is_seen_by(seat)}
    if not seen:
        return None
    if event.type == "cards_drawn":
        return {"cards": seen[event.seat]}
    hands = [{"seat": zone, "cards": cards} for zone, cards in seen.items() if zone != PILE]
    return {"hands": hands, "pile": seen[PILE]} if PILE in seen else {"hands": hands}


def parse_event(shown: Mapping[str, Any]) -> e.Event:
    """The inverse of `event_json`, for an event with all of its private part.

    A field that the event lacks was added after it was written, and takes its default.
    """
    kind, data = shown["type"], shown["data"]
    event_class = e.EVENT_CLASSES.get(kind)
    if event_class is None:
        raise InvalidInput(f"The event {kind!a:.40} is unknown to this release: upgrade.")
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in data.items()
        if name in event_class._fields
    }
    if shown["rule"] is not None:
        fields["rule"] = shown["rule"]
    if kind == "cards_drawn":
        fields["cards"] = tuple(shown["private"]["cards"])
    elif kind == "cards_dealt":
        fields["hands"] = tuple(tuple(hand["cards"]) for hand in shown["private"]["hands"])
        fields["pile"] = tuple(shown["private"]["pile"])
    elif kind == "game_created":
        fields["rules"] = resolve_options(data["rules"])._replace(
            from_position="position" in data,
            hosted=data.get("hosted", False),
            signatures=data.get("signatures", False),
            on_timeout=data.get("on_timeout", CLAIM),
            early_start="min_players" in data,
        )
        fields["deals"] = parse_deals(data["deals"])
        fields["packs"] = parse_packs(data.get("packs", []))
        if "position" in data:
            fields["position"] = parse_position(data["position"], fields["rules"].deck_size)
    elif kind == "position_set":
        fields["table"] = tuple(e.Pair(**pair) for pair in data["table"])
    elif kind == "cards_moved":
        fields["cards"] = tuple(
            e.MoveCard(each["card"], _parse_zone(each["source"]), _parse_zone(each["target"]))
            for each in data["cards"]
        )
    elif kind == "dealer_chosen":
        fields["cuts"] = tuple(tuple(e.Cut(**cut) for cut in attempt) for attempt in data["cuts"])
    return event_class(**fields)


def parse_as_seen(shown: Mapping[str, Any], players: int, seat: int | None) -> e.Event:
    """An event in which each card that `seat` did not see is `UNKNOWN`, even if it is given."""
    kind, data, private = shown["type"], shown["data"], shown.get("private", {})
    if kind == "cards_drawn" and not (private and data["seat"] == seat):
        shown = {**shown, "private": {"cards": _unknown(data["count"])}}
    elif kind == "cards_dealt":
        own = {hand["seat"]: hand for hand in private.get("hands", ()) if hand["seat"] == seat}
        hands = [own.get(each, {"cards": _unknown(data["count"])}) for each in range(players)]
        shown = {**shown, "private": {"hands": hands, "pile": _unknown(data["pile_count"])}}
    return parse_event(shown)


def _unknown(count: int) -> e.Cards:
    if count not in range(len(CARDS) + 1):
        raise InvalidInput(f"No deck has {count!a:.40} cards to give.")
    return (UNKNOWN,) * count


def position_json(given: object, deck_size: int) -> object:
    """A position in any form that the library reads, as a server takes it."""
    return _as_json(parse_position(given, deck_size))


def parse_packs(packs: object) -> tuple[e.PackId, ...]:
    """Read `[{"name": "spades", "version": "1"}, ...]`."""
    parsed = []
    for pack in packs if isinstance(packs, list) else [None]:
        match pack:
            case {"name": str(name), "version": str(version)}:
                parsed.append(e.PackId(name, version))
            case _:
                raise InvalidInput("Each rule pack is given as a name and a version.")
    return tuple(parsed)


def parse_deals(deals: Any) -> tuple[e.ArrangedDeal, ...]:
    """Read `[{"dealer": 0, "deck": ["6C", ...]}, ...]`. A deck may also be one spaced string."""
    parsed = []
    for deal in deals:
        if not isinstance(deal, Mapping) or "deck" not in deal:
            raise InvalidInput("An arranged deal is a mapping with a deck and perhaps a dealer.")
        deck, dealer = deal["deck"], deal.get("dealer")
        dealer = None if dealer is None else plain_int(dealer, "a seat")
        cards = deck.split() if isinstance(deck, str) else deck
        if not isinstance(cards, list | tuple):
            raise InvalidInput(f"{deck!a:.40} is not a list of cards.")
        parsed.append(e.ArrangedDeal(tuple(map(parse_card, cards)), dealer))
    return tuple(parsed)

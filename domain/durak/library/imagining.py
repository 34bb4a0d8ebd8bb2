"""A whole game from what one seat has seen: the round is dealt anew and played again."""

import random
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from durak.engine.hidden_deal import HiddenDeal
from durak.engine.invariants import every_card_is_in_one_place
from durak.engine.referee import book_of
from durak.engine.rounds import dealt_round
from durak.engine.views import View
from durak.errors import DurakError, InvalidInput, PackError
from durak.library.event_log import Log
from durak.library.game import Game, resume
from durak.library.seeds import Seed, chance_from, seed_bytes
from durak.model import events as e
from durak.model.cards import SAME_SUIT, card_set, cards_in, ordered_deck
from durak.model.evolve import evolve
from durak.model.movements import movements_of
from durak.model.options import EFFECTS_SINCE_REVISION, resolve_options
from durak.model.state import Deal, State, new_round
from durak.model.wire import EventJson, parse_as_seen, parse_packs
from durak.model.zones import DECK, DISCARD, TABLE
from durak.packs.loading import PackSource, load_packs
from durak.rules import questions as q
from durak.rules.packs import LOADED, MissingPack
from durak.rules.questions import Dealt

# On average, a lead that came of a shuffle is matched in no more tries than there are seats.
_MOST_TRIES = 200_000
_WAYS_TO_LEAVE = (e.type_of(e.Resigned), e.type_of(e.TimedOut))
_MISMATCH = "The view and the events are not those of one game, as one seat sees it."


def imagine(
    view: View, events: Sequence[EventJson], *, seed: Seed, packs: Iterable[PackSource] = ()
) -> Game:
    """A game that agrees with all that this view's seat has seen in the round.

    Every deal that agrees is equally likely, and `seed` chooses one and shuffles the later rounds.
    `events` must cover the round up to the view's version. `packs` are the game's rule packs, if
    this process has not loaded them.
    """
    load_packs(packs)
    material = b"imagine " + seed_bytes(seed)
    try:
        state, log = _imagined(view, _this_round(view, events), random.Random(material))
    except DurakError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InvalidInput(_MISMATCH) from error
    game = resume(state, log, chance_from(material))
    if game.turn is None:
        raise PackError("This bout would be over without its rule pack: pass it in packs.")
    return game


def _this_round(view: View, events: Sequence[EventJson]) -> list[EventJson]:
    if view["round"] is None or view["round"]["turn"] is None:
        raise InvalidInput("Only a game in which someone has the turn can be imagined.")
    last = view["version"]
    seen = [event for event in events if event["version"] <= last]
    starts = [index for index, event in enumerate(seen) if event["type"] in e.ROUND_OPENINGS]
    seen = seen[starts[-1] :] if starts else []
    versions = [event["version"] for event in seen]
    if not seen or versions != list(range(versions[0], last + 1)):
        raise InvalidInput(f"The events must run from the start of the round to version {last}.")
    return seen


def _imagined(view: View, seen: list[EventJson], rng: random.Random) -> tuple[State, Log]:
    state = _before_round(view, seen)
    seat = None if view["you"] is None else view["you"]["seat"]
    events = [parse_as_seen(event, len(state.players), seat) for event in seen]
    hidden = HiddenDeal(_places(state, events))
    for event in events:
        hidden.follow(event, seat)
    if view["you"] is not None:
        hidden.see(view["you"]["seat"], view["you"]["hand"])
    if events[0].type == "position_set":
        dealt = _sample(hidden, rng)
        state = _with_position(state, events[0], dealt)
    else:
        dealt = _with_the_same_lead(state, seen, hidden, rng)
    log = Log((), state.version)
    for event in events:
        log.own.append(_with_cards(event, state, dealt))
        state = evolve(state, log.own[-1])

    round, shown, you = state.round, view["round"], view["you"]
    assert round is not None and shown is not None
    if (
        round.card_counts() != [player["card_count"] for player in view["players"]]
        or (you is not None and cards_in(round.hands[you["seat"]]) != you["hand"])
        or round.bout.pairs() != [(pair["attack"], pair["defense"]) for pair in shown["table"]]
        or not every_card_is_in_one_place(state)
    ):
        raise InvalidInput(_MISMATCH)
    first_bout = shown.get("bout", round.bout_number) - round.tally.bouts
    round = replace(round, deal=round.deal._replace(first_bout=first_bout))
    return state._replace(round=round, away=()), log  # an imagined game has no clock


def _before_round(view: View, seen: list[EventJson]) -> State:
    players, result = view["players"], view["last_result"]
    scores = tuple(player["score"] for player in players)
    leaving = [event["data"]["seat"] for event in seen if event["type"] in _WAYS_TO_LEAVE]
    packs = _packs_to_play_on_with(view)
    setup = e.GameCreated(
        id=view["id"],
        rules=resolve_options(view["rules"])._replace(packs=tuple(pack.name for pack in packs)),
        rules_revision=view.get("rules_revision", 1),
        commitment=view["commitment"],
        visibility=view["visibility"],
        seconds_per_move=view["seconds_per_move"],
        packs=packs,
    )
    ended = None
    if result is not None:
        rule, number, scorers = result["rule"], result["round"], tuple(result["scorers"])
        ended = e.RoundEnded(rule, number, result["durak"], (), scorers, scores, seed="")
        ended = ended._replace(voided=result.get("voided", False))
    return State(
        setup,
        version=seen[0]["version"] - 1,
        players=tuple(e.PlayerJoined(p["seat"], p["name"], bot=p["bot"]) for p in players),
        scores=scores,
        round=None,
        last_result=ended,
        winners=None,
        left=tuple(p["seat"] for p in players if p.get("left") and p["seat"] not in leaving),
    )


def _packs_to_play_on_with(view: View) -> tuple[e.PackId, ...]:
    """The events have a pack's effects, so only the play from here on needs the pack."""
    packs = parse_packs(view.get("packs", []))
    if view.get("rules_revision", 1) < EFFECTS_SINCE_REVISION:
        return packs  # as released, a missing one raises `PackError`
    for pack in (pack for pack in packs if pack not in LOADED):
        warnings.warn(f"{MissingPack(pack)} The imagined game goes on without it.", stacklevel=5)
    return tuple(pack for pack in packs if pack in LOADED)


def _places(state: State, events: list[e.Event]) -> Dealt:
    """The cards that are not face up as the round opens, shared out in order."""
    opening = events[0] if events[0].type == "position_set" else events[1]
    given = {m.target: m.cards for m in movements_of(opening) if m.source == DECK}
    face_up = given.get(TABLE, ()) + given.get(DISCARD, ())
    cards = (card for card in ordered_deck(state.setup.rules.deck_size) if card not in face_up)
    hands = tuple(tuple(islice(cards, len(given[p.seat]))) for p in state.players)
    return Dealt(hands, pile=tuple(cards))


def _sample(hidden: HiddenDeal, rng: random.Random) -> Dealt:
    card_at = hidden.sample(rng)
    hands = tuple(tuple(card_at[place] for place in hand) for hand in hidden.places.hands)
    return Dealt(hands, pile=tuple(card_at[place] for place in hidden.places.pile))


def _with_position(state: State, laid: e.PositionSet, dealt: Dealt) -> State:
    position = e.Position(
        hands=dealt.hands,
        pile=dealt.pile,
        trump=laid.trump,
        attacker=laid.attacker,
        table=laid.table,
        taking=laid.taking,
        discard=laid.discard,
        scores=state.scores,
    )
    rules = state.setup.rules._replace(from_position=True)
    return state._replace(setup=state.setup._replace(rules=rules, position=position))


def _with_the_same_lead(
    state: State, seen: list[EventJson], hidden: HiddenDeal, rng: random.Random
) -> Dealt:
    """Who led tells of the hands as they were dealt, wherever the lowest trump leads."""
    book = book_of(state)
    cards, trump, lead = (event["data"] for event in seen[1:4])
    deal = Deal(cards["round"], cards["dealer"], trump["card"], SAME_SUIT[trump["card"]], 1)
    deal = deal._replace(rounds_voided=cards.get("rounds_voided", 0))
    if all(rule.id != seen[3]["rule"] for rule in book.rules):  # a missing pack chose the lead
        return _sample(hidden, rng)
    for _ in range(_MOST_TRIES):
        dealt = _sample(hidden, rng)
        round = new_round(deal, tuple(map(card_set, dealt.hands)), dealt.pile)
        if book.ask(q.FIRST_ATTACKER, book, round).value == lead["seat"]:
            return dealt
    raise InvalidInput(f"No deal was found that gives seat {lead['seat']} the lead.")


def _with_cards(event: e.Event, state: State, dealt: Dealt) -> e.Event:
    if event.type == "cards_dealt":
        return event._replace(hands=dealt.hands, pile=dealt.pile)
    if event.type == "cards_drawn":
        return event._replace(cards=dealt_round(state).pile[: len(event.cards)])
    return event

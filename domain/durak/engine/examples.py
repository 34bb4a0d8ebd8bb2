"""Runs a rule's worked example and reports what came of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from durak.engine import seating
from durak.engine.invariants import objection_to_movements
from durak.engine.referee import Referee
from durak.errors import InvalidInput, PackError, Refusal
from durak.model import events as e
from durak.model.actions import parse_actions
from durak.model.cards import SUIT, card_set, cards_in, size_of
from durak.model.chance import StatedChance
from durak.model.commands import (
    Act,
    Cancel,
    CreateGame,
    EnforceDeadline,
    FreeSeat,
    Join,
    Signed,
    Start,
    TableCommand,
)
from durak.model.evolve import replay
from durak.model.options import Options, resolve_options, revision_of
from durak.model.position_input import parse_position
from durak.model.state import Deal, Out, Round, State, Tally, new_bout, new_round
from durak.rules.book import Rulebook
from durak.rules.example import EXAMPLE_TRUMPS, Example
from durak.rules.rule import Rule

EXAMPLE_COMMITMENT = "0" * 64
_QUOTED = {"same-commitment": EXAMPLE_COMMITMENT, "other-commitment": "1" * 64}
_MANNER = re.compile("(?:(for_leaver|for_away|forged|signed)(?:-([0-9]+))? )?(.*)")


def options_of(example: Example) -> Options:
    seats = {"players": len(example.hands)} if example.hands else {}
    options = resolve_options({**seats, **example.rules})
    return options._replace(
        from_position=example.arranged and bool(example.hands),
        hosted=example.hosted,
        signatures=bool(example.signers),
        on_timeout=example.on_timeout,
        early_start=example.min_players is not None,
    )


def revision_for(rule: Rule[Any], example: Example) -> int:
    """An example is played under the first revision that has its options and its rule's wording."""
    return max(rule.since_revision, revision_of(options_of(example)))


def steps_of(example: Example) -> list[str]:
    return [step.strip() for step in example.play.split(",") if step.strip()]


def creation_of(example: Example, options: Options) -> CreateGame:
    """Only an `arranged` example has its deck or its position in this command."""
    deals: tuple[e.ArrangedDeal, ...] = ()
    position = None
    if example.arranged and example.hands:
        given = {name: getattr(example, name) for name in ("hands", "pile", "attacker", "scores")}
        position = parse_position({**given, "trump": EXAMPLE_TRUMPS}, options.deck_size)
    elif example.arranged:
        deals = (e.ArrangedDeal(tuple(example.deck.split()), example.dealer),)
    return CreateGame(
        "example",
        options,
        EXAMPLE_COMMITMENT,
        seconds_per_move=example.seconds_per_move,
        deals=deals,
        position=position,
        hosted=example.hosted,
        signatures=bool(example.signers),
        on_timeout=example.on_timeout,
        min_players=example.min_players,
    )


def joins_of(example: Example) -> list[Join]:
    """Those who are seated before the first step."""
    keys, bots = dict.fromkeys(example.signers, "key"), dict.fromkeys(example.bots, "steady")
    return [
        Join(f"Seat {seat}", bot=bots.get(seat), public_key=keys.get(seat))
        for seat in range(len(example.hands))
    ]


def start_of(example: Example, referee: Referee) -> State:
    state = replay(seating.create(referee.book, creation_of(example, referee.book.options)))
    joins = joins_of(example)
    if example.arranged or not example.hands:
        for join in joins:
            state = replay(referee.decide(state, join, StatedChance({}, {})), state)
        return state
    return state._replace(
        players=tuple(
            e.PlayerJoined(seat, join.name, bot=join.bot, public_key=join.public_key)
            for seat, join in enumerate(joins)
        ),
        scores=tuple(example.scores or (0 for _ in joins)),
        round=position_of(example, referee.book),
    )


def position_of(example: Example, book: Rulebook) -> Round:
    hands = tuple(card_set(hand.split()) for hand in example.hands)
    pile = tuple(example.pile.split())
    dealer = len(hands) - 1 if example.dealer is None else example.dealer
    deal = Deal(
        example.round, dealer, pile[-1] if pile else None, SUIT[EXAMPLE_TRUMPS], first_bout=1
    )
    round = new_round(deal, hands, pile)
    defender = book.defender(round.card_counts(), example.attacker)
    if defender is None:
        raise InvalidInput("Nobody can defend in this position.")
    out = tuple(seat for seat, hand in enumerate(hands) if not hand)
    return replace(
        round,
        bout=new_bout(example.attacker, defender),
        tally=Tally(example.idle_bouts, at_last_discard=0, at_last_draw=0),
        out=Out(out, first=out[:1]),
    )


class Played(NamedTuple):
    state: State | None
    refused: str | None


def run(example: Example, book: Rulebook) -> dict[str, Any]:
    """Every fact that an example's `then` may state, as the engine finds it under these rules."""
    state, refused = play_out(example, Referee(book))
    if state is None:
        return {"refused": refused}
    if state.setup.rules.players != book.options.players:
        book = book.for_players(state.setup.rules.players)
    return {"refused": refused, **_facts(Referee(book), state)}


def play_out(example: Example, referee: Referee) -> Played:
    next_round = example.round + 1 if example.hands else 1
    cuts = [tuple(cut.split()) for cut in example.cuts]
    chance = StatedChance({}, {next_round: tuple(example.deck.split())}, cuts)
    state, waited_ms, earlier = None, 0, list[list[e.Event]]()
    try:
        state = start_of(example, referee)
        for step in steps_of(example):
            word, _, rest = step.partition(" ")
            if word == "wait":
                waited_ms += int(rest) * 1000
                continue
            events = referee.decide(state, command_of(word, rest, waited_ms, earlier), chance)
            _require_possible_effects(state, events)
            earlier.append(events)
            state, waited_ms = replay(events, state), 0
            if word == "start":
                referee = Referee(referee.book.for_players(len(state.players)))
    except Refusal as refusal:
        return Played(state, refusal.rule)
    return Played(state, None)


def _require_possible_effects(state: State, events: Sequence[e.Event]) -> None:
    """An example's position may lack most of the deck, so `checked` cannot be used on it."""
    for event in events:
        if event.type == "cards_moved" and (objection := objection_to_movements(state, event)):
            raise PackError(f"The effect of {event.rule} is impossible: {objection}.")


def command_of(
    word: str, rest: str, waited_ms: int, earlier: Sequence[Sequence[e.Event]]
) -> TableCommand:
    """`earlier` has the events of each step so far."""
    if word == "join" and rest.isdecimal():
        return Join("Player", seat=int(rest))
    if word == "join":
        return Join("Player", commitment=_QUOTED[rest] if rest else None)
    if word == "free":
        return FreeSeat(int(rest))
    if word == "cancel":
        return Cancel()
    if word == "start":
        return Start()
    if word == "deadline":
        return EnforceDeadline(waited_ms)
    [(manner, steps_ago, words)] = _MANNER.findall(rest)[:1]
    action, *further = parse_actions(words)
    signed = None
    if manner in ("signed", "forged"):
        missed = earlier[len(earlier) - int(steps_ago or 0) :]
        unseen = tuple(event for events in missed for event in events)
        signed = Signed("signature", 0, is_genuine=manner == "signed", unseen=unseen)
    return Act(int(word), action, waited_ms, tuple(further), manner.startswith("for_"), signed)


def mismatches(example: Example, book: Rulebook) -> dict[str, Any]:
    """The facts that came out otherwise than the example says. A refusal must be expected."""
    found = run(example, book)
    expected = {"refused": None, **example.then}
    return {k: found.get(k) for k, v in expected.items() if k not in found or found[k] != v}


def _facts(referee: Referee, state: State) -> dict[str, Any]:
    turn = referee.turn(state)
    facts: dict[str, Any] = {
        "status": state.status,
        "scores": list(state.scores),
        "winners": list(state.winners or ()),
        "left": list(state.left),
        "away": list(state.away),
        "seated": [player.seat for player in state.players],
        "turn": turn,
        "legal": "" if turn is None else ", ".join(map(str, referee.legal_actions(state, turn))),
    }
    if state.last_result is not None:
        facts["durak"] = state.last_result.durak
    if round := state.round:
        facts |= {
            "round": round.deal.number,
            "dealer": round.deal.dealer,
            "trump_card": round.deal.trump_card,
            "hands": [" ".join(cards_in(hand)) for hand in round.hands],
            "pile_count": len(round.pile),
            "discard_count": size_of(round.discard),
            "attacker": round.bout.attacker,
            "defender": round.bout.defender,
            "table": " ".join("/".join(filter(None, pair)) for pair in round.bout.pairs()),
            "out": list(round.out.seats),
        }
    return facts

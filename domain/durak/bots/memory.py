"""What a seat with a perfect memory knows, and the deals that agree with it."""

import random
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from durak.bots.seat import to_move
from durak.cards import BIT, NO_CARD, SAME_SUIT, CardSet, card_set, cards_in, ordered_deck
from durak.options import resolve_options
from durak.rules import rulebook
from durak.rules.book import Rulebook
from durak.state import Bout, Deal, Round
from durak.views import View
from durak.wire import EventJson


class Memory(NamedTuple):
    book: Rulebook
    seat: int
    deal: Deal
    bout: Bout
    known: tuple[CardSet, ...]  # by seat; for `seat` itself, the whole hand
    card_counts: Sequence[int]
    unseen: CardSet  # in another hand, or in the pile above the turned-up trump
    pile_count: int
    discard: CardSet
    idle_bouts: int


def remember(view: View, events: Sequence[EventJson]) -> Memory:
    """Read the view of the seat that has the turn, and the round's events so far."""
    you, round, _ = to_move(view)
    options = resolve_options(view["rules"])
    trump_card = round["trump_card"]
    assert trump_card and round["attacker"] is not None and round["defender"] is not None
    attacks = tuple(pair["attack"] for pair in round["table"])
    defenses = tuple(pair["defense"] for pair in round["table"] if pair["defense"])
    table, hand = card_set(attacks + defenses), card_set(you["hand"])

    known, discard, idle_bouts = _follow(events, options.players, BIT[trump_card])
    known[you["seat"]] = hand
    seen = table | discard | (BIT[trump_card] if round["pile_count"] else NO_CARD)
    for cards in known:
        seen |= cards
    passed = tuple(round["passed"])
    return Memory(
        rulebook(options),
        you["seat"],
        Deal(round["number"], round["dealer"], trump_card, SAME_SUIT[trump_card]),
        Bout(round["attacker"], round["defender"], attacks, defenses, round["taking"], passed),
        tuple(known),
        [player["card_count"] for player in view["players"]],
        card_set(ordered_deck(options.deck_size)) & ~seen,
        round["pile_count"],
        discard,
        idle_bouts,
    )


def _follow(
    events: Sequence[EventJson], players: int, trump_card: CardSet
) -> tuple[list[CardSet], CardSet, int]:
    """The cards seen to enter each hand and still there, the discards, and the idle bouts."""
    known, discard, idle_bouts, pile_count = [NO_CARD] * players, NO_CARD, 0, 0
    for event in events:
        data = event["data"]
        match event["type"]:
            case "cards_dealt":
                known, discard, idle_bouts = [NO_CARD] * players, NO_CARD, 0
                pile_count = data["pile_count"]
            case "trump_revealed" if data["held_by"] is not None:
                known[data["held_by"]] |= trump_card
            case "attacked" | "defended" | "transferred":
                known[data["seat"]] &= ~BIT[data["card"]]
            case "bout_ended" if data["taken_by"] is None:
                discard |= card_set(data["cards"])
                idle_bouts = 0
            case "bout_ended":
                known[data["taken_by"]] |= card_set(data["cards"])
                idle_bouts += 1
            case "cards_drawn":
                pile_count -= data["count"]
                idle_bouts = 0
                if not pile_count:
                    known[data["seat"]] |= trump_card
    return known, discard, idle_bouts


def possible_rounds(memory: Memory, most: int, rng: random.Random) -> list[Round]:
    """Up to `most` two-player positions that agree with the memory. The pile must be small.

    There are none if the memory has gaps, as when the bot was not given the round's events.
    """
    rival, unseen = 1 - memory.seat, cards_in(memory.unseen)
    hidden = memory.card_counts[rival] - memory.known[rival].bit_count()
    bottom = (memory.deal.trump_card,) if memory.pile_count and memory.deal.trump_card else ()
    if hidden < 0 or len(unseen) != hidden + memory.pile_count - len(bottom):
        return []
    piles = list(permutations(unseen, len(unseen) - hidden))
    rounds = []
    for pile in rng.sample(piles, min(most, len(piles))):
        hands = list(memory.known)
        hands[rival] |= memory.unseen & ~card_set(pile)
        rounds.append(
            Round(
                memory.deal,
                tuple(hands),
                pile + bottom,
                memory.bout,
                memory.discard,
                memory.idle_bouts,
            )
        )
    return rounds

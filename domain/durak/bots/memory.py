"""What a seat with a perfect memory knows, and the deals that agree with it."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from durak.bots.seat import to_move
from durak.engine.views import RoundView, View
from durak.model import events as e
from durak.model.cards import (
    JUST,
    NO_CARD,
    SAME_SUIT,
    CardSet,
    card_set,
    cards_in,
    ordered_deck,
    size_of,
    union,
)
from durak.model.options import resolve_options
from durak.model.state import Bout, Deal, Out, Round, Tally
from durak.model.wire import EventJson
from durak.rules import rulebook
from durak.rules.book import Rulebook


class Memory(NamedTuple):
    book: Rulebook  # the built-in rules of the table, without those of any pack
    seat: int
    deal: Deal
    bout: Bout
    known: tuple[CardSet, ...]  # by seat; for `seat` itself, the whole hand
    card_counts: Sequence[int]
    unseen: CardSet  # in another hand, or in the pile above the turned-up trump
    pile_count: int
    discard: CardSet
    tally: Tally
    out: Out

    @property
    def rivals(self) -> list[int]:
        """The other seats that are not out."""
        seats = range(len(self.known))
        return [seat for seat in seats if seat != self.seat and seat not in self.out.seats]


def remember(view: View, events: Sequence[EventJson]) -> Memory:
    """Read the view of the seat that has the turn, and the round's events so far."""
    you, round, _ = to_move(view)
    options = resolve_options(view["rules"])
    trump_card, bout = round["trump_card"], _bout_in(round)
    assert trump_card is not None

    known, discard, tally = follow_round(events, options.players, JUST[trump_card])
    first_bout = round.get("bout", tally.bouts + 1) - tally.bouts
    gone = (event["data"].get("seats") or event["data"].get("out") for event in events)
    out = Out(tuple(round["out"]), first=tuple(next(filter(None, gone), round["out"][:1])))
    known[you["seat"]] = card_set(you["hand"])
    face_up = JUST[trump_card] if round["pile_count"] else NO_CARD
    seen = union([card_set(bout.table), discard, face_up, *known])
    return Memory(
        book=rulebook(options, view.get("rules_revision", 1)),
        seat=you["seat"],
        deal=Deal(round["number"], round["dealer"], trump_card, SAME_SUIT[trump_card], first_bout),
        bout=bout,
        known=tuple(known),
        card_counts=[player["card_count"] for player in view["players"]],
        unseen=card_set(ordered_deck(options.deck_size)) & ~seen,
        pile_count=round["pile_count"],
        discard=discard,
        tally=tally,
        out=out,
    )


def _bout_in(round: RoundView) -> Bout:
    """Of the bout's moves, only shown cards and the passes that stand can matter to later play."""
    assert round["attacker"] is not None and round["defender"] is not None
    shown = (e.Shown(s["seat"], s["card"], round["defender"]) for s in round.get("shown", ()))
    return Bout(
        attacker=round["attacker"],
        defender=round["defender"],
        attacks=tuple(pair["attack"] for pair in round["table"]),
        defenses=tuple(pair["defense"] for pair in round["table"] if pair["defense"]),
        unbeaten=tuple(pair["attack"] for pair in round["table"] if not pair["defense"]),
        taken=round["taking"],
        moves=(*shown, *map(e.AttackEnded, round["passed"])),
    )


def follow_round(
    events: Sequence[EventJson], players: int, trump_card: CardSet
) -> tuple[list[CardSet], CardSet, Tally]:
    """The cards seen to enter each hand and still there, the discards, and the tally of bouts."""
    known, discard, tally, pile_count = [NO_CARD] * players, NO_CARD, Tally(0, 0, 0), 0
    for event in events:
        data = event["data"]
        match event["type"]:
            case "cards_dealt":
                known, discard, tally = [NO_CARD] * players, NO_CARD, Tally(0, 0, 0)
                pile_count = data["pile_count"]
            case "position_set":
                discard, pile_count = card_set(data["discard"]), data["pile_count"]
                tally = Tally(1, 1, 0) if discard else Tally(0, 0, 0)
            case "trump_revealed" if data["held_by"] is not None:
                known[data["held_by"]] |= trump_card
            case "attacked" | "defended" | "transferred":
                known[data["seat"]] &= ~JUST[data["card"]]
            case "shown":
                known[data["seat"]] |= JUST[data["card"]]
            case "bout_ended" if data["taken_by"] is None:
                discard |= card_set(data["cards"])
                tally = replace(tally, bouts=tally.bouts + 1, at_last_discard=tally.bouts + 1)
            case "bout_ended":
                known[data["taken_by"]] |= card_set(data["cards"])
                tally = replace(tally, bouts=tally.bouts + 1)
            case "cards_drawn":
                pile_count -= data["count"]
                tally = replace(tally, at_last_draw=tally.bouts)
                if not pile_count:
                    known[data["seat"]] |= trump_card
    return known, discard, tally


def possible_rounds(memory: Memory, most: int, rng: random.Random) -> list[Round]:
    """Up to `most` positions that agree with the memory, given one rival and a small pile.

    There are none if the memory has gaps, as when the bot was not given the round's events.
    """
    [rival], unseen = memory.rivals, cards_in(memory.unseen)
    hidden = memory.card_counts[rival] - size_of(memory.known[rival])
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
                memory.tally,
                memory.out,
            )
        )
    return rounds

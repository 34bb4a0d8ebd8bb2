"""What a seat with a perfect memory knows, and the deals that agree with it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, permutations
from typing import NamedTuple

from durak.bots.seat import to_move
from durak.engine.views import RoundView, View
from durak.model import events as e
from durak.model.cards import (
    JUST,
    NO_CARD,
    SAME_SUIT,
    UNKNOWN,
    CardSet,
    card_set,
    cards_in,
    ordered_deck,
    size_of,
    union,
)
from durak.model.evolve import tally_after
from durak.model.movements import movements_of
from durak.model.options import resolve_options
from durak.model.state import Bout, Deal, Out, Round, Tally
from durak.model.wire import EventJson, parse_as_seen
from durak.model.zones import DISCARD, PILE, TRUMP_PLACE, Zone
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

    known, discard, tally = follow_round(events, options.players)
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


def follow_round(events: Sequence[EventJson], players: int) -> tuple[list[CardSet], CardSet, Tally]:
    """The cards seen to enter each hand and still there, the discards, and the tally of bouts."""
    seen, tally, pile_count = defaultdict[Zone, CardSet](int), Tally(0, 0, 0), 0
    for event in (parse_as_seen(shown, players, None) for shown in _latest_round(events)):
        for movement in movements_of(event):
            source, target, count = movement.source, movement.target, len(movement.cards)
            cards = card_set(movement.cards) if movement.is_face_up else NO_CARD
            pile_count += count * ((target == PILE) - (source == PILE))
            if source == PILE and not pile_count:  # its last card lay face up
                source, cards = TRUMP_PLACE, seen[TRUMP_PLACE]
            seen[source] &= ~cards
            seen[target] |= cards
        if event.type == "bout_ended" or event.type == "cards_drawn":
            tally = tally_after(tally, event)
        elif event.type == "position_set" and event.discard:
            tally = Tally(1, 1, 0)
    return [seen[seat] for seat in range(players)], seen[DISCARD], tally


def _latest_round(events: Sequence[EventJson]) -> Sequence[EventJson]:
    starts = (index for index, event in enumerate(events) if event["type"] in e.ROUND_OPENINGS)
    return events[max(starts, default=0) :]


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
        rounds.append(_round_with(memory, hands, pile + bottom))
    return rounds


def some_round(memory: Memory) -> Round:
    """Any position with the seat's own hand, the table, and the right number of cards elsewhere."""
    unseen = iter(cards_in(memory.unseen))
    hands = [
        known | card_set(islice(unseen, max(count - size_of(known), 0)))
        for known, count in zip(memory.known, memory.card_counts, strict=True)
    ]
    return _round_with(memory, hands, (UNKNOWN,) * memory.pile_count)


def _round_with(memory: Memory, hands: Sequence[CardSet], pile: e.Cards) -> Round:
    discard, tally, out = memory.discard, memory.tally, memory.out
    return Round(memory.deal, tuple(hands), pile, memory.bout, discard, tally, out)

"""A position and its moves as numbers, for the expert's judgment.

Changing anything here calls for new weights: run scripts/train_expert.py.
"""

from collections.abc import Sequence
from functools import lru_cache

from durak.bots.memory import Memory
from durak.engine.play import legal_moves
from durak.model.actions import ATTACK, DEFEND, END_ATTACK, TAKE, TRANSFER, Action
from durak.model.cards import (
    ANY_CARD,
    CARDS,
    HAND_SIZE,
    JUST,
    NO_CARD,
    RANK,
    RANKS,
    SAME_RANK,
    SAME_SUIT,
    SUIT,
    Card,
    CardSet,
    card_set,
    cards_in,
    contains,
    of_same_ranks,
    size_of,
)
from durak.model.events import Attacked
from durak.model.evolve import bout_after
from durak.model.state import Deal, new_bout, new_round
from durak.rules.book import Rulebook

_HEIGHT = {card: (RANK[card] - RANKS.index("10")) / 4 for card in CARDS}  # 6 is -1, ace is 1
_LOW, _MIDDLE, _HIGH, _TOP = (
    card_set(card for card in CARDS if card[:-1] in ranks.split())
    for ranks in ("2 3 4 5 6 7 8", "9 10", "J Q", "K A")
)
_CARD_FEATURES = 20


class Features:
    """The rival is the defender or, for a seat that defends, the leading attacker."""

    def __init__(self, memory: Memory) -> None:
        bout = memory.bout
        self.rival = bout.attacker if memory.seat == bout.defender else bout.defender
        self._memory = memory
        self._hand = memory.known[memory.seat]
        self._rival_known = memory.known[self.rival]
        self._table = card_set(bout.table)
        self._table_ranks = of_same_ranks(bout.table)
        self._beaters = _beaters(memory.book, memory.deal.trumps)
        self._hidden = memory.card_counts[self.rival] - size_of(self._rival_known)
        self._elsewhere = 1 - self._hidden / max(size_of(memory.unseen), self._hidden, 1)

    def of_position(self, moves: Sequence[Action]) -> list[float]:
        """`moves` are the legal ones, cheapest first."""
        memory = self._memory
        book, seat, deal, bout = memory.book, memory.seat, memory.deal, memory.bout
        counts, unseen, pile = memory.card_counts, memory.unseen, memory.pile_count
        options, trumps, cheapest = book.options, deal.trumps, moves[0].card
        attacker_draws = max(HAND_SIZE - counts[bout.attacker], 0)
        defender_draws = max(HAND_SIZE - counts[bout.defender], 0)
        room = book.limit(counts[bout.defender] + len(bout.defenses), memory.tally) - len(
            bout.attacks
        )
        likely_held = 1 - self._elsewhere
        return [
            1,
            options.throw_in_after_take,
            options.transfer,
            options.defense == "any_suit",
            options.defense == "any_card",
            options.players > 2,
            (options.deck_size - 36) / 16,
            pile / 12 - 1,
            max(1 - pile / 8, 0),
            not pile,
            0 < pile <= attacker_draws,
            attacker_draws < pile <= attacker_draws + defender_draws,
            pile % 2 if pile < 8 else 0,
            _HEIGHT[deal.trump_card] if deal.trump_card and 0 < pile < 8 else 0,
            seat == bout.defender,
            bout.taken,
            len(bout.attacks) / 2,
            max(len(bout.attacks) - len(bout.defenses) - 1, 0),
            min(room, 3) / 3,
            size_of(self._table_ranks & self._hand) / 2,
            self._chance_held(self._table_ranks),
            (counts[seat] - HAND_SIZE) / 4,
            (counts[self.rival] - HAND_SIZE) / 4,
            min(counts[seat], 4) / 2 - 2,
            min(counts[self.rival], 4) / 2 - 2,
            cheapest is not None and contains(trumps, cheapest),
            0 if cheapest is None else _HEIGHT[cheapest],
            *hand_features(self._hand, trumps),
            *_strengths(self._table, trumps),
            *[
                known + likely_held * guessed
                for known, guessed in zip(
                    _strengths(self._rival_known, trumps), _strengths(unseen, trumps), strict=True
                )
            ],
            size_of(unseen & trumps) / 4,
            self._hidden / HAND_SIZE,
        ]

    def of_move(self, move: Action, cheapest: Action) -> list[float]:
        kind, card = move.type, move.card
        bout = self._memory.bout
        kinds: list[float] = [
            kind == ATTACK and not bout.attacks,
            kind == ATTACK and bool(bout.attacks) and not bout.taken,
            kind == ATTACK and bout.taken,
            kind == DEFEND,
            kind == TRANSFER,
            kind == TAKE,
            kind == END_ATTACK,
        ]
        if card is None:
            return kinds + [0.0] * _CARD_FEATURES
        return [*kinds, move == cheapest, *self._of_card(card, kind == DEFEND)]

    def _of_card(self, card: Card, defending: bool) -> list[float]:
        memory, chance_held = self._memory, self._chance_held
        trumps, height = memory.deal.trumps, _HEIGHT[card]
        is_trump = contains(trumps, card)
        rest = self._hand & ~JUST[card]
        same_rank, same_suit, beaters = SAME_RANK[card], SAME_SUIT[card], self._beaters[card]
        against = memory.unseen | self._rival_known
        plain_beaters = beaters & against & ~trumps
        attacking = not defending and not memory.bout.taken
        return [
            is_trump,
            height if is_trump else 0,
            0 if is_trump else height,
            size_of(rest & same_rank & ~trumps),
            bool(rest & same_rank & trumps),
            0 if is_trump else min(size_of(rest & same_suit), 4) / 2,
            not rest & same_suit,
            size_of(rest & same_suit & beaters) / 2,
            size_of(against & same_suit) / 4,
            size_of(against & same_suit & beaters) / 4,
            chance_held(same_rank),
            defending and bool(same_rank & self._table),
            defending and chance_held(same_rank & ~self._table_ranks),
            defending and chance_held((same_rank | self._table_ranks) & ~trumps),
            attacking and 1 - chance_held(plain_beaters),
            attacking and 1 - chance_held(beaters),
            attacking and 1 - chance_held(beaters & ~(trumps & (_HIGH | _TOP))),
            attacking and chance_held(plain_beaters & of_same_ranks(cards_in(rest & ~trumps))),
            defending and self._outranked_by_throw_in(same_rank | self._table_ranks, rest),
        ]

    def _outranked_by_throw_in(self, ranks: CardSet, rest: CardSet) -> float:
        """The chance that the rival can add a card that `rest` has no answer to in its suit."""
        candidates = ranks & (self._memory.unseen | self._rival_known)
        awkward = card_set(
            card
            for card in cards_in(candidates)
            if not self._beaters[card] & SAME_SUIT[card] & rest
        )
        return self._chance_held(awkward & ~self._memory.deal.trumps)

    def _chance_held(self, cards: CardSet) -> float:
        """Roughly the chance that the rival holds at least one of the cards."""
        if cards & self._rival_known:
            return 1
        return 1 - self._elsewhere ** size_of(cards & self._memory.unseen)


def hand_features(hand: CardSet, trumps: CardSet) -> list[float]:
    plain = hand & ~trumps
    suits = sum(bool(plain & suit) for suit in SUIT.values())
    duplicates = size_of(plain) - len({RANK[card] for card in cards_in(plain)})
    return [*_strengths(hand, trumps), suits - 2, duplicates / 2]


def _strengths(cards: CardSet, trumps: CardSet) -> list[float]:
    plain, trump = cards & ~trumps, cards & trumps
    return [
        size_of(plain & _LOW) / 2,
        size_of(plain & _MIDDLE) / 2,
        size_of(plain & _HIGH) / 2,
        size_of(plain & _TOP) / 2,
        size_of(trump & (_LOW | _MIDDLE)) / 1.5,
        size_of(trump & (_HIGH | _TOP)) / 1.5,
    ]


@lru_cache(maxsize=64)
def _beaters(book: Rulebook, trumps: CardSet) -> dict[Card, CardSet]:
    """What answers each card, found by asking the rules about a defender who holds them all."""
    beaters = {}
    for card in CARDS:
        hands = (NO_CARD, ANY_CARD & ~JUST[card], *[NO_CARD] * (book.options.players - 2))
        bout = bout_after(new_bout(0, 1), Attacked(0, card))
        round = new_round(Deal(1, 0, None, trumps, first_bout=1), hands, (), bout)
        moves = legal_moves(book, round, 1)
        beaters[card] = card_set(m.card for m in moves if m.type == DEFEND and m.card)
    return beaters

"""From the cut to the first lead."""

from itertools import count

from durak.model.cards import HAND_SIZE, RANK, cards_in, contains, ordered_deck
from durak.model.chance import Chance
from durak.model.events import Cards, Cut
from durak.model.state import Round, State
from durak.rules import questions as q
from durak.rules.example import Example
from durak.rules.questions import DealerChoice, Dealt, Rules, Trump
from durak.rules.rule import Chapter, Condition, option_is

chapter = Chapter("The deal")


def _deck_from(top: str, size: int = 36) -> str:
    cards = top.split()
    return " ".join([*cards, *(card for card in ordered_deck(size) if card not in cards)])


_SEAT_1_DEALS = ["AS 6S"]
_BOTH_HOLD_TRUMPS = _deck_from("6C 7C 8C 9C 10C JC QC KC AC 6D 9H 7H 8H")


@chapter.rule(
    "cut-for-dealer",
    "Each player cuts a card and the lowest rank deals first; those who tie for lowest cut again.",
    q.DEALER,
    ruling=True,
    examples=[
        Example("The lower cut deals", "join, join", {"dealer": 1}, cuts=["KS 7D"]),
        Example(
            "Only those who tied cut again",
            "join, join, join",
            {"dealer": 2},
            {"players": 3},
            cuts=["7S KD 7C", "QH 9H"],
        ),
    ],
)
def cut_for_dealer(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    if state.round is not None:
        return None
    seats, cuts, attempts = list(range(len(state.players))), [], count(1)
    while len(seats) > 1:
        cut = tuple(map(Cut, seats, chance.cut(state, next(attempts))))
        lowest = min(RANK[shown.card] for shown in cut)
        seats = [shown.seat for shown in cut if RANK[shown.card] == lowest]
        cuts.append(cut)
    return DealerChoice(seats[0], tuple(cuts))


@chapter.rule(
    "arranged-dealer",
    "If the first deal is arranged and names a dealer, that player deals and there is no cut.",
    q.DEALER,
    examples=[
        Example(
            "The named dealer deals, whatever the cut would show",
            "join, join",
            {"dealer": 0},
            cuts=_SEAT_1_DEALS,
            deck=_BOTH_HOLD_TRUMPS,
            arranged=True,
            dealer=0,
        ),
    ],
)
def arranged_dealer(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    deals = state.setup.deals
    if state.round is None and deals and deals[0].dealer is not None:
        return DealerChoice(deals[0].dealer)
    return None


@chapter.rule(
    "deal-six",
    "Six cards are dealt to each player, one at a time, starting left of the dealer; the next "
    "card goes under the rest, which are the pile.",
    q.DEAL,
    examples=[
        Example(
            "Seat 1 deals, so seat 0 gets the first card",
            "join, join",
            {"hands": ["6C 8C 10C QC AC 9H", "7C 9C JC KC 6D 7H"], "pile_count": 24},
            cuts=_SEAT_1_DEALS,
            deck=_BOTH_HOLD_TRUMPS,
        ),
    ],
)
def deal_six(rules: Rules, deck: Cards, dealer: int) -> Dealt:
    players = rules.options.players
    dealt, rest = deck[: players * HAND_SIZE], deck[players * HAND_SIZE :]
    order = rules.clockwise[rules.left_of(dealer)]
    hands = tuple(dealt[order.index(seat) :: players] for seat in range(players))
    return Dealt(hands, pile=rest[1:] + rest[:1])


@chapter.rule(
    "turn-up-trump",
    "The card under the pile lies face up, fixes the trump suit and is drawn last.",
    q.TRUMP,
    examples=[
        Example(
            "The thirteenth card is turned up",
            "join, join",
            {"trump_card": "8H"},
            deck=_BOTH_HOLD_TRUMPS,
        ),
    ],
)
def turn_up_trump(deck: Cards, round: Round) -> Trump:
    return Trump(round.pile[-1], held_by=None)


@chapter.rule(
    "dealer-shows-trump",
    "When the deal uses the whole deck, the dealer's last card is shown for trumps and stays in "
    "that hand.",
    q.TRUMP,
    when=Condition(
        "`deck_size` is six times `players`",
        lambda options: options.players * HAND_SIZE == options.deck_size,
    ),
    replaces="turn-up-trump",
    examples=[
        Example(
            "Six players and no pile",
            "join, join, join, join, join, join",
            {"trump_card": "AS", "pile_count": 0, "dealer": 5, "turn": 3},
            {"players": 6},
            cuts=["AS KS QS JS 10S 6S"],
            deck=_deck_from(""),
        ),
    ],
)
def dealer_shows_trump(deck: Cards, round: Round) -> Trump:
    return Trump(deck[-1], held_by=round.deal.dealer)


@chapter.rule(
    "left-of-dealer-leads",
    "After the first round, the player left of the dealer attacks first.",
    q.FIRST_ATTACKER,
    examples=[
        Example(
            "The durak deals and the other player leads",
            "0 attack 6S",
            {"round": 2, "dealer": 1, "turn": 0},
            hands=["6S", "7S"],
            deck=_BOTH_HOLD_TRUMPS,
        ),
    ],
)
def left_of_dealer_leads(rules: Rules, round: Round) -> int:
    return rules.left_of(round.deal.dealer)


@chapter.rule(
    "right-of-dealer-leads",
    "After the first round, the player right of the dealer attacks first, so the dealer defends.",
    q.FIRST_ATTACKER,
    when=option_is("next_leader", "right_of_dealer"),
    replaces="left-of-dealer-leads",
    since_revision=2,
    examples=[
        Example(
            "The durak deals and defends",
            "0 attack 7S, 1 defend 8S, 2 attack 7D",
            {"round": 2, "dealer": 1, "attacker": 0, "defender": 1},
            {"next_leader": "right_of_dealer"},
            hands=["7S", "8S 9C", "7D"],
        ),
    ],
)
def right_of_dealer_leads(rules: Rules, round: Round) -> int:
    return rules.clockwise[round.deal.dealer][-1]


@chapter.rule(
    "lowest-trump-always-leads",
    "After the first round too, the holder of the lowest trump attacks first or, if nobody holds a "
    "trump, the player left of the dealer.",
    q.FIRST_ATTACKER,
    when=option_is("next_leader", "lowest_trump"),
    replaces="left-of-dealer-leads",
    since_revision=2,
    ruling=True,
    examples=[
        Example(
            "The durak deals, holds the lowest trump and leads",
            "0 attack 6S",
            {"round": 2, "dealer": 1, "turn": 1},
            {"next_leader": "lowest_trump"},
            hands=["6S", "7S"],
            deck=_BOTH_HOLD_TRUMPS,
        ),
    ],
)
def lowest_trump_always_leads(rules: Rules, round: Round) -> int:
    return _lowest_trump_or_left_of_dealer(rules, round)


# Both cases are one rule, since citing a second would tell the table that nobody holds a trump.
@chapter.rule(
    "lowest-trump-leads",
    "In the first round the holder of the lowest trump attacks first or, if nobody holds a trump, "
    "the player left of the dealer.",
    q.FIRST_ATTACKER,
    ruling=True,
    examples=[
        Example(
            "The dealer holds the lowest trump",
            "join, join",
            {"turn": 1},
            cuts=_SEAT_1_DEALS,
            deck=_BOTH_HOLD_TRUMPS,
        ),
        Example(
            "Nobody holds a trump",
            "join, join",
            {"turn": 0, "trump_card": "8H"},
            cuts=_SEAT_1_DEALS,
            deck=_deck_from("6C 7C 8C 9C 10C JC QC KC AC 6D 7D 8D 8H"),
        ),
    ],
)
def lowest_trump_leads(rules: Rules, round: Round) -> int | None:
    is_first = round.deal.number - round.deal.rounds_voided == 1
    return _lowest_trump_or_left_of_dealer(rules, round) if is_first else None


def _lowest_trump_or_left_of_dealer(rules: Rules, round: Round) -> int:
    for trump in cards_in(round.deal.trumps):
        for seat, hand in enumerate(round.hands):
            if contains(hand, trump):
                return seat
    return rules.left_of(round.deal.dealer)

"""From the cut to the first lead."""

from itertools import count

from durak.cards import HAND_SIZE, RANK, Card, ordered_deck
from durak.chance import Chance
from durak.events import Cards, Cut
from durak.rules.book import Rulebook
from durak.rules.rule import Chapter, Example, Question
from durak.state import Round, State

chapter = Chapter("The deal")

DealerChoice = tuple[int, tuple[tuple[Cut, ...], ...]]


def _deck_from(top: str, size: int = 36) -> str:
    cards = top.split()
    return " ".join([*cards, *(card for card in ordered_deck(size) if card not in cards)])


_SEAT_1_DEALS = ["AS 6S"]
_BOTH_HOLD_TRUMPS = _deck_from("6C 7C 8C 9C 10C JC QC KC AC 6D 9H 7H 8H")


@chapter.rule(
    "cut-for-dealer",
    "Each player cuts a card and the lowest rank deals first; those who tie for lowest cut again.",
    Question.DEALER,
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
def cut_for_dealer(book: Rulebook, state: State, chance: Chance) -> DealerChoice | None:
    if state.round is not None:
        return None
    seats, cuts, attempts = list(range(len(state.players))), [], count(1)
    while len(seats) > 1:
        cut = tuple(map(Cut, seats, chance.cut(state, next(attempts))))
        lowest = min(RANK[card] for _, card in cut)
        seats = [seat for seat, card in cut if RANK[card] == lowest]
        cuts.append(cut)
    return seats[0], tuple(cuts)


@chapter.rule(
    "arranged-dealer",
    "If the first deal is arranged and names a dealer, that player deals and there is no cut.",
    Question.DEALER,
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
def arranged_dealer(book: Rulebook, state: State, chance: Chance) -> DealerChoice | None:
    deals = state.setup.deals
    if state.round is None and deals and deals[0].dealer is not None:
        return deals[0].dealer, ()
    return None


@chapter.rule(
    "deal-six",
    "Six cards are dealt to each player, one at a time, starting left of the dealer; the next "
    "card goes under the rest, which are the pile.",
    Question.DEAL,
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
def deal_six(book: Rulebook, deck: Cards, dealer: int) -> tuple[tuple[Cards, ...], Cards]:
    players = book.options.players
    dealt = players * HAND_SIZE
    hands = tuple(deck[(seat - dealer - 1) % players : dealt : players] for seat in range(players))
    return hands, deck[dealt + 1 :] + deck[dealt : dealt + 1]


@chapter.rule(
    "turn-up-trump",
    "The card under the pile lies face up, fixes the trump suit and is drawn last.",
    Question.TRUMP,
    examples=[
        Example(
            "The thirteenth card is turned up",
            "join, join",
            {"trump_card": "8H"},
            deck=_BOTH_HOLD_TRUMPS,
        ),
    ],
)
def turn_up_trump(deck: Cards, round: Round) -> tuple[Card, int | None] | None:
    return (round.pile[-1], None) if round.pile else None


@chapter.rule(
    "dealer-shows-trump",
    "When the deal uses the whole deck, the dealer's last card is shown for trumps and stays in "
    "that hand.",
    Question.TRUMP,
    when=lambda options: options.players * HAND_SIZE == options.deck_size,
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
def dealer_shows_trump(deck: Cards, round: Round) -> tuple[Card, int | None]:
    return deck[-1], round.deal.dealer


@chapter.rule(
    "left-of-dealer-leads",
    "After the first round, the player left of the dealer attacks first.",
    Question.FIRST_ATTACKER,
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
def left_of_dealer_leads(book: Rulebook, round: Round) -> int:
    return book.clockwise[round.deal.dealer][1]


# Both cases are one rule, since citing a second would tell the table that nobody holds a trump.
@chapter.rule(
    "lowest-trump-leads",
    "In the first round the holder of the lowest trump attacks first or, if nobody holds a trump, "
    "the player left of the dealer.",
    Question.FIRST_ATTACKER,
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
def lowest_trump_leads(book: Rulebook, round: Round) -> int | None:
    if round.deal.number > 1:
        return None
    held = sum(round.hands) & round.deal.trumps
    lowest = held & -held
    holders = (seat for seat, hand in enumerate(round.hands) if hand & lowest)
    return next(holders, left_of_dealer_leads(book, round))

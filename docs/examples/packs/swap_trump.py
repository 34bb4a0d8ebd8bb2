from durak.packs import NO_CARD, SAME_RANK, TRUMP_PLACE, Chapter, Example, HouseMove, MoveCard, Pack

chapter = Chapter("Swapping the trump")
SWAP = HouseMove("swap-trump", "Swap for the trump card", has_card=True)
LOWEST_CARD = {24: "9C", 32: "7C", 36: "6C", 52: "2C"}  # by the size of the deck
TABLE = {"hands": ["6H 7H 9C", "JC 8D"], "pile": "KS AH"}  # the ace of hearts lies face up


@chapter.rule(
    "swap-needs-lowest-trump",
    "Only the lowest trump of the deck may be swapped, and only while the pile lasts.",
    SWAP.allowed,
    examples=[
        Example(
            "The seven", "0 house swap-trump 7H", {"refused": "swap-needs-lowest-trump"}, **TABLE
        ),
    ],
)
def swap_needs_lowest_trump(sight):
    lowest_rank = SAME_RANK[LOWEST_CARD[sight.rules.options.deck_size]]
    return lowest_rank & sight.trumps if sight.pile_count else NO_CARD


@chapter.rule(
    "swap-takes-trump-card",
    "On their turn, a player may swap the lowest trump for the face-up trump card.",
    SWAP.effects,
    examples=[
        Example(
            "The six for the ace",
            "0 house swap-trump 6H",
            {"hands": ["9C 7H AH", "JC 8D"], "trump_card": "6H", "turn": 0},
            **TABLE,
        ),
    ],
)
def swap_takes_trump_card(sight, card):
    return [
        MoveCard(card, sight.seat, TRUMP_PLACE),
        MoveCard(sight.deal.trump_card, TRUMP_PLACE, sight.seat),
    ]


pack = Pack("swap-trump", "1", [chapter])

from durak.packs import ANY_CARD, NO_CARD, SUIT, VOID_ROUND, Chapter, Example, HouseMove, Pack

chapter = Chapter("Asking for a new deal")
NEW_DEAL = HouseMove("new-deal", "Ask for a new deal", out_of_turn=True)
HANDS = ["9C 7D 8D 6S 7S AH", "6C 7C 8C 10C JC 6H"]  # seat 0 leads, and seat 1 has five clubs
REFUSED = {"refused": "new-deal-needs-five"}


@chapter.rule(
    "new-deal-needs-five",
    "Only a player who was dealt five or more of one suit may ask for a new deal, and only before "
    "the first card is led.",
    NEW_DEAL.allowed,
    examples=[
        Example("A mixed hand", "0 house new-deal", REFUSED, hands=HANDS),
        Example("After the lead", "0 attack 9C, 1 house new-deal", REFUSED, hands=HANDS),
    ],
)
def new_deal_needs_five(sight):
    has_begun = sight.tally.bouts or sight.bout.attacks
    longest = max((sight.hand & suit).bit_count() for suit in SUIT.values())
    return ANY_CARD if longest >= 5 and not has_begun else NO_CARD


@chapter.rule(
    "new-deal-voids-round",
    "When a player asks for a new deal, the round is voided.",
    NEW_DEAL.effects,
    examples=[
        Example(
            "Five clubs",
            "1 house new-deal",
            {"round": 2, "dealer": 1, "scores": [0, 0]},
            hands=HANDS,
        ),
    ],
)
def new_deal_voids_round(sight, card):
    return [VOID_ROUND]


pack = Pack("new-deal", "1", [chapter])

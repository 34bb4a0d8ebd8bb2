"""A rule pack, so that there is one for a server to lack."""

from durak.packs import ANY_CARD, SUIT, Chapter, Example, Pack, Sight, cards_in, questions

chapter = Chapter("Spades")


@chapter.rule(
    "spades-need-spades",
    "A spade can be beaten only by a spade.",
    questions.DEFEND,
    examples=[
        Example(
            "A trump",
            "0 attack 9S, 1 defend 6H",
            {"refused": "spades-need-spades"},
            hands=["9S 9C", "10S 6H"],
        )
    ],
)
def spades_need_spades(sight: Sight) -> int:
    return SUIT["S"] if sight.against in cards_in(SUIT["S"]) else ANY_CARD


pack = Pack("house", "1", [chapter])

from durak.packs import Chapter, Example, Pack, questions

chapter = Chapter("Epaulettes")
PODKIDNOY = {"preset": "podkidnoy"}  # under `basic`, a last card wins before it can be taken


@chapter.rule(
    "epaulettes",
    "A winner whose last attack was a six that the durak took scores two points.",
    questions.EXTRA_POINTS,
    examples=[
        Example("A six", "0 attack 6S, 1 take", {"scores": [2, 0]}, PODKIDNOY, hands=["6S", "7C"]),
        Example(
            "A ten", "0 attack 10S, 1 take", {"scores": [1, 0]}, PODKIDNOY, hands=["10S", "7C"]
        ),
    ],
)
def epaulettes(ending):
    bout = ending.last_bout
    if not bout.taken or bout.defender not in ending.losers:
        return {}
    attacks = (move for move in bout.moves if move.type in ("attacked", "transferred"))
    last_attack = {move.seat: move.card for move in attacks}
    return {seat: 1 for seat in ending.scorers if last_attack.get(seat, "").startswith("6")}


pack = Pack("epaulettes", "1", [chapter])

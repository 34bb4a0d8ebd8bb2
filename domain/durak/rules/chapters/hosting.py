"""Tables with a host, at which seats can be freed and taken again until the deal."""

from durak.rules import questions as q
from durak.rules.example import Example
from durak.rules.questions import Standing
from durak.rules.rule import Chapter, Condition

chapter = Chapter("Hosted tables", since_revision=2)
CANCEL_RULE = "host-cancels-before-deal"
_HOSTED = Condition("the game is `hosted`", lambda options: options.hosted)
_THREE = {"players": 3}


@chapter.rule(
    "hosted-seat-must-be-free",
    "At a hosted table a player takes the seat that they are invited to, or else the lowest that "
    "is free, and nobody takes a seat that is held.",
    q.JOIN,
    when=_HOSTED,
    replaces="seat-must-be-free",
    examples=[
        Example("Out of order", "join 2, join", {"seated": [0, 2]}, _THREE, hosted=True),
        Example("The last free seat", "join 1, join", {"status": "playing"}, hosted=True),
        Example(
            "One invitation, used twice",
            "join 1, join 1",
            {"refused": "hosted-seat-must-be-free"},
            hosted=True,
        ),
        Example(
            "A third at a table for two",
            "join, join, join",
            {"refused": "hosted-seat-must-be-free"},
            hosted=True,
        ),
    ],
)
def hosted_seat_must_be_free(standing: Standing) -> bool:
    return not standing.seat_is_taken


@chapter.rule(
    "seat-is-freed-before-deal",
    "While a hosted table waits for the deal, a seated player may leave or be removed by the host, "
    "and their entropy then counts for nothing.",
    q.FREE_SEAT,
    when=_HOSTED,
    examples=[
        Example(
            "A guest leaves",
            "join, join, free 0",
            {"status": "waiting", "seated": [1]},
            _THREE,
            hosted=True,
        ),
        Example(
            "Another takes the seat",
            "join, join, free 0, join",
            {"seated": [0, 1]},
            _THREE,
            hosted=True,
        ),
        Example(
            "An empty seat", "join, free 1", {"refused": "seat-is-freed-before-deal"}, hosted=True
        ),
        Example(
            "After the deal",
            "join, join, free 0",
            {"refused": "seat-is-freed-before-deal"},
            hosted=True,
        ),
    ],
)
def seat_is_freed_before_deal(standing: Standing) -> bool:
    return standing.status == "waiting" and standing.seat_is_taken


@chapter.rule(
    CANCEL_RULE,
    "While a hosted table waits for the deal, the host may cancel it, and nobody wins or loses.",
    q.CANCEL,
    when=_HOSTED,
    examples=[
        Example("Nobody came", "join, cancel", {"status": "finished", "winners": []}, hosted=True),
        Example(
            "The last seat was taken first",
            "join, join, cancel",
            {"refused": CANCEL_RULE, "status": "playing"},
            hosted=True,
        ),
    ],
)
def host_cancels_before_deal(standing: Standing) -> bool:
    return standing.status == "waiting"


@chapter.rule(
    "guest-cannot-cancel",
    "At a hosted table nobody resigns before the deal: a player frees their seat, and only the "
    "host cancels.",
    q.RESIGN,
    when=_HOSTED,
    replaces="resigning-early-cancels",
    examples=[
        Example("While waiting", "join, 0 resign", {"refused": "guest-cannot-cancel"}, hosted=True),
        Example("After the deal", "join, join, 0 resign", {"winners": [1]}, hosted=True),
    ],
)
def guest_cannot_cancel(standing: Standing) -> bool:
    return standing.status != "waiting"

"""Tables with a host, at which seats can be freed and taken again until the deal."""

from durak.model.commands import CreateGame
from durak.rules import questions as q
from durak.rules.example import Example
from durak.rules.questions import Standing
from durak.rules.rule import Chapter, Condition

chapter = Chapter("Hosted tables", since_revision=2)
CANCEL_RULE = "host-cancels-before-deal"
_HOSTED = Condition("the game is `hosted`", lambda options: options.hosted)
_STARTS_EARLY = Condition("the game has `min_players`", lambda options: options.early_start)
_THREE = {"players": 3}
_SIX = {"players": 6}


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
        Example(
            "A seat that an early start has removed",
            "join, join, start, join 5",
            {"refused": "hosted-seat-must-be-free"},
            _SIX,
            hosted=True,
            min_players=2,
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


@chapter.rule(
    "early-start-must-be-possible",
    "A table that may start early has a host and at least the seats that it needs, and is not "
    "dealt from a position or by a dealer whose seat might be removed.",
    q.CREATE,
    when=_STARTS_EARLY,
    since_revision=3,
    examples=[
        Example("Two to six", "", {"status": "waiting"}, _SIX, hosted=True, min_players=2),
        Example("No host", "", {"refused": "early-start-must-be-possible"}, _SIX, min_players=2),
        Example(
            "Four at a table for three",
            "",
            {"refused": "early-start-must-be-possible"},
            _THREE,
            hosted=True,
            min_players=4,
        ),
    ],
)
def early_start_must_be_possible(game: CreateGame) -> str | None:
    fewest, seats = game.min_players, game.rules.players
    if not game.hosted:
        return "This table has min_players, and no host to start it."
    if fewest is None or not 2 <= fewest <= seats:
        return f"min_players is {fewest}, and must be from 2 to this table's {seats} players."
    if game.position is not None:
        return "A position has a hand for every seat, so every seat must be taken."
    for number, deal in enumerate(game.deals, 1):
        if deal.dealer is not None and deal.dealer >= fewest:
            return f"Deal {number} names dealer {deal.dealer}, and {fewest} have no such seat."
    return None


@chapter.rule(
    "host-starts-with-enough-players",
    "Once the agreed number are seated the host may start, if a table could be set up for so many: "
    "the free seats are removed, and the others keep their order and are numbered from 0 again.",
    q.START,
    when=_STARTS_EARLY,
    since_revision=3,
    examples=[
        Example(
            "Three at a table for six",
            "join 1, join 5, join 3, start",
            {"status": "playing", "seated": [0, 1, 2], "pile_count": 18},
            _SIX,
            hosted=True,
            min_players=3,
        ),
        Example(
            "One of them has left",
            "join, join, join, free 1, start",
            {"refused": "host-starts-with-enough-players"},
            _SIX,
            hosted=True,
            min_players=3,
        ),
        Example(
            "The table was cancelled first",
            "join, join, cancel, start",
            {"refused": "host-starts-with-enough-players"},
            _THREE,
            hosted=True,
            min_players=2,
        ),
    ],
)
def host_starts_with_enough_players(standing: Standing) -> bool:
    return standing.status == "waiting" and standing.has_enough_players

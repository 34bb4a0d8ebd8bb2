"""From one round to the next, and the end of the game."""

from collections.abc import Iterable

from durak.model.chance import MAX_ROUNDS, Chance
from durak.model.events import Seats
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.example import PODKIDNOY, TEAMS, Example
from durak.rules.questions import DealerChoice, Rules
from durak.rules.rule import Chapter, option_is

chapter = Chapter("The series")


def highest_scorers(state: State, among: Iterable[int]) -> Seats:
    seats = sorted(among)
    best = max(state.scores[seat] for seat in seats)
    return tuple(seat for seat in seats if state.scores[seat] == best)


@chapter.rule(
    "durak-deals-next",
    "The durak deals the next round.",
    q.DEALER,
    examples=[
        Example(
            "Seat 0 lost",
            "0 attack 7S, 1 defend 8S",
            {"round": 2, "dealer": 0},
            hands=["7S 6C", "8S"],
        ),
    ],
)
def durak_deals_next(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    result = state.last_result
    return None if result is None or result.durak is None else DealerChoice(result.durak)


@chapter.rule(
    "losing-team-deals-next",
    "The next member of the losing team, clockwise from the last dealer, deals the next round.",
    q.DEALER,
    when=option_is("teams", True),
    replaces="durak-deals-next",
    ruling=True,
    examples=[
        Example(
            "Seat 3 dealt and was left with cards; the partner deals",
            "0 attack 9C, 3 take",
            {"durak": 3, "dealer": 1},
            TEAMS,
            hands=["9C", "", "", "8D"],
        ),
    ],
)
def losing_team_deals_next(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    if state.round is None or state.last_result is None or not state.last_result.losers:
        return None
    after_dealer = rules.clockwise[state.round.deal.dealer][1:]
    return DealerChoice(next(seat for seat in after_dealer if seat in state.last_result.losers))


@chapter.rule(
    "same-dealer-after-draw",
    "After a drawn round the same player deals again.",
    q.DEALER,
    ruling=True,
    examples=[
        Example(
            "Seat 1 dealt the drawn round",
            "0 attack 6S, 1 defend 7S",
            {"round": 2, "dealer": 1},
            PODKIDNOY,
            hands=["6S", "7S"],
        ),
    ],
)
def same_dealer_after_draw(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    if state.round is None or state.last_result is None or state.last_result.losers:
        return None
    return DealerChoice(state.round.deal.dealer)


@chapter.rule(
    "round-limit",
    f"After {MAX_ROUNDS} rounds the highest score wins the game, and equal scores share the win.",
    q.WINNERS,
    ruling=True,
    examples=[
        Example(
            "The last round",
            "0 attack 6S",
            {"status": "finished", "winners": [1]},
            hands=["6S", "7S"],
            scores=[1, 3],
            round=MAX_ROUNDS,
        ),
    ],
)
def round_limit(state: State) -> Seats | None:
    if state.rounds_ended < MAX_ROUNDS:
        return None
    return highest_scorers(state, state.staying)


@chapter.rule(
    "first-to-points-wins",
    "The first to reach the agreed score wins the game, and players who get there together share "
    "the win.",
    q.WINNERS,
    ruling=True,
    examples=[
        Example(
            "The fifth point",
            "0 attack 6S",
            {"status": "finished", "winners": [0]},
            hands=["6S", "7S"],
            scores=[4, 4],
        ),
        Example(
            "Two reach five together",
            "0 attack 6S, 1 defend 7S",
            {"winners": [0, 1]},
            PODKIDNOY,
            hands=["6S", "7S", "8D"],
            scores=[4, 4, 0],
        ),
    ],
)
def first_to_points_wins(state: State) -> Seats | None:
    needed = state.setup.rules.points_to_win
    return tuple(seat for seat, score in enumerate(state.scores) if score >= needed) or None

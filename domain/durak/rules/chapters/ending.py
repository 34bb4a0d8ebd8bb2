"""Going out, the end of a round, and who scores."""

from durak.model.events import Seats
from durak.model.state import Round
from durak.rules import questions as q
from durak.rules.example import PODKIDNOY, TEAMS, Example
from durak.rules.questions import Rules
from durak.rules.rule import Chapter, option_is

chapter = Chapter("The end of a round")
MAX_IDLE_BOUTS = 100


def _newly_without_cards(round: Round) -> Seats:
    if all(round.hands):
        return ()
    empty = (seat for seat, hand in enumerate(round.hands) if not hand)
    return tuple(seat for seat in empty if seat not in round.out.seats)


@chapter.rule(
    "out-at-once",
    "Once the pile is empty, a player with no cards is out at that moment, even in mid-bout.",
    q.GOING_OUT,
    examples=[
        Example(
            "The last card wins before it is answered",
            "0 attack 6S",
            {"durak": 1, "scores": [1, 0]},
            hands=["6S", "7S"],
        ),
        Example(
            "A defender with nothing left to draw wins",
            "0 attack 7S, 1 defend 8S",
            {"durak": 0, "scores": [0, 1]},
            hands=["7S", "8S"],
            pile="6H",
        ),
        Example(
            "At a larger table the bout goes on",
            "0 attack 7S, 1 defend 8S",
            {"out": [0], "turn": 2, "legal": "attack 7D, end_attack"},
            hands=["7S", "8S 9C", "7D 10C"],
        ),
    ],
)
def out_at_once(round: Round) -> Seats:
    return () if round.pile else _newly_without_cards(round)


@chapter.rule(
    "out-after-bout",
    "A player is out only if they have no cards after a bout has closed and cards are drawn, so a "
    "last card may still be answered.",
    q.GOING_OUT,
    when=option_is("ending", "end_of_bout"),
    replaces="out-at-once",
    examples=[
        Example(
            "The last card is answered",
            "0 attack 6S",
            {"turn": 1, "legal": "defend 7S, take", "round": 1},
            PODKIDNOY,
            hands=["6S", "7S"],
        ),
        Example(
            "The last card is taken",
            "0 attack AS, 1 take",
            {"durak": 1, "scores": [1, 0]},
            PODKIDNOY,
            hands=["AS", "6C"],
        ),
    ],
)
def out_after_bout(round: Round) -> Seats:
    return () if round.pile or round.bout.attacks else _newly_without_cards(round)


@chapter.rule(
    "last-with-cards-is-durak",
    "The round ends when only one player or team is not out: that is the durak.",
    q.LOSERS,
    examples=[
        Example(
            "The second of three goes out",
            "0 attack 7S, 1 defend 8S, 2 attack 7D",
            {"durak": 1},
            hands=["7S", "8S 9C", "7D"],
        ),
    ],
)
def last_with_cards_is_durak(rules: Rules, still_in: Seats) -> Seats | None:
    if len({rules.sides[seat] for seat in still_in}) == 1:
        return rules.side_of(still_in[0])
    return None


@chapter.rule(
    "no-cards-left-is-a-draw",
    "If nobody has cards left, the round is drawn and there is no durak.",
    q.LOSERS,
    when=option_is("ending", "end_of_bout"),
    examples=[
        Example(
            "The last card beats the last card",
            "0 attack 6S, 1 defend 7S",
            {"durak": None, "scores": [0, 0]},
            PODKIDNOY,
            hands=["6S", "7S"],
        ),
    ],
)
def no_cards_left_is_a_draw(rules: Rules, still_in: Seats) -> Seats | None:
    return None if still_in else ()


@chapter.rule(
    "endless-round-is-a-draw",
    f"After {MAX_IDLE_BOUTS} bouts in a row with no card discarded or drawn, the round is drawn.",
    q.BOUTS_LEFT,
    ruling=True,
    examples=[
        Example(
            "The hundredth such bout",
            "0 attack 9C, 1 take",
            {"durak": None, "scores": [0, 0, 0]},
            hands=["9C 7D", "JC 8D", "6S 7S"],
            idle_bouts=99,
        ),
        Example(
            "The ninety-ninth",
            "0 attack 9C, 1 take",
            {"round": 1},
            hands=["9C 7D", "JC 8D", "6S 7S"],
            idle_bouts=98,
        ),
        Example(
            "A draw starts the count again",
            "0 attack 9C, 1 take, 2 attack 6S, 0 take",
            {"round": 1},
            hands=["9C 7D", "JC 8D", "6S 7S"],
            pile="6H",
            idle_bouts=99,
        ),
        Example(
            "So does a discard",
            "0 attack 9C, 1 defend JC, 0 end_attack, 1 attack 8D, 0 take",
            {"round": 1},
            hands=["9C 7D", "JC 8D 6S"],
            idle_bouts=99,
        ),
    ],
)
def endless_round_is_a_draw(round: Round) -> int:
    tally = round.tally
    idle_bouts = tally.bouts - max(tally.at_last_discard, tally.at_last_draw)
    return MAX_IDLE_BOUTS - idle_bouts


@chapter.rule(
    "first-out-scores",
    "Whoever went out first scores a point, however the rest finish; players who went out at the "
    "same moment each score, unless that was everyone.",
    q.SCORERS,
    ruling=True,
    examples=[
        Example(
            "Two go out at once",
            "0 attack 6S, 1 defend 7S",
            {"durak": 2, "scores": [1, 1, 0]},
            PODKIDNOY,
            hands=["6S", "7S", "8D"],
        ),
        Example(
            "The first out keeps the point when the other two draw",
            "0 attack 6S, 1 defend 7S, 2 end_attack, 1 attack 8D, 2 defend 9D",
            {"durak": None, "scores": [1, 0, 0]},
            PODKIDNOY,
            hands=["6S", "7S 8D", "9D"],
        ),
    ],
)
def first_out_scores(rules: Rules, round: Round, losers: Seats) -> Seats:
    first = round.out.first
    return () if len(first) == len(round.hands) else first


@chapter.rule(
    "winning-team-scores",
    "Each member of the team that is not the durak scores a point; in a drawn round nobody does.",
    q.SCORERS,
    when=option_is("teams", True),
    replaces="first-out-scores",
    ruling=True,
    examples=[
        Example(
            "The first player out is on the losing team",
            "0 attack 9C, 3 take",
            {"scores": [1, 0, 1, 0]},
            TEAMS,
            hands=["9C", "", "", "8D"],
        ),
    ],
)
def winning_team_scores(rules: Rules, round: Round, losers: Seats) -> Seats:
    return tuple(sorted(rules.opponents[losers[0]])) if losers else ()

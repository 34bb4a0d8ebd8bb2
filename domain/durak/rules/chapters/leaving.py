"""Resigning and losing on time."""

from durak.model.events import Seats
from durak.model.state import Round, State
from durak.rules import questions as q
from durak.rules.chapters.series import highest_scorers
from durak.rules.example import PLAYS_ON, TEAMS, Example
from durak.rules.questions import Rules, Standing
from durak.rules.rule import Chapter, Condition

chapter = Chapter("Leaving")
_TWO = ["9C 7D", "JC 8D"]
_FOUR = [*_TWO, "9S 6S", "7S 8S"]
_WHEN_PLAY_GOES_ON = Condition(
    "`leaving` is `plays_on` or `ends_with_last_person`", lambda options: options.outlives_leavers
)
TIMEOUT_RULE = "timeout-needs-deadline"


@chapter.rule(
    TIMEOUT_RULE,
    "In a game with a clock, a player loses on time when the deadline has passed and "
    "an opponent claims it; until then a late move counts.",
    q.CLAIM_TIMEOUT,
    ruling=True,
    examples=[
        Example(
            "A claim after the deadline",
            "wait 31, 1 claim_timeout",
            {"winners": [1]},
            hands=_TWO,
            seconds_per_move=30,
        ),
        Example(
            "A claim before it",
            "wait 29, 1 claim_timeout",
            {"refused": TIMEOUT_RULE},
            hands=_TWO,
            seconds_per_move=30,
        ),
        Example(
            "A late move that comes before the claim",
            "wait 31, 0 attack 9C",
            {"turn": 1},
            hands=_TWO,
            seconds_per_move=30,
        ),
        Example(
            "A claim against oneself",
            "wait 31, 0 claim_timeout",
            {"refused": TIMEOUT_RULE},
            hands=_TWO,
            seconds_per_move=30,
        ),
        Example(
            "A claim against a partner",
            "wait 31, 2 claim_timeout",
            {"refused": TIMEOUT_RULE},
            TEAMS,
            hands=[*_TWO, "6S", "7S"],
            seconds_per_move=30,
        ),
        Example(
            "A game with no clock",
            "wait 9999, 1 claim_timeout",
            {"refused": TIMEOUT_RULE},
            hands=_TWO,
        ),
    ],
)
def timeout_needs_deadline(standing: Standing) -> bool:
    return standing.overdue and standing.opposes_turn


@chapter.rule(
    "leaving-ends-game",
    "Resigning, which is possible at any time, or losing on time ends the whole game: the other "
    "side wins or, with three or more sides, the highest score among the rest.",
    q.WINNERS_BY_LEAVING,
    ruling=True,
    examples=[
        Example(
            "The leader resigns out of turn",
            "1 resign",
            {"winners": [0]},
            hands=_TWO,
            scores=[0, 4],
        ),
        Example(
            "One of three resigns",
            "0 resign",
            {"winners": [2]},
            hands=[*_TWO, "6S"],
            scores=[4, 1, 2],
        ),
        Example(
            "A partner resigns", "2 resign", {"winners": [1, 3]}, TEAMS, hands=[*_TWO, "6S", "7S"]
        ),
    ],
)
def leaving_ends_game(rules: Rules, state: State, seat: int) -> Seats | None:
    return None if state.round is None else highest_scorers(state, rules.opponents[seat])


@chapter.rule(
    "game-outlives-leaver",
    "When a player resigns or loses on time a bot plays their cards, until only one side still "
    "has a player, and those players win.",
    q.WINNERS_BY_LEAVING,
    when=_WHEN_PLAY_GOES_ON,
    replaces="leaving-ends-game",
    since_revision=2,
    examples=[
        Example(
            "One of four resigns in mid-bout",
            "0 attack 9C, 1 resign, 1 for_leaver defend JC",
            {"status": "playing", "table": "9C/JC", "turn": 0},
            PLAYS_ON,
            hands=_FOUR,
        ),
        Example(
            "The last of three wins, whatever the score",
            "0 resign, 2 resign",
            {"winners": [1]},
            PLAYS_ON,
            hands=_FOUR[:3],
            scores=[4, 0, 3],
        ),
        Example(
            "A partner who stayed wins alone",
            "0 resign, 1 resign, 3 resign",
            {"winners": [2]},
            {**TEAMS, **PLAYS_ON},
            hands=_FOUR,
        ),
        Example(
            "Partners who both stayed win together",
            "1 resign, 3 resign",
            {"winners": [0, 2]},
            {**TEAMS, **PLAYS_ON},
            hands=_FOUR,
        ),
    ],
)
def game_outlives_leaver(rules: Rules, state: State, seat: int) -> Seats | None:
    sides_with_a_player = {rules.sides[other] for other in state.staying}
    return state.staying if len(sides_with_a_player) == 1 else None


@chapter.rule(
    "leaver-acts-no-more",
    "A player who has left does nothing more in the game.",
    q.MOVE,
    q.RESIGN,
    q.CLAIM_TIMEOUT,
    when=_WHEN_PLAY_GOES_ON,
    since_revision=2,
    examples=[
        Example("The others play on", "1 resign, 0 attack 9C", {"turn": 1}, PLAYS_ON, hands=_FOUR),
        Example(
            "The leaver leads",
            "0 resign, 0 attack 9C",
            {"refused": "leaver-acts-no-more"},
            PLAYS_ON,
            hands=_FOUR,
        ),
        Example(
            "Or resigns again",
            "0 resign, 0 resign",
            {"refused": "leaver-acts-no-more"},
            PLAYS_ON,
            hands=_FOUR,
        ),
        Example(
            "Or claims a timeout",
            "1 resign, wait 61, 1 claim_timeout",
            {"refused": "leaver-acts-no-more"},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=60,
        ),
    ],
)
def leaver_acts_no_more(standing: Standing) -> bool:
    return not standing.has_left


@chapter.rule(
    "leaver-has-no-clock",
    "Nobody can claim a timeout against a seat whose player has left.",
    q.CLAIM_TIMEOUT,
    when=_WHEN_PLAY_GOES_ON,
    since_revision=2,
    ruling=True,
    examples=[
        Example(
            "A late player leaves",
            "wait 31, 1 claim_timeout",
            {"status": "playing", "left": [0]},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=30,
        ),
        Example(
            "And cannot be late again",
            "wait 31, 1 claim_timeout, wait 31, 1 claim_timeout",
            {"refused": "leaver-has-no-clock"},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=30,
        ),
    ],
)
def leaver_has_no_clock(standing: Standing) -> bool:
    return not standing.turn_has_left


@chapter.rule(
    "leaver-does-not-score",
    "A player who has left scores no more, and a point that their cards earn goes to nobody.",
    q.BARRED,
    when=_WHEN_PLAY_GOES_ON,
    since_revision=2,
    ruling=True,
    examples=[
        Example(
            "The leaver's cards go out first",
            "0 resign, 0 for_leaver attack 7S, 1 defend 8S, 2 attack 7D",
            {"durak": 1, "scores": [4, 0, 0], "status": "playing"},
            PLAYS_ON,
            hands=["7S", "8S 9C", "7D"],
            scores=[4, 0, 0],
        ),
        Example(
            "The other three can win",
            "3 resign, 0 attack 7S, 1 defend 8S, 2 attack 7D, 1 defend 8D",
            {"winners": [0]},
            PLAYS_ON,
            hands=["7S", "8S 8D", "7D", "AC"],
            scores=[4, 0, 0, 4],
        ),
    ],
)
def leaver_does_not_score(state: State) -> Seats | None:
    return state.left


@chapter.rule(
    "late-thrower-passes",
    "A player who is late only in adding a card does not lose: the claim passes for them.",
    q.PASSES_WHEN_LATE,
    when=_WHEN_PLAY_GOES_ON,
    since_revision=2,
    examples=[
        Example(
            "Late after a defense",
            "0 attack 9C, 1 defend JC, wait 31, 1 claim_timeout",
            {"turn": 2, "left": []},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=30,
        ),
        Example(
            "Late in leading",
            "wait 31, 1 claim_timeout",
            {"turn": 0, "left": [0]},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=30,
        ),
        Example(
            "Late in defending",
            "0 attack 9C, wait 31, 0 claim_timeout",
            {"turn": 1, "left": [1]},
            PLAYS_ON,
            hands=_FOUR,
            seconds_per_move=30,
        ),
    ],
)
def late_thrower_passes(round: Round, seat: int) -> bool:
    return bool(round.bout.attacks) and seat != round.bout.defender


@chapter.rule(
    "resigning-early-cancels",
    "Resigning before the deal cancels the game, and nobody wins.",
    q.WINNERS_BY_LEAVING,
    ruling=True,
    examples=[Example("Nobody came", "join, 0 resign", {"status": "finished", "winners": []})],
)
def resigning_early_cancels(rules: Rules, state: State, seat: int) -> Seats | None:
    return () if state.round is None else None

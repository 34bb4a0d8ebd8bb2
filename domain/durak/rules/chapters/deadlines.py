"""Tables at which the server keeps the time, so that nobody has to claim."""

from durak.model.commands import CreateGame
from durak.model.events import Seats
from durak.model.options import AUTOPLAY, LOSE
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.chapters.leaving import TIMEOUT_RULE
from durak.rules.chapters.series import highest_scorers
from durak.rules.example import AUTOPLAY_IN_30, LOSE_IN_30, PLAYS_ON, Example
from durak.rules.questions import Deadline, Rules, Standing
from durak.rules.rule import AUTOPLAYS, SERVER_KEEPS_TIME, Chapter, Condition

chapter = Chapter("Deadlines", since_revision=3)
ABANDONED_RULE = "deserted-game-is-abandoned"
_CLOCKS_UNTIL_ABANDONED = 10
_TWO = ["9C 7D", "JC 8D"]
_THREE = [*_TWO, "9S 6S"]
_BOTH_GO_AWAY = "wait 31, deadline, 0 for_away attack 7D, wait 31, deadline"


@chapter.rule(
    "deadline-needs-clock",
    "The server keeps the time only in a game that has a clock.",
    q.CREATE,
    when=SERVER_KEEPS_TIME,
    examples=[
        Example("Thirty seconds for a move", "", {"status": "waiting"}, **LOSE_IN_30),
        Example("No clock", "", {"refused": "deadline-needs-clock"}, on_timeout=AUTOPLAY),
    ],
)
def deadline_needs_clock(game: CreateGame) -> str | None:
    if game.seconds_per_move is None:
        return f"on_timeout is {game.on_timeout}, and there is no seconds_per_move."
    return None


@chapter.rule(
    "server-keeps-time",
    "Where the server keeps the time, nobody claims a timeout.",
    q.CLAIM_TIMEOUT,
    when=SERVER_KEEPS_TIME,
    replaces=TIMEOUT_RULE,
    examples=[
        Example("The server acts", "wait 31, deadline", {"winners": [1]}, hands=_TWO, **LOSE_IN_30),
        Example(
            "An opponent is quicker",
            "wait 31, 1 claim_timeout",
            {"refused": "server-keeps-time"},
            hands=_TWO,
            **LOSE_IN_30,
        ),
    ],
)
def server_keeps_time(standing: Standing) -> bool:
    return False


@chapter.rule(
    "deadline-must-have-passed",
    "The server acts on a deadline only when it has passed; until the server acts, a late move "
    "counts.",
    q.ENFORCE_DEADLINE,
    when=SERVER_KEEPS_TIME,
    examples=[
        Example(
            "At the last instant",
            "wait 30, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            **LOSE_IN_30,
        ),
        Example(
            "A late move that comes first",
            "wait 31, 0 attack 9C",
            {"turn": 1},
            hands=_TWO,
            **LOSE_IN_30,
        ),
        Example(
            "The same deadline twice",
            "0 attack 9C, 1 defend JC, wait 31, deadline, deadline",
            {"refused": "deadline-must-have-passed", "turn": 2},
            PLAYS_ON,
            hands=_THREE,
            **LOSE_IN_30,
        ),
        Example(
            "A player who came back has a fresh clock",
            "wait 31, deadline, wait 20, 0 come_back, wait 20, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
    ],
)
def deadline_must_have_passed(standing: Standing) -> bool:
    return standing.overdue


@chapter.rule(
    "late-player-loses",
    "When a person misses a deadline the server does what an opponent's claim would do; a bot has "
    "no deadline.",
    q.DEADLINE,
    when=Condition("`on_timeout` is `lose`", lambda options: options.on_timeout == LOSE),
    examples=[
        Example(
            "Late in leading",
            "wait 31, deadline",
            {"left": [0], "winners": [1]},
            hands=_TWO,
            **LOSE_IN_30,
        ),
        Example(
            "Late only in adding a card, where play goes on",
            "0 attack 9C, 1 defend JC, wait 31, deadline",
            {"turn": 2, "left": []},
            PLAYS_ON,
            hands=_THREE,
            **LOSE_IN_30,
        ),
        Example(
            "A slow bot",
            "wait 31, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            bots=[0],
            **LOSE_IN_30,
        ),
    ],
)
def late_player_loses(state: State, turn: int) -> Deadline | None:
    return Deadline(1, "as claimed") if turn in state.people else None


@chapter.rule(
    "late-player-is-away",
    "A person who misses a deadline is away until they come back; a bot has no deadline.",
    q.DEADLINE,
    when=AUTOPLAYS,
    examples=[
        Example(
            "Late in leading",
            "wait 31, deadline",
            {"away": [0], "left": [], "turn": 0},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "Late in adding a card",
            "0 attack 9C, 1 defend JC, wait 31, deadline",
            {"away": [0], "turn": 0},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "The bot that plays for them is slow",
            "wait 31, deadline, wait 31, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "So is a bot with a seat of its own",
            "wait 31, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            bots=[0],
            **AUTOPLAY_IN_30,
        ),
    ],
)
def late_player_is_away(state: State, turn: int) -> Deadline | None:
    return Deadline(1, "away") if turn in state.people and turn not in state.away else None


@chapter.rule(
    "only-away-player-comes-back",
    "A player who is away may come back at any time, and then has the seat again with a fresh "
    "clock.",
    q.COME_BACK,
    when=SERVER_KEEPS_TIME,
    examples=[
        Example(
            "Their only legal action",
            "wait 31, deadline",
            {"legal": "come_back"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "Out of turn",
            "wait 31, deadline, 0 for_away attack 7D, 0 come_back",
            {"away": [], "turn": 1},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "A player who never went away",
            "0 come_back",
            {"refused": "only-away-player-comes-back"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "One who resigned while away",
            "wait 31, deadline, 0 resign, 0 come_back",
            {"refused": "only-away-player-comes-back", "left": [0]},
            PLAYS_ON,
            hands=_THREE,
            **AUTOPLAY_IN_30,
        ),
    ],
)
def only_away_player_comes_back(standing: Standing) -> bool:
    return standing.is_away


@chapter.rule(
    "deserted-table-waits",
    "While every person in the game is away, nothing is played.",
    q.MOVE,
    when=AUTOPLAYS,
    examples=[
        Example(
            "Both are away",
            f"{_BOTH_GO_AWAY}, 1 for_away defend 8D",
            {"refused": "deserted-table-waits"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "One comes back",
            f"{_BOTH_GO_AWAY}, 0 come_back, 1 for_away defend 8D",
            {"table": "7D/8D"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "The only person is away",
            "wait 31, deadline, 0 for_away attack 7D",
            {"refused": "deserted-table-waits"},
            hands=_TWO,
            bots=[1],
            **AUTOPLAY_IN_30,
        ),
    ],
)
def deserted_table_waits(standing: Standing) -> bool:
    return not standing.is_deserted


@chapter.rule(
    ABANDONED_RULE,
    "When every person in the game has been away for ten clocks, it ends and nobody wins.",
    q.DEADLINE,
    when=AUTOPLAYS,
    examples=[
        Example(
            "Ten clocks",
            f"{_BOTH_GO_AWAY}, wait 301, deadline",
            {"status": "finished", "winners": [], "durak": None},
            hands=_TWO,
            scores=[0, 4],
            **AUTOPLAY_IN_30,
        ),
        Example(
            "Not quite",
            f"{_BOTH_GO_AWAY}, wait 300, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "One person is still there",
            "wait 31, deadline, wait 301, deadline",
            {"refused": "deadline-must-have-passed"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
    ],
)
def deserted_game_is_abandoned(state: State, turn: int) -> Deadline | None:
    return Deadline(_CLOCKS_UNTIL_ABANDONED, "abandoned") if state.is_deserted else None


@chapter.rule(
    "game-ends-with-last-person",
    "When the last person resigns or loses on time the bots do not play on: the highest score "
    "among that person's opponents who are still in the game wins.",
    q.WINNERS_BY_LEAVING,
    when=Condition(
        "`leaving` is `ends_with_last_person`, or is `plays_on` while `on_timeout` is `lose` or "
        "`autoplay`",
        lambda options: options.ends_with_last_person,
    ),
    ruling=True,
    examples=[
        Example(
            "Two bots are left",
            "wait 31, deadline",
            {"winners": [2]},
            PLAYS_ON,
            hands=_THREE,
            scores=[4, 1, 2],
            bots=[1, 2],
            **LOSE_IN_30,
        ),
        Example(
            "At a table with no clock",
            "0 resign",
            {"winners": [2]},
            {"leaving": "ends_with_last_person"},
            hands=_THREE,
            scores=[4, 1, 2],
            bots=[1, 2],
        ),
        Example(
            "Another person is left",
            "0 resign",
            {"status": "playing"},
            PLAYS_ON,
            hands=_THREE,
            bots=[1],
            **LOSE_IN_30,
        ),
        Example(
            "Whoever left first cannot win",
            "1 resign, 0 resign",
            {"winners": [2, 3]},
            PLAYS_ON,
            hands=[*_THREE, "7S 8S"],
            scores=[0, 4, 1, 1],
            bots=[2, 3],
            **AUTOPLAY_IN_30,
        ),
    ],
)
def game_ends_with_last_person(rules: Rules, state: State, seat: int) -> Seats | None:
    if state.round is None or state.people:
        return None
    return highest_scorers(state, set(rules.opponents[seat]).intersection(state.staying))

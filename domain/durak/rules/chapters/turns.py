"""Who may act, and when."""

from collections.abc import Sequence

from durak.model.actions import CARD_MOVES
from durak.model.cards import ANY_CARD, NO_CARD, CardSet
from durak.model.events import Seats
from durak.model.state import Bout, Round
from durak.rules import questions as q
from durak.rules.example import AUTOPLAY_IN_30, PEREVODNOY, PODKIDNOY, SHOWING, TEAMS, Example
from durak.rules.questions import CardCounts, Rules, Sight, Standing
from durak.rules.rule import AUTOPLAYS, Chapter, option_is

chapter = Chapter("Turns")
AWAY_MOVE_RULE = "bot-plays-for-away-player"
_TWO = ["9C 7D", "JC 8D"]
_FOUR = ["7S 8C 6C", "8S 9D 10D KC", "7D 6D", "7C 6S"]


@chapter.rule(
    "game-must-have-started",
    "Nobody plays until every seat is filled and the cards are dealt.",
    q.MOVE,
    q.CLAIM_TIMEOUT,
    examples=[
        Example("After the deal", "0 attack 9C", {"turn": 1}, hands=_TWO),
        Example("Alone at the table", "join, 0 attack 9C", {"refused": "game-must-have-started"}),
        Example(
            "A claim before the deal",
            "join, wait 61, 0 claim_timeout",
            {"refused": "game-must-have-started"},
            seconds_per_move=60,
        ),
    ],
)
def game_must_have_started(standing: Standing) -> bool:
    return standing.status != "waiting"


@chapter.rule(
    "game-must-not-be-over",
    "Nothing happens in a game that has ended.",
    q.JOIN,
    q.MOVE,
    q.RESIGN,
    q.CLAIM_TIMEOUT,
    q.COME_BACK,
    examples=[
        Example(
            "The winning card",
            "0 attack 6S",
            {"status": "finished"},
            {"points_to_win": 1},
            hands=["6S", "7S"],
        ),
        Example(
            "An answer to it",
            "0 attack 6S, 1 defend 7S",
            {"refused": "game-must-not-be-over"},
            {"points_to_win": 1},
            hands=["6S", "7S"],
        ),
        Example(
            "A resignation after it",
            "0 attack 6S, 1 resign",
            {"refused": "game-must-not-be-over"},
            {"points_to_win": 1},
            hands=["6S", "7S"],
        ),
        Example(
            "A claim after it",
            "0 attack 6S, wait 61, 0 claim_timeout",
            {"refused": "game-must-not-be-over"},
            {"points_to_win": 1},
            hands=["6S", "7S"],
            seconds_per_move=60,
        ),
        Example(
            "Joining a game that was given up",
            "join, 0 resign, join",
            {"refused": "game-must-not-be-over"},
            {"players": 3},
        ),
        Example(
            "Coming back too late",
            "wait 31, deadline, 1 resign, 0 come_back",
            {"refused": "game-must-not-be-over"},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
    ],
)
def game_must_not_be_over(standing: Standing) -> bool:
    return standing.status != "finished"


# It comes before the turn is looked at, so that an away player is always told to come back.
@chapter.rule(
    AWAY_MOVE_RULE,
    "While a player is away a bot makes their moves, with no wait for the clock, and "
    "the player makes none; their seat still scores.",
    q.MOVE,
    when=AUTOPLAYS,
    since_revision=3,
    examples=[
        Example(
            "The bot leads",
            "wait 31, deadline, 0 for_away attack 7D",
            {"table": "7D", "away": [0]},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "And wins the round for them",
            "wait 31, deadline, 0 for_away attack 6S",
            {"scores": [1, 0], "round": 2, "away": [0]},
            hands=["6S", "7S"],
            **AUTOPLAY_IN_30,
        ),
        Example(
            "The player moves without coming back",
            "wait 31, deadline, 0 attack 9C",
            {"refused": AWAY_MOVE_RULE},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
        Example(
            "The bot moves after the player came back",
            "wait 31, deadline, 0 come_back, 0 for_away attack 7D",
            {"refused": AWAY_MOVE_RULE},
            hands=_TWO,
            **AUTOPLAY_IN_30,
        ),
    ],
)
def bot_plays_for_away_player(standing: Standing) -> bool:
    return standing.is_away == standing.is_for_away_player


@chapter.rule(
    "wait-your-turn",
    "Exactly one seat has the turn at any time, and only that seat may move.",
    q.MOVE,
    ruling=True,
    examples=[
        Example("The defender answers", "0 attack 9C, 1 defend JC", {"turn": 0}, hands=_TWO),
        Example(
            "A second attack before the first is answered",
            "0 attack 9C, 0 attack 9D",
            {"refused": "wait-your-turn"},
            hands=["9C 9D 7D", "JC 8D"],
        ),
    ],
)
def wait_your_turn(standing: Standing) -> bool:
    return standing.seat == standing.turn


@chapter.rule(
    "defender-cannot-attack",
    "The defender neither attacks nor ends the attack.",
    q.ATTACK,
    q.END_ATTACK,
    examples=[
        Example("The attacker attacks", "0 attack 7D", {"turn": 1}, hands=_TWO),
        Example(
            "The defender ends the attack",
            "0 attack 9C, 1 end_attack",
            {"refused": "defender-cannot-attack"},
            hands=_TWO,
        ),
        Example(
            "The defender adds a card",
            "0 attack 9C, 1 attack JC",
            {"refused": "defender-cannot-attack"},
            hands=_TWO,
        ),
    ],
)
def defender_cannot_attack(sight: Sight) -> CardSet:
    return NO_CARD if sight.seat == sight.bout.defender else ANY_CARD


@chapter.rule(
    "only-defender-answers",
    "Only the defender answers an attack, and may take it even with a card that beats it.",
    q.DEFEND,
    q.TRANSFER,
    q.SHOW,
    q.TAKE,
    examples=[
        Example(
            "Taking while holding a higher card",
            "0 attack 9C, 1 take",
            {"hands": ["7D", "9C JC 8D"]},
            hands=_TWO,
        ),
        Example("The attacker takes", "0 take", {"refused": "only-defender-answers"}, hands=_TWO),
        Example(
            "The attacker defends", "0 defend 9C", {"refused": "only-defender-answers"}, hands=_TWO
        ),
        Example(
            "The attacker transfers",
            "0 transfer 9C",
            {"refused": "only-defender-answers"},
            PEREVODNOY,
            hands=_TWO,
        ),
        Example(
            "The attacker shows a trump",
            "0 show 9H",
            {"refused": "only-defender-answers"},
            SHOWING,
            hands=["9H 7D", "JC 8D"],
        ),
    ],
)
def only_defender_answers(sight: Sight) -> CardSet:
    return ANY_CARD if sight.seat == sight.bout.defender else NO_CARD


@chapter.rule(
    "card-must-be-held",
    "A player plays only cards from their own hand.",
    *(q.ABOUT_MOVE[kind] for kind in CARD_MOVES),
    examples=[
        Example("Any held card leads", "", {"legal": "attack 9C, attack 7D"}, hands=_TWO),
        Example(
            "The same card twice",
            "0 attack 9C, 1 defend JC, 0 attack 9C",
            {"refused": "card-must-be-held"},
            hands=_TWO,
        ),
        Example(
            "Defending with a card that is not held",
            "0 attack 7D, 1 defend AD",
            {"refused": "card-must-be-held"},
            hands=_TWO,
        ),
        Example(
            "Transferring with one",
            "0 attack 7D, 1 transfer 7S",
            {"refused": "card-must-be-held"},
            PEREVODNOY,
            hands=_TWO,
        ),
        Example(
            "Showing one",
            "0 attack 7D, 1 show 7H",
            {"refused": "card-must-be-held"},
            SHOWING,
            hands=_TWO,
        ),
    ],
)
def card_must_be_held(sight: Sight) -> CardSet:
    return sight.hand


@chapter.rule(
    "next-opponent-defends",
    "The defender is the next opponent with cards, left of the attacker.",
    q.DEFENDER,
    examples=[
        Example(
            "A player who is out is passed over",
            "0 attack 7S",
            {"defender": 2},
            hands=["7S 6C", "", "8S 9C"],
        ),
        Example(
            "So is a partner",
            "0 attack 7S",
            {"defender": 3},
            TEAMS,
            hands=["7S 6C", "", "8S 9C", "10D"],
        ),
    ],
)
def next_opponent_defends(rules: Rules, card_counts: CardCounts, attacker: int) -> int | None:
    for seat in rules.opponents[attacker]:
        if card_counts[seat]:
            return seat
    return None


@chapter.rule(
    "opponents-add-clockwise",
    "Cards may be added by the leading attacker, and then by each other opponent of the defender, "
    "clockwise.",
    q.ATTACKERS,
    examples=[
        Example(
            "Throw-ins go clockwise from the leader",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack",
            {"turn": 3, "legal": "attack 7C, end_attack"},
            hands=_FOUR,
        ),
    ],
)
def opponents_add_clockwise(rules: Rules, bout: Bout, out: Seats) -> Sequence[int]:
    opponents = rules.opponents[bout.defender]  # clockwise
    leader = opponents.index(bout.attacker)
    return opponents[leader:] + opponents[:leader]


@chapter.rule(
    "neighbours-add",
    "Cards may be added by the leading attacker, and then by the defender's next opponent "
    "clockwise who is not out.",
    q.ATTACKERS,
    when=option_is("throw_in_by", "neighbours"),
    replaces="opponents-add-clockwise",
    since_revision=2,
    examples=[
        Example(
            "The fourth player is not asked",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack",
            {"discard_count": 2, "turn": 1},
            {"throw_in_by": "neighbours"},
            hands=_FOUR,
        ),
        Example(
            "Unless the third is out",
            "0 attack 7S, 1 defend 8S, 0 end_attack",
            {"turn": 3, "legal": "attack 7C, end_attack"},
            {"throw_in_by": "neighbours"},
            hands=[*_FOUR[:2], "", _FOUR[3]],
        ),
    ],
)
def neighbours_add(rules: Rules, bout: Bout, out: Seats) -> Sequence[int]:
    still_in = [seat for seat in rules.opponents[bout.defender] if seat not in out]
    return [bout.attacker, *still_in[:1]]


@chapter.rule(
    "only-leader-adds",
    "Cards may be added by the leading attacker alone.",
    q.ATTACKERS,
    when=option_is("throw_in_by", "leader"),
    replaces="opponents-add-clockwise",
    since_revision=2,
    examples=[
        Example(
            "The leader's pass closes the bout",
            "0 attack 7S, 1 defend 8S, 0 end_attack",
            {"discard_count": 2, "turn": 1},
            {"throw_in_by": "leader"},
            hands=_FOUR,
        ),
    ],
)
def only_leader_adds(rules: Rules, bout: Bout, out: Seats) -> Sequence[int]:
    return [bout.attacker]


@chapter.rule(
    "defender-cancels-passes",
    "An attacker who passes adds nothing more until the defender has acted again.",
    q.PASSED,
    ruling=True,
    examples=[
        Example(
            "A new defense cancels the passes",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 attack 7D, 1 defend 9D",
            {"turn": 0, "legal": "attack 8C, end_attack"},
            hands=_FOUR,
        ),
        Example(
            "So does a take, where cards may be added after one",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 attack 7D, 1 take",
            {"turn": 0, "legal": "attack 8C, end_attack"},
            PODKIDNOY,
            hands=_FOUR,
        ),
        Example(
            "Another attacker's card does not",
            "0 attack 7S, 1 take, 0 end_attack, 2 attack 7D",
            {"turn": 2},
            PODKIDNOY,
            hands=_FOUR,
        ),
    ],
)
def defender_cancels_passes(bout: Bout) -> Sequence[int]:
    passed: list[int] = []
    for move in reversed(bout.moves):
        if move.type == "attack_ended":
            passed.insert(0, move.seat)
        elif move.type != "attacked":  # every other move is the defender's
            break
    return passed


@chapter.rule(
    "turn-order",
    "The defender has the turn while an attack awaits an answer; when a card may be added it goes "
    "to the first attacker who has cards and has not passed; when nobody is left the bout closes.",
    q.TURN,
    ruling=True,
    examples=[
        Example(
            "An attacker with no matching rank must still pass",
            "0 attack 9C, 1 defend JC",
            {"turn": 0, "legal": "end_attack"},
            hands=_TWO,
        ),
        Example(
            "The bout closes when all have passed",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack, 3 end_attack",
            {"discard_count": 2, "turn": 1},
            hands=_FOUR,
        ),
    ],
)
def turn_order(rules: Rules, round: Round) -> int | None:
    bout = round.bout
    if not bout.attacks:
        return bout.attacker
    if bout.awaits_answer:
        return bout.defender
    return rules.next_to_add(round)

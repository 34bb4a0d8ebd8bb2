"""Play as at a real table, where nobody waits to be asked."""

from durak.model.cards import ANY_CARD, NO_CARD, CardSet
from durak.rules import questions as q
from durak.rules.example import OPEN, SHOWING, Example
from durak.rules.questions import Sight, Standing
from durak.rules.rule import Chapter, option_is

chapter = Chapter("Open play", since_revision=2)
IN_OPEN_PLAY = option_is("order", "open")
_TWO = ["9C 9D 6S", "10C 10D"]
_THREE = ["7S 8C 6C", "8S 9D 10D", "7D 7C 6D"]


@chapter.rule(
    "only-leader-leads",
    "Only the leading attacker plays the first card of a bout, and after that nobody need wait "
    "for their turn.",
    q.MOVE,
    when=IN_OPEN_PLAY,
    replaces="wait-your-turn",
    examples=[
        Example(
            "A pair is led as two attacks",
            "0 attack 9C, 0 attack 9D",
            {"table": "9C 9D", "turn": 1},
            OPEN,
            hands=_TWO,
        ),
        Example(
            "A transfer puts down two cards",
            "0 attack 9C, 1 transfer 9D 9S",
            {"table": "9C 9D 9S", "turn": 0},
            {**OPEN, "transfer": True},
            hands=["9C 7D 8D 6S", "9D 9S JC"],
        ),
        Example(
            "A card is added before the leader has passed",
            "0 attack 7S, 1 defend 8S, 2 attack 7D",
            {"table": "7S/8S 7D", "turn": 1},
            OPEN,
            hands=_THREE,
        ),
        Example(
            "The third player leads",
            "2 attack 7D",
            {"refused": "only-leader-leads"},
            OPEN,
            hands=_THREE,
        ),
    ],
)
def only_leader_leads(standing: Standing) -> bool:
    return standing.card_is_led or standing.seat == standing.turn


@chapter.rule(
    "only-attackers-add",
    "Only a player who may attack in this bout, and holds cards, adds a card or passes.",
    q.ATTACK,
    q.END_ATTACK,
    when=IN_OPEN_PLAY,
    examples=[
        Example(
            "The leader's partner adds a card",
            "0 attack 7S, 2 attack 7D",
            {"table": "7S 7D"},
            {**OPEN, "teams": True},
            hands=[*_THREE, "7H"],
        ),
        Example(
            "The defender's partner adds one",
            "0 attack 7S, 3 attack 7H",
            {"refused": "only-attackers-add"},
            {**OPEN, "teams": True},
            hands=[*_THREE, "7H"],
        ),
        Example(
            "A player with no cards passes",
            "0 attack 7S, 1 defend 8S, 0 end_attack",
            {"refused": "only-attackers-add"},
            OPEN,
            hands=["7S", *_THREE[1:]],
        ),
    ],
)
def only_attackers_add(sight: Sight) -> CardSet:
    may_attack = sight.seat in sight.rules.attackers(sight.bout, sight.out)
    return ANY_CARD if may_attack and sight.hand else NO_CARD


@chapter.rule(
    "pass-is-binding",
    "A player who has passed neither adds a card nor passes again while that pass stands.",
    q.ATTACK,
    q.END_ATTACK,
    when=IN_OPEN_PLAY,
    examples=[
        Example(
            "A change of mind",
            "0 attack 7S, 1 defend 8S, 2 end_attack, 2 attack 7D",
            {"refused": "pass-is-binding"},
            OPEN,
            hands=_THREE,
        ),
        Example(
            "After another defense",
            "0 attack 7S, 1 defend 8S, 2 end_attack, 0 attack 8C, 1 defend 9C, 2 attack 7D",
            {"table": "7S/8S 8C/9C 7D"},
            OPEN,
            hands=["7S 8C 6C", "8S 9C 10D", "7D 7C 6D"],
        ),
        Example(
            "A second pass",
            "0 attack 7S, 1 defend 8S, 2 end_attack, 2 end_attack",
            {"refused": "pass-is-binding"},
            OPEN,
            hands=_THREE,
        ),
    ],
)
def pass_is_binding(sight: Sight) -> CardSet:
    return NO_CARD if sight.seat in sight.rules.passed(sight.bout) else ANY_CARD


@chapter.rule(
    "pass-when-answered",
    "Attackers pass in any order, but only when every attack is beaten or the defender has taken.",
    q.END_ATTACK,
    when=IN_OPEN_PLAY,
    examples=[
        Example(
            "The third player passes before the leader",
            "0 attack 7S, 1 defend 8S, 2 end_attack, 0 end_attack",
            {"discard_count": 2, "turn": 1},
            OPEN,
            hands=_THREE,
        ),
        Example(
            "After a take", "0 attack 7S, 1 take, 2 end_attack", {"turn": 0}, OPEN, hands=_THREE
        ),
        Example(
            "While the seven awaits an answer",
            "0 attack 7S, 2 end_attack",
            {"refused": "pass-when-answered"},
            OPEN,
            hands=_THREE,
        ),
    ],
)
def pass_when_answered(sight: Sight) -> CardSet:
    return NO_CARD if sight.bout.awaits_answer else ANY_CARD


@chapter.rule(
    "answer-needs-attack",
    "The defender acts only while an attack awaits an answer, and not after taking.",
    q.DEFEND,
    q.TRANSFER,
    q.SHOW,
    q.TAKE,
    when=IN_OPEN_PLAY,
    ruling=True,
    examples=[
        Example(
            "Taking a pair with one of them beaten",
            "0 attack 9C 9D, 1 defend 10C, 1 take",
            {"hands": ["6S", "9C 10C 9D 10D"]},
            OPEN,
            hands=_TWO,
        ),
        Example(
            "Taking when all is beaten",
            "0 attack 9C, 1 defend 10C, 1 take",
            {"refused": "answer-needs-attack"},
            OPEN,
            hands=_TWO,
        ),
        Example(
            "Defending after a take",
            "0 attack 9C, 1 take, 1 defend 10C",
            {"refused": "answer-needs-attack"},
            OPEN,
            hands=_TWO,
        ),
        Example(
            "Transferring after a take",
            "0 attack 9C, 1 take, 1 transfer 9D",
            {"refused": "answer-needs-attack"},
            {**OPEN, "transfer": True},
            hands=["9C 7D 6S", "9D 9H 10C"],
        ),
        Example(
            "Showing a trump after a take",
            "0 attack 9C, 1 take, 1 show 9H",
            {"refused": "answer-needs-attack"},
            {**SHOWING, "order": "open"},
            hands=["9C 7D 6S", "9D 9H 10C"],
        ),
    ],
)
def answer_needs_attack(sight: Sight) -> CardSet:
    return ANY_CARD if sight.bout.awaits_answer else NO_CARD

"""What an attacker may play, and how much of it."""

from durak.model.cards import ANY_CARD, NO_CARD, CardSet, of_same_ranks
from durak.model.options import Options
from durak.model.state import Round
from durak.rules import questions as q
from durak.rules.example import OPEN, PODKIDNOY, Example
from durak.rules.questions import BoutStart, Rules, Sight
from durak.rules.rule import Chapter, Condition, option_is

chapter = Chapter("Attacking")
_HANDS = ["9C 9D JS 7S", "JC 8D 6S"]
_OPENING_LIMIT = 5
_SIX_EACH = ["6C 6D 6S 8C 8S 8D", "7C 7D 8H 9C 9S 9D"]
_AN_ACE_AND_SIX_EACH = [_SIX_EACH[0] + " AS", _SIX_EACH[1]]
_FIVE_BEATEN = (
    "0 attack 6C, 1 defend 7C, 0 attack 6D, 1 defend 7D, 0 attack 6S, 1 defend 8H, "
    "0 attack 8C, 1 defend 9C, 0 attack 8S, 1 defend 9S"
)
_A_TAKE_THEN_FIVE_BEATEN = "0 attack AS, 1 take, " + _FIVE_BEATEN


@chapter.rule(
    "attack-must-match-rank",
    "The lead may be any card; each further attack must have a rank that is already on the table.",
    q.ATTACK,
    examples=[
        Example(
            "After a nine and a jack, any nine or any jack",
            "0 attack 9C, 1 defend JC",
            {"legal": "attack 9D, attack JS, end_attack"},
            hands=_HANDS,
        ),
        Example(
            "But no seven",
            "0 attack 9C, 1 defend JC, 0 attack 7S",
            {"refused": "attack-must-match-rank"},
            hands=_HANDS,
        ),
        Example(
            "Of cards that are played together, all count or none",
            "0 attack 9C 6S",
            {"refused": "attack-must-match-rank", "table": "", "hands": ["9C 9D 6S", "10C 10D"]},
            OPEN,
            hands=["9C 9D 6S", "10C 10D"],
        ),
    ],
)
def attack_must_match_rank(sight: Sight) -> CardSet:
    return of_same_ranks(sight.bout.table) if sight.bout.attacks else ANY_CARD


@chapter.rule(
    "attacker-must-lead",
    "An attack cannot be ended before a card has been led.",
    q.END_ATTACK,
    examples=[
        Example(
            "Ending after a defense",
            "0 attack 9C, 1 defend JC, 0 end_attack",
            {"turn": 1},
            hands=_HANDS,
        ),
        Example(
            "Passing the lead", "0 end_attack", {"refused": "attacker-must-lead"}, hands=_HANDS
        ),
    ],
)
def attacker_must_lead(sight: Sight) -> CardSet:
    return ANY_CARD if sight.bout.attacks else NO_CARD


@chapter.rule(
    "attack-limit",
    "A bout never has more attacks than the defender held cards when it began.",
    q.LIMIT,
    examples=[
        Example(
            "A defender with one card faces one attack",
            "0 attack 7S, 1 defend 8S",
            {"discard_count": 2, "turn": 1},
            hands=["7S 7C 7D 6C 9C 10C", "8S"],
            pile="6D 9D 6H",
        ),
        Example(
            "Cards added after a take count too",
            "0 attack 7S, 1 take, 0 attack 7C",
            {"hands": ["7D", "6C 7C 8D 7S"], "table": ""},
            PODKIDNOY,
            hands=["7S 7C 7D", "6C 8D"],
        ),
        Example(
            "A pair against a hand of one",
            "0 attack 9C, 0 attack 9D",
            {"refused": "attack-limit"},
            OPEN,
            hands=["9C 9D 6S", "10C"],
        ),
    ],
)
def attack_limit(options: Options, bout: BoutStart) -> int | None:
    return bout.defender_held


@chapter.rule(
    "max-attacks",
    "Nor does a bout ever have more attacks than the number agreed for the table.",
    q.LIMIT,
    when=Condition("`max_attacks` is not `null`", lambda options: options.max_attacks is not None),
    examples=[
        Example(
            "The second attack is the last",
            "0 attack 7S, 1 defend 8S, 0 attack 7C, 1 defend 8C",
            {"discard_count": 4, "turn": 1},
            {"max_attacks": 2},
            hands=["7S 7C 7D", "8S 8C 8D"],
        ),
    ],
)
def max_attacks(options: Options, bout: BoutStart) -> int | None:
    return options.max_attacks


@chapter.rule(
    "first-bout-of-five",
    "The first bout of a round has at most five attacks.",
    q.LIMIT,
    when=option_is("opening_limit", "first_bout"),
    since_revision=2,
    examples=[
        Example(
            "The fifth attack is the last",
            _FIVE_BEATEN,
            {"discard_count": 10, "turn": 1},
            {"opening_limit": "first_bout"},
            hands=_SIX_EACH,
        ),
        Example(
            "After a taken first bout, a sixth attack is offered",
            _A_TAKE_THEN_FIVE_BEATEN,
            {"turn": 0, "legal": "attack 8D, end_attack"},
            {"opening_limit": "first_bout"},
            hands=_AN_ACE_AND_SIX_EACH,
        ),
    ],
)
def first_bout_of_five(options: Options, bout: BoutStart) -> int | None:
    return _OPENING_LIMIT if bout.is_first else None


@chapter.rule(
    "five-until-discard",
    "Every bout has at most five attacks until one has been beaten and discarded.",
    q.LIMIT,
    when=option_is("opening_limit", "until_discard"),
    since_revision=2,
    examples=[
        Example(
            "After a taken first bout, five beaten attacks close the second",
            _A_TAKE_THEN_FIVE_BEATEN,
            {"discard_count": 10, "turn": 1},
            {"opening_limit": "until_discard"},
            hands=_AN_ACE_AND_SIX_EACH,
        ),
        Example(
            "After a discard, a sixth attack is offered",
            "1 attack KS, 0 defend AS, 1 end_attack, " + _FIVE_BEATEN,
            {"turn": 0, "legal": "attack 8D, end_attack"},
            {"opening_limit": "until_discard"},
            hands=[_AN_ACE_AND_SIX_EACH[0], _SIX_EACH[1] + " KS"],
            attacker=1,
        ),
    ],
)
def five_until_discard(options: Options, bout: BoutStart) -> int | None:
    return None if bout.after_discard else _OPENING_LIMIT


@chapter.rule(
    "take-ends-bout",
    "A take ends the bout at once.",
    q.CLOSED_BY_TAKE,
    examples=[
        Example(
            "The second nine stays in hand",
            "0 attack 9C, 1 take",
            {"table": "", "hands": ["9D 7S JS", "9C JC 8D 6S"]},
            hands=_HANDS,
        ),
    ],
)
def take_ends_bout(rules: Rules, round: Round) -> bool:
    return round.bout.taken


@chapter.rule(
    "throw-in-after-take",
    "After a take, attackers may add cards of ranks on the table, up to the limit, and then end "
    "the attack.",
    q.CLOSED_BY_TAKE,
    when=option_is("throw_in_after_take", True),
    replaces="take-ends-bout",
    examples=[
        Example(
            "The second nine goes to the defender too",
            "0 attack 9C, 1 take, 0 attack 9D, 0 end_attack",
            {"hands": ["7S JS", "9C JC 8D 9D 6S"], "turn": 0},
            PODKIDNOY,
            hands=_HANDS,
        ),
    ],
)
def throw_in_after_take(rules: Rules, round: Round) -> bool:
    return round.bout.taken and rules.next_to_add(round) is None

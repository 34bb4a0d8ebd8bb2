"""What beats an attack."""

from durak.model.cards import ANY_CARD, HIGHER_RANK, NO_CARD, SAME_SUIT, CardSet, contains
from durak.rules import questions as q
from durak.rules.example import OPEN, PEREVODNOY, Example
from durak.rules.questions import Sight
from durak.rules.rule import Chapter, option_is

chapter = Chapter("Defending")
_TWO_SEVENS = ["7S 8D 9C 9S", "7D 8C"]


@chapter.rule(
    "oldest-attack-first",
    "The defender answers the oldest unbeaten attack first.",
    q.DEFEND,
    ruling=True,
    examples=[
        Example(
            "After a transfer the first card is answered first",
            "0 attack 7S, 1 transfer 7D",
            {"turn": 0, "legal": "defend 9S, take"},
            PEREVODNOY,
            hands=_TWO_SEVENS,
        ),
        Example(
            "Not the second",
            "0 attack 7S, 1 transfer 7D, 0 defend 8D against 7D",
            {"refused": "oldest-attack-first"},
            PEREVODNOY,
            hands=_TWO_SEVENS,
        ),
    ],
)
def oldest_attack_first(sight: Sight) -> CardSet:
    return ANY_CARD if sight.against in sight.bout.unbeaten[:1] else NO_CARD


@chapter.rule(
    "defender-chooses-attack",
    "The defender may answer any unbeaten attack, and answers the oldest unless they name another.",
    q.DEFEND,
    when=option_is("order", "open"),
    replaces="oldest-attack-first",
    since_revision=2,
    examples=[
        Example(
            "The second seven is beaten first",
            "0 attack 7S, 1 transfer 7D, 0 defend 8D against 7D",
            {"table": "7S 7D/8D", "turn": 0, "legal": "defend 9S against 7S, take"},
            {**OPEN, "transfer": True},
            hands=_TWO_SEVENS,
        ),
        Example(
            "An attack that is beaten already",
            "0 attack 7S, 1 transfer 7D, 0 defend 9S, 0 defend 8D against 7S",
            {"refused": "defender-chooses-attack"},
            {**OPEN, "transfer": True},
            hands=_TWO_SEVENS,
        ),
    ],
)
def defender_chooses_attack(sight: Sight) -> CardSet:
    return ANY_CARD if sight.against in sight.bout.unbeaten else NO_CARD


@chapter.rule(
    "defense-must-beat",
    "An attack is beaten by a higher card of its suit or, unless it is a trump, by any trump.",
    q.DEFEND,
    examples=[
        Example(
            "A low trump beats an ace of another suit",
            "0 attack AS",
            {"legal": "defend 6H, take"},
            hands=["AS 7C", "6H 8D"],
        ),
        Example(
            "Only a higher trump beats a trump",
            "0 attack KH",
            {"legal": "defend AH, take"},
            hands=["KH 6S", "AH 6C"],
        ),
        Example(
            "An ace does not beat the lowest trump",
            "0 attack 6H, 1 defend AS",
            {"refused": "defense-must-beat", "legal": "take"},
            hands=["6H 6S", "AS 7C"],
        ),
    ],
)
def defense_must_beat(sight: Sight) -> CardSet:
    attack = sight.against
    higher_in_suit = SAME_SUIT[attack] & HIGHER_RANK[attack]
    return higher_in_suit if contains(sight.trumps, attack) else higher_in_suit | sight.trumps


@chapter.rule(
    "defense-must-outrank",
    "An attack is beaten by a higher rank of any suit, and trumps rank above all other cards.",
    q.DEFEND,
    when=option_is("defense", "any_suit"),
    replaces="defense-must-beat",
    examples=[
        Example(
            "A higher rank or a trump, but not an equal rank",
            "0 attack 9S",
            {"legal": "defend 10C, defend 6H, take"},
            {"defense": "any_suit"},
            hands=["9S 7C", "10C 9D 6H"],
        ),
        Example(
            "An ace still does not beat a trump",
            "0 attack 6H, 1 defend AS",
            {"refused": "defense-must-outrank"},
            {"defense": "any_suit"},
            hands=["6H 6S", "AS 7C"],
        ),
    ],
)
def defense_must_outrank(sight: Sight) -> CardSet:
    attack = sight.against
    higher = HIGHER_RANK[attack]
    return higher & sight.trumps if contains(sight.trumps, attack) else higher | sight.trumps


@chapter.rule(
    "any-card-blocks",
    "Any card beats any attack.",
    q.DEFEND,
    when=option_is("defense", "any_card"),
    replaces="defense-must-beat",
    examples=[
        Example(
            "A six blocks the ace of trumps",
            "0 attack AH, 1 defend 6C",
            {"table": "AH/6C"},
            {"defense": "any_card"},
            hands=["AH 7C", "6C 8D"],
        ),
    ],
)
def any_card_blocks(sight: Sight) -> CardSet:
    return ANY_CARD

"""Passing an attack on."""

from durak.model.cards import ANY_CARD, NO_CARD, SAME_RANK, CardSet, card_set
from durak.model.state import Tally
from durak.rules import questions as q
from durak.rules.example import PEREVODNOY, SHOWING, Example
from durak.rules.questions import CardCounts, Rules, Sight
from durak.rules.rule import Chapter, never, option_is

chapter = Chapter("Transferring")
_HANDS = ["7S 7C 9C 9D", "7D 8S 10C"]
_WITH_TRANSFERS = option_is("transfer", True)
_WITH_SHOWING = option_is("transfer_by_showing", True)


def limit_after_transfer(rules: Rules, card_counts: CardCounts, seat: int, tally: Tally) -> int:
    """The limit of the bout if this seat passed the attack on, or 0 if nobody could take it."""
    defender = rules.new_defender(card_counts, seat)
    return 0 if defender is None else rules.limit(card_counts[defender], tally)


def _new_limit(sight: Sight) -> int:
    return limit_after_transfer(sight.rules, sight.card_counts, sight.seat, sight.tally)


no_transfers = chapter.rule(
    "no-transfers",
    "An attack cannot be transferred: the defender defends or takes.",
    q.TRANSFER,
    examples=[
        Example("Defend or take", "0 attack 7S", {"legal": "defend 8S, take"}, hands=_HANDS),
        Example(
            "A card of the same rank",
            "0 attack 7S, 1 transfer 7D",
            {"refused": "no-transfers"},
            hands=_HANDS,
        ),
    ],
)(never)


@chapter.rule(
    "transfer-before-defending",
    "Only a defender who has beaten nothing in this bout may transfer.",
    q.TRANSFER,
    q.SHOW,
    when=_WITH_TRANSFERS,
    replaces="no-transfers",
    examples=[
        Example("At once", "0 attack 7S, 1 transfer 7D", {"turn": 0}, PEREVODNOY, hands=_HANDS),
        Example(
            "After a defense",
            "0 attack 7S, 1 defend 8S, 0 attack 7C, 1 transfer 7D",
            {"refused": "transfer-before-defending"},
            PEREVODNOY,
            hands=_HANDS,
        ),
        Example(
            "Showing a trump after a defense",
            "0 attack 7S, 1 defend 8S, 0 attack 7C, 1 show 7H",
            {"refused": "transfer-before-defending"},
            SHOWING,
            hands=["7S 7C 9C 9D", "7H 8S 8H 10C"],
        ),
    ],
)
def transfer_before_defending(sight: Sight) -> CardSet:
    return NO_CARD if sight.bout.defenses else ANY_CARD


@chapter.rule(
    "transfer-must-match-rank",
    "A transfer is made with a card of the attack's rank.",
    q.TRANSFER,
    q.SHOW,
    when=_WITH_TRANSFERS,
    examples=[
        Example(
            "A seven on a seven",
            "0 attack 7S",
            {"legal": "defend 8S, transfer 7D, take"},
            PEREVODNOY,
            hands=_HANDS,
        ),
        Example(
            "An eight on a seven",
            "0 attack 7S, 1 transfer 8S",
            {"refused": "transfer-must-match-rank"},
            PEREVODNOY,
            hands=_HANDS,
        ),
        Example(
            "Showing an eight on a seven",
            "0 attack 7S, 1 show 8H",
            {"refused": "transfer-must-match-rank"},
            SHOWING,
            hands=["7S 7C 9C 9D", "7H 8S 8H 10C"],
        ),
    ],
)
def transfer_must_match_rank(sight: Sight) -> CardSet:
    attacks = sight.bout.attacks
    return SAME_RANK[attacks[0]] if attacks else NO_CARD


@chapter.rule(
    "transfer-passes-attack",
    "A player who transfers becomes the leading attacker, their next opponent with cards defends "
    "against all of it, and the limit is set anew from that hand.",
    q.NEW_DEFENDER,
    when=_WITH_TRANSFERS,
    ruling=True,
    examples=[
        Example(
            "A transfer goes round the table",
            "0 attack 7S, 1 transfer 7D, 2 transfer 7C",
            {"attacker": 2, "defender": 0, "table": "7S 7D 7C"},
            PEREVODNOY,
            hands=["7S 9C 9D 9S", "7D 8C", "7C 10C"],
        ),
        Example(
            "A player with an empty hand is passed over",
            "0 attack 7S, 1 transfer 7D, 2 transfer 7C",
            {"attacker": 2, "defender": 1},
            PEREVODNOY,
            hands=["7S", "7D 8C 9C 9D", "7C 10C"],
        ),
    ],
)
def transfer_passes_attack(rules: Rules, card_counts: CardCounts, seat: int) -> int | None:
    return rules.defender(card_counts, seat)


@chapter.rule(
    "transfer-must-fit",
    "The new defender must hold at least as many cards as the transferred attack has, and a "
    "transfer cannot take the attack past any other limit of the bout.",
    q.TRANSFER,
    when=_WITH_TRANSFERS,
    ruling=True,
    examples=[
        Example(
            "It is the new defender's hand that counts",
            "0 attack 7S",
            {"legal": "transfer 7D, take"},
            PEREVODNOY,
            hands=["7S 9C 9D", "7D"],
        ),
        Example(
            "Two cards against a hand of one",
            "0 attack 7S, 1 transfer 7D",
            {"refused": "transfer-must-fit"},
            PEREVODNOY,
            hands=["7S 9C", "7D 8C"],
        ),
        Example(
            "A third card where two is the most",
            "0 attack 7S, 1 transfer 7D, 0 transfer 7C",
            {"refused": "transfer-must-fit"},
            {**PEREVODNOY, "max_attacks": 2},
            hands=["7S 7C 9C", "7D 8S 10C JC"],
        ),
    ],
)
def transfer_must_fit(sight: Sight) -> CardSet:
    return ANY_CARD if len(sight.bout.attacks) + 1 <= _new_limit(sight) else NO_CARD


no_showing = chapter.rule(
    "no-showing",
    "An attack cannot be transferred by showing a card.",
    q.SHOW,
    examples=[
        Example(
            "The trump seven is played",
            "0 attack 7S, 1 transfer 7H",
            {"table": "7S 7H"},
            PEREVODNOY,
            hands=["7S 6C 9C", "7H 8C"],
        ),
        Example(
            "It is only shown",
            "0 attack 7S, 1 show 7H",
            {"refused": "no-showing"},
            PEREVODNOY,
            hands=["7S 6C 9C", "7H 8C"],
        ),
    ],
)(never)


@chapter.rule(
    "show-a-trump",
    "A transfer may also be made by showing a trump, which stays in hand and may be played later.",
    q.SHOW,
    when=_WITH_SHOWING,
    replaces="no-showing",
    since_revision=2,
    examples=[
        Example(
            "The leader must answer their own seven",
            "0 attack 7S, 1 show 7H",
            {"defender": 0, "turn": 0, "table": "7S", "hands": ["6C", "7H"]},
            SHOWING,
            hands=["7S 6C", "7H"],
        ),
        Example(
            "A seven of another suit",
            "0 attack 7S, 1 show 7D",
            {"refused": "show-a-trump"},
            SHOWING,
            hands=_HANDS,
        ),
    ],
)
def show_a_trump(sight: Sight) -> CardSet:
    return sight.trumps


@chapter.rule(
    "show-once-a-bout",
    "A card is shown only once in a bout.",
    q.SHOW,
    when=_WITH_SHOWING,
    since_revision=2,
    examples=[
        Example(
            "When the attack comes back, the trump may be played",
            "0 attack 7S, 1 show 7H, 0 transfer 7C",
            {"legal": "defend 7H, transfer 7H, take"},
            SHOWING,
            hands=["7S 7C 9C 9D 9S", "7H 6D"],
        ),
        Example(
            "But not shown again",
            "0 attack 7S, 1 show 7H, 0 transfer 7C, 1 show 7H",
            {"refused": "show-once-a-bout"},
            SHOWING,
            hands=["7S 7C 9C 9D 9S", "7H 6D"],
        ),
    ],
)
def show_once_a_bout(sight: Sight) -> CardSet:
    shown = card_set(move.card for move in sight.bout.moves if move.type == "shown")
    return ANY_CARD & ~shown


@chapter.rule(
    "shown-transfer-must-fit",
    "Showing adds nothing to the attack, so the new defender's limit need only cover the cards "
    "that are there.",
    q.SHOW,
    when=_WITH_SHOWING,
    since_revision=2,
    examples=[
        Example(
            "One card against a hand of one",
            "0 attack 7S",
            {"legal": "defend 7H, show 7H, take"},
            SHOWING,
            hands=["7S 6C", "7H"],
        ),
        Example(
            "Two cards against a hand of one",
            "0 attack 7S, 1 transfer 7D, 0 show 7H",
            {"refused": "shown-transfer-must-fit"},
            SHOWING,
            hands=["7S 7H 9C", "7D 8C"],
        ),
    ],
)
def shown_transfer_must_fit(sight: Sight) -> CardSet:
    return ANY_CARD if len(sight.bout.attacks) <= _new_limit(sight) else NO_CARD

"""Signed moves. docs/audit.md gives the bytes that are signed."""

from durak.model import events as e
from durak.rules import questions as q
from durak.rules.example import AUTOPLAY_IN_30, OPEN, PLAYS_ON, Example
from durak.rules.questions import Signing
from durak.rules.rule import Chapter, Condition

chapter = Chapter("Signed moves", since_revision=2)
_SIGNED = Condition("the game has `signatures`", lambda options: options.signatures)
_SIGNED_AND_OPEN = Condition(
    "the game has `signatures` and `order` is `open`",
    lambda options: options.signatures and options.order == "open",
)
_SIGNED_OPEN_TRANSFERS = Condition(
    "the game has `signatures` and `transfer`, and `order` is `open`",
    lambda options: _SIGNED_AND_OPEN.holds(options) and options.transfer,
)
SINGLE_TRANSFER_RULE = "signed-transfer-has-one-card"
_OPEN_TRANSFERS = {**OPEN, "transfer": True}
_TWO_NINES = ["9C 7D 8D 6S", "9D 9S JC"]
_TWO = ["9C 9D 7D", "JC JD 8D"]
_THREE = [*_TWO, "9S 6S"]


@chapter.rule(
    "signer-must-sign",
    "A player who gave a key on joining signs every action with it, and no other action has a "
    "signature.",
    q.SIGNATURE,
    when=_SIGNED,
    examples=[
        Example(
            "One seat signs, and the other gave no key",
            "0 signed attack 9C, 1 defend JC",
            {"table": "9C/JC"},
            hands=_TWO,
            signers=[0],
        ),
        Example(
            "No signature", "0 resign", {"refused": "signer-must-sign"}, hands=_TWO, signers=[0]
        ),
        Example(
            "Another key's",
            "0 forged attack 9C",
            {"refused": "signer-must-sign"},
            hands=_TWO,
            signers=[0],
        ),
        Example(
            "A signature from a seat with no key",
            "0 forged attack 9C",
            {"refused": "signer-must-sign"},
            hands=_TWO,
            signers=[1],
        ),
        Example(
            "The bot that plays for a leaver has no key",
            "0 signed resign, 0 for_leaver attack 9C",
            {"table": "9C"},
            PLAYS_ON,
            hands=_THREE,
            signers=[0],
        ),
        Example(
            "Nor has the bot that plays for someone who is away",
            "wait 31, deadline, 0 for_away attack 9C, 0 signed come_back",
            {"table": "9C", "away": []},
            hands=_TWO,
            signers=[0],
            **AUTOPLAY_IN_30,
        ),
        Example(
            "Only the player can come back",
            "wait 31, deadline, 0 for_away come_back",
            {"refused": "signer-must-sign"},
            hands=_TWO,
            signers=[0],
            **AUTOPLAY_IN_30,
        ),
    ],
)
def signer_must_sign(action: Signing) -> bool:
    return action.is_genuine if action.has_key else not action.is_signed


@chapter.rule(
    "signature-must-be-current",
    "A signature serves only while nothing has happened since the player signed.",
    q.SIGNATURE,
    when=_SIGNED,
    examples=[
        Example("Signed just now", "0 signed attack 9C", {"turn": 1}, hands=_TWO, signers=[0]),
        Example(
            "Signed before the attack",
            "0 attack 9C, 1 signed-1 resign",
            {"refused": "signature-must-be-current"},
            hands=_TWO,
            signers=[1],
        ),
    ],
)
def signature_must_be_current(action: Signing) -> bool:
    return not action.unseen


@chapter.rule(
    "signature-holds-in-bout",
    "In open play the signature of a move serves until the bout closes or that player acts, and "
    "any other only while nothing has happened since the player signed.",
    q.SIGNATURE,
    when=_SIGNED_AND_OPEN,
    replaces="signature-must-be-current",
    examples=[
        Example(
            "Another seat throws in first",
            "0 attack 9C, 0 attack 9D, 2 signed-1 attack 9S",
            {"table": "9C 9D 9S"},
            OPEN,
            hands=_THREE,
            signers=[2],
        ),
        Example(
            "Another seat signs and throws in first",
            "0 signed attack 9C, 0 signed attack 9D, 2 signed-1 attack 9S",
            {"table": "9C 9D 9S"},
            OPEN,
            hands=_THREE,
            signers=[0, 2],
        ),
        Example(
            "A pass, sent again after the next card",
            "0 signed attack 9C, 1 defend JC, 0 signed end_attack, 2 attack 9S, "
            "0 signed-2 end_attack",
            {"refused": "signature-holds-in-bout"},
            OPEN,
            hands=_THREE,
            signers=[0],
        ),
        Example(
            "A card that was meant for the bout before",
            "0 attack 7D, 1 signed defend 8D, 0 end_attack, 2 end_attack, 1 signed-1 attack JC",
            {"refused": "signature-holds-in-bout"},
            OPEN,
            hands=_THREE,
            signers=[1],
        ),
        Example(
            "A resignation that is overtaken",
            "0 attack 9C, 2 signed-1 resign",
            {"refused": "signature-holds-in-bout"},
            OPEN,
            hands=_THREE,
            signers=[2],
        ),
    ],
)
def signature_holds_in_bout(action: Signing) -> bool:
    def is_another_seats_action(event: e.Event) -> bool:
        return isinstance(event, e.ActionEvent | e.ActionSigned) and event.seat != action.seat

    return all(action.is_move and is_another_seats_action(event) for event in action.unseen)


# The verifiers of revision 2 would take the words of a longer transfer for a forgery.
@chapter.rule(
    SINGLE_TRANSFER_RULE,
    "A signed transfer has one card, and any more are added afterwards as a signed attack.",
    q.SIGNATURE,
    when=_SIGNED_OPEN_TRANSFERS,
    examples=[
        Example(
            "A transfer, and then an attack",
            "0 attack 9C, 1 signed transfer 9D, 1 signed attack 9S",
            {"table": "9C 9D 9S"},
            _OPEN_TRANSFERS,
            hands=_TWO_NINES,
            signers=[1],
        ),
        Example(
            "Both under one signature",
            "0 attack 9C, 1 signed transfer 9D 9S",
            {"refused": SINGLE_TRANSFER_RULE},
            _OPEN_TRANSFERS,
            hands=_TWO_NINES,
            signers=[1],
        ),
    ],
)
def signed_transfer_has_one_card(action: Signing) -> bool:
    return not (action.is_signed and action.adds_to_transfer)


@chapter.rule(
    "signature-covers-whole-transfer",
    "One signature covers all the cards of a transfer.",
    q.SIGNATURE,
    when=_SIGNED_OPEN_TRANSFERS,
    replaces=SINGLE_TRANSFER_RULE,
    since_revision=3,
    examples=[
        Example(
            "Two nines under one signature",
            "0 attack 9C, 1 signed transfer 9D 9S",
            {"table": "9C 9D 9S"},
            _OPEN_TRANSFERS,
            hands=_TWO_NINES,
            signers=[1],
        ),
    ],
)
def signature_covers_whole_transfer(action: Signing) -> bool:
    return True

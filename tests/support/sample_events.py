"""One event of every type, so that a test can put each of them through a reader."""

from durak.model import events as e
from durak.model.cards import ordered_deck
from durak.model.options import resolve_options
from durak.model.wire import event_json

# A value for each field that is neither its default nor another field's.
VALUES = {
    "id": "a" * 32,
    "rules": resolve_options("perevodnoy")._replace(
        from_position=True, hosted=True, signatures=True, on_timeout="lose", early_start=True
    ),
    "rules_revision": 1,
    "commitment": "b" * 64,
    "visibility": "public",
    "seconds_per_move": 30,
    "deals": (e.ArrangedDeal(("6C", "7C"), 1),),
    "rule": "some-rule",
    "seat": 1,
    "name": "North",
    "entropy": "luck",
    "bot": "steady",
    "cuts": ((e.Cut(0, "AS"), e.Cut(1, "6D")),),
    "round": 7,
    "dealer": 2,
    "hands": (("6C",), ("7C",)),
    "pile": ("8C", "9C"),
    "card": "10H",
    "held_by": 3,
    "defender": 4,
    "taken_by": 5,
    "cards": ("JS", "QS"),
    "next_attacker": 2,
    "next_defender": 3,
    "seats": (0, 2),
    "durak": 3,
    "losers": (1, 3),
    "scorers": (0, 2),
    "scores": (4, 0, 4, 0),
    "seed": "c" * 64,
    "claimed_by": 0,
    "winners": (2,),
    "against": "9H",
    "hosted": True,
    "signatures": True,
    "on_timeout": "lose",
    "min_players": 3,
    "former_seats": (1, 4),
    "public_key": "d" * 64,
    "by_host": True,
    "action": "attack 9C 9D",
    "seen_version": 8,
    "signature": "e" * 128,
    "packs": (e.PackId("spades", "1"),),
    "position": e.Position(
        hands=(("9C",), ("10C",)),
        pile=("JC",),
        trump="JC",
        attacker=1,
        table=(e.Pair("QC", "KC"), e.Pair("AC", None)),
        taking=True,
        discard=("6C", "7C", "8C", *ordered_deck(36)[9:]),
        scores=(1, 2),
    ),
    "card_counts": (3, 4),
    "pile_count": 9,
    "trump": "KD",
    "attacker": 1,
    "table": (e.Pair("QC", "KC"), e.Pair("AC", None)),
    "taking": True,
    "discard": ("6S", "7S"),
    "out": (3,),
    "move": "swap-trump",
    "points": 6,
    "voided": True,
    "rounds_voided": 5,
}
MOVED = (e.MoveCard("6H", 1, "trump"), e.MoveCard("AH", "trump", "discard"))


def sample_of(event_class):
    values = VALUES | ({"cards": MOVED} if event_class is e.CardsMoved else {})
    return event_class(**{name: values[name] for name in event_class._fields if name != "type"})


def shown_samples():
    """By type, as the API shows them once their round has ended."""
    return {
        kind: event_json(sample_of(event_class), 1, None, revealed=True)
        for kind, event_class in e.EVENT_CLASSES.items()
    }

"""Responses for auditors."""

from marshmallow import Schema

from durak_api.audit.format.record import FORMATS
from durak_api.http.schemas import fields as f
from durak_api.http.schemas.events import EVENT
from durak_api.http.schemas.requests import ACTION


class Receipt(Schema):
    """The server's signature on one version of a game. Keep it to hold the server to it."""

    game = f.hex_digits(32)
    version = f.integer(low=1)
    hash = f.hex_digits(64)
    key = f.hex_digits(64, "The Ed25519 public key.")
    signature = f.hex_digits(128)


class Record(Schema):
    """One game in one signed file, with what a spectator may see."""

    format = f.growing_choice(FORMATS)
    game = f.hex_digits(32)
    events = f.many(EVENT)
    receipt = f.nested(Receipt)


class PublicKey(Schema):
    """A key that has signed for this store."""

    key = f.hex_digits(64)
    algorithm = f.growing_choice(["Ed25519"])
    added_at = f.time()
    current = f.flag("The answering server signs with it now.")


class KeyList(Schema):
    """Every key, oldest first. A replaced key stays."""

    keys = f.many(PublicKey)


class Mistake(Schema):
    """A move that made the mover's result worse, against best play."""

    version = f.integer("The version of the move's event.", 1)
    version_before = f.integer(
        "The version at which `better` could be played: before the move, its signature, and any "
        "cards put down with it. In a game of revision 1, ask for it with `revision`.",
        1,
        required=False,
    )
    seat = f.seat()
    played = f.Union(ACTION.title, ACTION.members, required=True)
    better = f.Union(ACTION.title, ACTION.members, required=True)
    better_cards = f.many(
        f.card(),
        description="In open play, if several cards had to go down at once. Send them as `cards`, "
        "with the `type` of `better`.",
        required=False,
    )
    wait = f.flag(
        "In open play: the card should have waited for the defender's answer. `better` has the "
        "cards that went down before it or, if there were none, is `end_attack`, which cannot be "
        "played until that answer.",
        required=False,
    )
    before = f.choice(["win", "draw"], "What the mover could force before the move.")
    after = f.choice(["draw", "loss"], "And after it.")


class RoundAnalysis(Schema):
    """The moves of one round that were made with an empty pile, between its last two players."""

    round = f.integer(low=1)
    complete = f.flag("False if the work limit left some of them unjudged.")
    endgame_moves = f.integer()
    judged_moves = f.integer()
    mistakes = f.many(Mistake)


class Analysis(Schema):
    """A page of ended rounds."""

    rounds = f.many(RoundAnalysis)
    rounds_ended = f.integer("If the last round here is earlier, ask again with `after`.")

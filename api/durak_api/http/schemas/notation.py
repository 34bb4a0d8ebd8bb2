"""Asking for the notation, and the report on a game written in it."""

from typing import get_args

from marshmallow import Schema

from durak.notation.report import Verdict
from durak_api.http.schemas import fields as f
from durak_api.http.schemas.requests import LanguageQuery
from durak_api.service.notation import MOST_MOMENTS


class RecordQuery(f.Input):
    format = f.choice(
        ["record", "notation"],
        "With `notation`, the ended rounds as `text/plain`. There must be one. A game from a "
        "position is written as far as it has gone.",
        load_default="record",
    )


class CheckQuery(LanguageQuery):
    replay = f.flag("Add `moments`, for stepping through the game.", load_default=False)


class WrittenMoment(Schema):
    """One event of a written game. No part has a time or a hash, and an unknown card is `?`."""

    event = f.mapping("As an `Event`, with every card.")
    view = f.mapping("As a `Game` with `revealed`, after that event.")


class CheckFault(Schema):
    """The first thing that is wrong with a text."""

    line = f.integer(low=1)
    detail = f.string("The cause and, where it can be told, the fix.")
    move = f.string("The move, unless the fault is elsewhere.", allow_none=True)
    rule = f.string("In an illegal game, the rule's id.", allow_none=True)
    sentence = f.string("In an illegal game, the rule's text.", allow_none=True)


class CheckedRound(Schema):
    """One round, as far as it is legal. An unknown card of the deal is `?`."""

    number = f.integer(low=1)
    hands = f.many(f.many(f.string()), "As dealt, by seat.")
    pile = f.many(f.string(), "As dealt, in drawing order.")
    trump = f.string("The card that was turned up, or `?H` if only its suit is known.")
    ended = f.flag()
    losers = f.many(f.seat())
    scores = f.many(f.integer(), "After this round.")


class CheckedGame(Schema):
    """The verdict on one written game."""

    verdict = f.choice(get_args(Verdict))
    fault = f.nested(CheckFault, allow_none=True)
    players = f.many(f.string(), "Their names, by seat.")
    rounds = f.many(CheckedRound)
    winners = f.many(f.seat(), "Null until the game is over.", allow_none=True)
    unchecked = f.many(f.string(), "In a legal game, what the text gives no way to check.")
    notes = f.many(f.string(), "Where the text may not mean what it seems to.")


class CheckReport(CheckedGame):
    """The verdict on a text: that on its first illegal game, or first unreadable one, or first."""

    games = f.many(CheckedGame, "If the text has several games, each of them.", required=False)
    moments = f.many(
        WrittenMoment,
        f"With `replay`: as far as the game is legal, and at most {MOST_MOMENTS}.",
        required=False,
    )

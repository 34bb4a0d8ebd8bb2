"""Requests and responses about seats, tokens and rematches."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.games import Game
from durak_api.http.schemas.requests import NAME_LENGTH, JoinFields, LanguageQuery


class FreeSeatQuery(LanguageQuery):
    seen_version = f.integer(
        "Free the seat only if whoever holds it had it at this version.", 1, required=False
    )


class EraseQuery(f.Input):
    seen_version = f.integer(
        "Erase the name of whoever had the seat at this version, or else nothing.",
        1,
        required=False,
    )


class Freed(Schema):
    """The seat is free."""

    game = f.nested(Game)
    invitation = f.string("For the host of an unlisted table: the seat's new one.", required=False)


class SeatToken(Schema):
    """The seat's new secret."""

    seat = f.seat()
    token = f.string()


class RematchPlayer(JoinFields):
    """Take your seat in the rematch. Every field has a default."""

    name = f.text("By default, the name that you had.", 1, NAME_LENGTH, required=False)


class Rematch(Schema):
    """The next table of this game's players."""

    id = f.hex_digits(32, "The id that it has, or will have.")
    commitment = f.hex_digits(64, "See it before you choose your entropy.")
    game = f.nested(Game, "As a spectator sees it. Null until a player asks.", allow_none=True)

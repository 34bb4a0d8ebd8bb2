"""Requests and responses about keyrings."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.games import ListedGame
from durak_api.http.schemas.requests import STATUSES
from durak_api.service.lists.keyring_games import CURSOR_PATTERN


class Keyring(Schema):
    """A keyring's secret."""

    token = f.string()


class KeyringQuery(f.Input):
    status = f.choice(STATUSES, "Only games in this state.", required=False)
    your_turn = f.flag("Only seats that their table waits for, or only the rest.", required=False)
    game = f.hex_digits(32, "Only seats in this game.", required=False)
    limit = f.integer("The most seats to return.", 1, 100, load_default=20)
    cursor = f.matching(
        CURSOR_PATTERN, "a next_cursor", "`next_cursor` of the page before.", required=False
    )


class KeyringGame(ListedGame):
    """One seat of a keyring, and how its game stands."""

    seat = f.seat()
    version = f.integer(low=1)
    your_turn = f.flag("The table waits for this seat.")
    deadline = f.time("Of whoever has the turn.", allow_none=True)


class KeyringGameList(Schema):
    """A page of a keyring's seats, newest first."""

    games = f.many(KeyringGame)
    next_cursor = f.string("Null on the last page.", allow_none=True)

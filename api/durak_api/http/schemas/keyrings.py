"""Requests and responses about keyrings."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.games import ListedGame, Moderated
from durak_api.http.schemas.requests import STATUSES
from durak_api.service.lists import keyring_games, keyring_stats


class Keyring(Schema):
    """A keyring's secret."""

    token = f.string()


class KeyringQuery(f.Input):
    status = f.choice(STATUSES, "Only games in this state that are not closed.", required=False)
    your_turn = f.flag("Only seats that their table waits for, or only the rest.", required=False)
    game = f.hex_digits(32, "Only seats in this game.", required=False)
    reference = f.reference("Only seats that have this reference, or whose table has it.")
    limit = f.integer("The most seats to return.", 1, 100, load_default=20)
    cursor = f.matching(
        keyring_games.CURSOR_PATTERN,
        "a next_cursor",
        "`next_cursor` of the page before.",
        required=False,
    )


class References(Schema):
    reference = f.string("The keyring's id for the person, if it gave one.", required=False)
    table_reference = f.string("The keyring's id for the table, if it gave one.", required=False)


class KeyringGame(References, Moderated, ListedGame):
    """One seat of a keyring, and how its game stands."""

    seat = f.seat("Null at a table that the keyring created and has no seat at.", allow_none=True)
    host = f.flag("The keyring is the table's host. Absent unless true.", required=False)
    away = f.flag("A bot plays until the player comes back. From revision 3.", required=False)
    left = f.flag(
        "The player has resigned or lost on time. From revision 3, and absent unless true.",
        required=False,
    )
    version = f.integer(low=1)
    your_turn = f.flag("The table waits for this seat.")
    deadline = f.time("Of whoever has the turn.", allow_none=True)


class KeyringGameList(Schema):
    """A page of a keyring's seats, newest first."""

    games = f.many(KeyringGame)
    next_cursor = f.string("Null on the last page.", allow_none=True)


class StatsQuery(f.Input):
    table_reference = f.reference("Count only tables that have this reference.")
    reference = f.reference("Count only seats that have this reference.")
    limit = f.integer("The most players to return.", 1, 100, load_default=20)
    cursor = f.matching(
        keyring_stats.CURSOR_PATTERN,
        "a next_cursor",
        "`next_cursor` of the page before.",
        required=False,
    )


class _Counts(Schema):
    games = f.integer("Games that were dealt and have ended.")
    wins = f.integer()
    rounds = f.integer("Rounds that have ended, in games that go on too.")
    rounds_as_durak = f.integer("In a game of teams, the durak's partners count too.")


class PlayerStats(_Counts):
    """What the seats with one reference add up to."""

    reference = f.string()


class KeyringStats(_Counts):
    """What a keyring's seats add up to. Two seats at one table count twice."""

    players = f.many(PlayerStats, "For each person's reference, most often the durak first.")
    next_cursor = f.string("For more `players`. Null on the last page.", allow_none=True)

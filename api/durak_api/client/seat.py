"""One seat in one game."""

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from durak.bots import Bot
from durak.engine.views import View
from durak.errors import DurakError
from durak.model.actions import Action, parse_actions
from durak.model.wire import EventJson
from durak_api.client.autoplay import play_out
from durak_api.client.connection import Connection
from durak_api.client.cursor import Cursor
from durak_api.client.line import Line
from durak_api.client.player_key import PlayerKey


class Seat:
    """Get one from `Client.join`. Keep `game_id` and `token` to come back with `Client.seat`."""

    def __init__(
        self,
        connection: Connection,
        game_id: str,
        number: int,
        token: str,
        key: PlayerKey | None = None,
        view: View | None = None,
    ) -> None:
        self.game_id, self.number = game_id, number
        self._line = Line(connection, game_id, number, token, key)
        if view is not None:
            self._line.learn(view)

    @property
    def token(self) -> str:
        return self._line.token

    @token.setter
    def token(self, token: str) -> None:
        self._line.token = token

    @property
    def public_key(self) -> str | None:
        """For `durak verify --player-key`, if this seat signs its actions."""
        return self._line.key.public_key if self._line.key else None

    def view(self, version: int | None = None) -> View:
        return self._line.view(version)

    def events(self, after: int = 0, wait: float = 0) -> list[EventJson]:
        """The events after a version, waiting up to `wait` seconds if there is none yet."""
        return self._line.events(after, wait)[0]

    def follow(self, after: int = 0) -> Iterator[EventJson]:
        """Each event after a version, once and in order, until the game ends."""
        return self._line.connection.follow(self.game_id, self._line.events, after)

    def cursor(self) -> Cursor:
        """A place at the start of this seat's events, for a loop of your own."""
        return self._line.cursor()

    def seconds_to_wait(self) -> float:
        """How long such a loop may wait for events, given the clock in the last view."""
        return self._line.connection.pace.seconds_to_wait()

    def act(
        self,
        action: Action | str | Mapping[str, Any],
        *,
        expected_version: int | None = None,
        expected_bout: int | None = None,
    ) -> View:
        """Make one move, or several attacks, exactly once, and return the view after it.

        A seat with a key checks the position and signs once. If that is refused, look again.
        """
        view: View = self._line.act(parse_actions(action), expected_version, expected_bout)["game"]
        return view

    def play(self, bot: Bot, *, claim_timeouts: bool = True, auto_pass: bool = False) -> View:
        """Let `bot(view, events)` choose every move of this seat, and return the final view.

        The bot is asked only on the seat's turn, in open play too. With `auto_pass` it is not asked
        when it can only pass.
        """
        return play_out(self._line, bot, claim_timeouts, auto_pass)

    def leave(self) -> None:
        """Free this seat at a hosted table, before the deal."""
        self._line.connection.delete(f"{self._line.path}/players/{self.number}", self.token)

    def replace_token(self, *, key: str | None = None) -> str:
        """Get a new token, which this object then uses. The seat's old one stops working."""
        line = self._line
        line.token = line.connection.post(f"{line.path}/token", None, line.token, key)["token"]
        return self.token

    def rematch(self, *, entropy: str | None = None, key: str | None = None) -> "Seat":
        """Take this seat in the finished game's rematch, with the same signing key."""
        line, path = self._line, f"{self._line.path}/rematch"
        commitment = line.connection.get(path, self.token)["commitment"]
        body = sitter(commitment, entropy, line.key)
        joined = line.connection.post(path, body, self.token, key)
        return seat_in(line.connection, joined["game"], joined["token"], line.key)


def sitter(commitment: str, entropy: str | None, key: PlayerKey | None) -> dict[str, str]:
    """What a player brings to a seat. Fresh entropy is drawn only once the commitment is known."""
    entropy = secrets.token_hex(16) if entropy is None else entropy
    signing = {} if key is None else {"public_key": key.public_key}
    return {"commitment": commitment, "entropy": entropy, **signing}


def take_seat(
    connection: Connection,
    game_id: str,
    given: Mapping[str, str | None],
    bearer: str | None,
    entropy: str | None,
    idempotency_key: str | None,
    key: PlayerKey | None,
) -> Seat:
    """`given` is the name and any invitation."""
    path = f"/v1/games/{game_id}"
    view, joining = connection.get(path), connection.for_seat(None)
    joining.pace.learn(view)  # the last join may start this seat's clock
    body = {k: v for k, v in given.items() if v is not None}
    body |= sitter(view["commitment"], entropy, key)
    joined = joining.post(f"{path}/players", body, bearer, idempotency_key)
    return seat_in(connection, joined["game"], joined["token"], key)


def seat_in(connection: Connection, view: View, token: str, key: PlayerKey | None) -> Seat:
    """The seat that a token has just been shown this view for."""
    you = view["you"]
    if you is None:
        raise DurakError("That token holds no seat in this game.")
    listed = next(each for each in view["players"] if each["seat"] == you["seat"])
    if key is not None and listed.get("public_key") != key.public_key:
        raise DurakError(f"The server does not list this signing key for seat {listed['seat']}.")
    return Seat(connection, view["id"], listed["seat"], token, key, view)

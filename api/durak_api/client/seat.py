"""One seat in one game."""

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from durak.bots import Bot
from durak.engine.views import View
from durak.errors import DurakError
from durak.model.actions import Action, parse_actions
from durak.model.wire import EventJson
from durak_api.client.autoplay import play_to_the_end
from durak_api.client.connection import Connection, follow
from durak_api.client.cursor import Cursor
from durak_api.client.move_signer import PlayerKey
from durak_api.client.seat_connection import SeatConnection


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
        since: int | None = None,
    ) -> None:
        self.game_id = game_id
        self._seat = SeatConnection(connection, game_id, number, since, token, key)
        if view is not None:
            self._seat.note_view(view)

    @property
    def number(self) -> int:
        """As of this object's last request. It may change when the host starts early."""
        return self._seat.number

    @property
    def token(self) -> str:
        return self._seat.token

    @token.setter
    def token(self, token: str) -> None:
        self._seat.token = token

    @property
    def public_key(self) -> str | None:
        """For `durak verify --player-key`, if this seat signs its actions."""
        return self._seat.player_key.public_key if self._seat.player_key else None

    def view(self, version: int | None = None) -> View:
        return self._seat.view(version)

    def events(self, after: int = 0, wait: float = 0) -> list[EventJson]:
        """The events after a version, waiting up to `wait` seconds if there is none yet."""
        return self._seat.events(after, wait)[0]

    def follow(self, after: int = 0) -> Iterator[EventJson]:
        """Each event after a version, once and in order, until the game ends."""
        return follow(self._seat.events, self._seat.public_view, after)

    def cursor(self) -> Cursor:
        """A place at the start of this seat's events, for a loop of your own."""
        return self._seat.cursor()

    def seconds_to_wait(self) -> float:
        """How long such a loop may wait for events, given the clock in the last view."""
        return self._seat.connection.timeouts.seconds_to_wait()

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
        view: View = self._seat.act(parse_actions(action), expected_version, expected_bout)["game"]
        return view

    def play(self, bot: Bot, *, claim_timeouts: bool = True, auto_pass: bool = False) -> View:
        """Let `bot(view, events)` choose every move of this seat, and return the final view.

        The bot is asked only on the seat's turn, in open play too. With `auto_pass` it is not asked
        when it can only pass. A seat that is away comes back by itself.
        """
        return play_to_the_end(self._seat, bot, claim_timeouts, auto_pass)

    def leave(self) -> None:
        """Free this seat at a hosted table, before the deal."""
        self._seat.leave()

    def erase_name(self) -> View:
        """Erase this seat's name and reference for good, and return the view without them."""
        return self._seat.erase_name()

    def replace_token(self, *, key: str | None = None) -> str:
        """Get a new token, which this object then uses. The seat's old one stops working."""
        self.token = str(self._seat.post("/token", None, key)["token"])
        return self.token

    def rematch(
        self, *, entropy: str | None = None, key: str | None = None, reference: str | None = None
    ) -> "Seat":
        """Take this seat in the finished game's rematch, with the same signing key.

        A keyring's seat keeps its `reference`, unless another is given.
        """
        connection, player_key = self._seat.connection, self._seat.player_key
        body = _join_fields(self._seat.get("/rematch")["commitment"], entropy, player_key)
        if reference is not None:
            body["reference"] = reference
        joined = self._seat.post("/rematch", body, key)
        return seat_from_view(connection, joined["game"], joined["token"], player_key)


def _join_fields(
    commitment: str, entropy: str | None, player_key: PlayerKey | None
) -> dict[str, str]:
    """What a player brings to a seat. Fresh entropy is drawn only once the commitment is known."""
    entropy = secrets.token_hex(16) if entropy is None else entropy
    signing = {} if player_key is None else {"public_key": player_key.public_key}
    return {"commitment": commitment, "entropy": entropy, **signing}


def take_seat(
    connection: Connection,
    game_id: str,
    given: Mapping[str, str | None],
    keyring_token: str | None,
    entropy: str | None,
    idempotency_key: str | None,
    player_key: PlayerKey | None,
) -> Seat:
    """`given` is the name, and any invitation and reference."""
    path = f"/v1/games/{game_id}"
    view, joining = connection.get(path), connection.with_own_timeouts()
    joining.timeouts.note_view(view)  # the last join may start this seat's clock
    body = {k: v for k, v in given.items() if v is not None}
    body |= _join_fields(view["commitment"], entropy, player_key)
    joined = joining.post(f"{path}/players", body, keyring_token, idempotency_key)
    seat = seat_from_view(connection, joined["game"], joined["token"], player_key)
    if keyring_token is None:
        return seat
    since = joined["game"]["version"]
    return Seat(connection, game_id, seat.number, keyring_token, player_key, since=since)


def seat_from_view(
    connection: Connection, view: View, token: str, player_key: PlayerKey | None
) -> Seat:
    """The seat that a token has just been shown this view for."""
    you = view["you"]
    if you is None:
        raise DurakError("That token holds no seat in this game.")
    listed = next(each for each in view["players"] if each["seat"] == you["seat"])
    if player_key is not None and listed.get("public_key") != player_key.public_key:
        raise DurakError(f"The server does not list this signing key for seat {listed['seat']}.")
    return Seat(connection, view["id"], listed["seat"], token, player_key, view)

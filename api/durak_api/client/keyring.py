"""One secret for many seats."""

from collections.abc import Iterator
from typing import Any

from durak_api.client.connection import ApiError, Connection
from durak_api.client.move_signer import parse_player_key
from durak_api.client.seat import Seat, take_seat

_FEED = "/v1/keyring/events"


class Keyring:
    """Get one from `Client.keyring`, and keep its `token` to come back with."""

    def __init__(self, connection: Connection, token: str) -> None:
        self._connection = connection
        self.token: str = token.strip()

    def join(
        self,
        game_id: str,
        name: str,
        *,
        invitation: str | None = None,
        entropy: str | None = None,
        key: str | None = None,
        signing_key: str | None = None,
    ) -> Seat:
        """As `Client.join`, and the seat is added to this keyring."""
        given, player_key = {"name": name, "invitation": invitation}, parse_player_key(signing_key)
        seat = take_seat(self._connection, game_id, given, self.token, entropy, key, player_key)
        return Seat(self._connection, game_id, seat.number, self.token, player_key)

    def seat(self, game_id: str, number: int, *, signing_key: str | None = None) -> Seat:
        """One of this keyring's seats. The server is not asked."""
        return Seat(self._connection, game_id, number, self.token, parse_player_key(signing_key))

    def games(
        self, *, status: str | None = None, your_turn: bool | None = None
    ) -> Iterator[dict[str, Any]]:
        """An entry for each seat, newest game first, through every page."""
        return self._connection.pages(
            "/v1/keyring/games", self.token, status=status, your_turn=your_turn
        )

    def events(
        self, cursor: str | None = None, wait: float = 0
    ) -> tuple[list[dict[str, Any]], str]:
        """The next page of all its seats' events, and the cursor for the page after."""
        return self._connection.read_feed(_FEED, self.token, cursor, wait)

    def follow(self, cursor: str | None = None) -> Iterator[dict[str, Any]]:
        """Each of those events, once and in order, without end. Each has its own `cursor`."""
        return self._connection.follow_feed(_FEED, self.token, cursor)

    def replace_token(self, *, key: str | None = None) -> str:
        """Get a new token. The old one stops working, in `Seat` objects that hold it too."""
        self.token = str(self._connection.post("/v1/keyring/token", None, self.token, key)["token"])
        return self.token

    def revoke_seat_tokens(self) -> None:
        """Replace each seat's own token with one that nobody keeps. The keyring acts as before.

        After a leak, call `replace_token` and then this: the old token may have got seats' tokens.
        """
        seats = sorted(self.games(), key=lambda entry: entry["status"] == "finished")
        for entry in seats:
            try:
                self.seat(entry["id"], entry["seat"]).replace_token()
            except ApiError:
                now = self._connection.get("/v1/keyring/games", self.token, game=entry["id"])
                if any(each["seat"] == entry["seat"] for each in now["games"]):
                    raise  # otherwise the seat has just been freed, and its token with it

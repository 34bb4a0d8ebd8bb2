"""A Durak server, as a Python object."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Self

import httpx

from durak.engine.views import View
from durak.model.wire import EventJson
from durak_api.client.connection import Connection, follow
from durak_api.client.keyring import Keyring
from durak_api.client.move_signer import parse_player_key
from durak_api.client.new_game import new_game_body
from durak_api.client.seat import Seat, seat_from_view, take_seat


class Client:
    """Every call retries by itself, and takes effect once.

    `timeout` is for one try. After `patience` seconds of failures a call raises `Unreachable`,
    or the server's last `ApiError`. With `revision`, listings show the games and rules of up to
    that revision of the rules, and not just the first, and new games get its corrections.
    `language` is for the rules' sentences. `client_key` is a trusted backend's secret, from the
    server's operator.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        timeout: float = 10.0,
        patience: float = 120.0,
        transport: httpx.BaseTransport | None = None,
        revision: int | None = None,
        language: str | None = None,
        client_key: str | None = None,
    ) -> None:
        self._connection = Connection(url, timeout, patience, transport)
        self._revision = revision
        if language is not None:
            self._connection.prefer_language(language)
        if client_key is not None:
            self._connection.use_client_key(client_key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def create_game(
        self,
        rules: str | Mapping[str, Any] = "basic",
        *,
        visibility: str = "unlisted",
        seconds_per_move: int | None = None,
        deals: Iterable[Mapping[str, Any]] = (),
        position: Mapping[str, Any] | None = None,
        hosted: bool = False,
        signatures: bool = False,
        on_timeout: str | None = None,
        min_players: int | None = None,
    ) -> View:
        """`position` has the parts that `durak.Game.from_position` takes, in any of their forms.

        The view of a `hosted` table has `host_token` and, if it is unlisted, `invitations`. With
        `min_players` its host may `start` early. `on_timeout` is `claim`, `lose` or `autoplay`.
        """
        body = new_game_body(
            rules,
            visibility=visibility,
            seconds_per_move=seconds_per_move,
            deals=deals,
            position=position,
            hosted=hosted,
            signatures=signatures,
            on_timeout=on_timeout,
            min_players=min_players,
        )
        view: View = self._connection.post("/v1/games", body, revision=self._revision)
        return view

    def join(
        self,
        game_id: str,
        name: str,
        *,
        entropy: str | None = None,
        key: str | None = None,
        invitation: str | None = None,
        signing_key: str | None = None,
    ) -> Seat:
        """Take the next seat, or an invitation's, adding fresh entropy to the shuffle.

        Joining again with the same `name`, `entropy` and secret `key` gives the same seat. With
        `signing_key`, 32 secret bytes in hexadecimal, the seat signs each of its actions.
        """
        given, player_key = {"name": name, "invitation": invitation}, parse_player_key(signing_key)
        return take_seat(self._connection, game_id, given, None, entropy, key, player_key)

    def add_bot(
        self,
        game_id: str,
        bot: str = "steady",
        *,
        host_token: str | None = None,
        seat: int | None = None,
    ) -> int:
        """Give the next seat, or any at a hosted table, to a server's bot. Returns that seat."""
        body = {"bot": bot} if seat is None else {"bot": bot, "seat": seat}
        return int(self._connection.post(f"/v1/games/{game_id}/players", body, host_token)["seat"])

    def free_seat(
        self, game_id: str, seat: int, host_token: str, *, seen_version: int | None = None
    ) -> str | None:
        """As the host, remove a player before the deal. Returns any new invitation for the seat.

        With `seen_version`, someone who took the seat after that version is not removed.
        """
        path = f"/v1/games/{game_id}/players/{seat:d}"
        freed = self._connection.delete(path, host_token, seen_version=seen_version)
        return str(freed["invitation"]) if "invitation" in freed else None

    def start(self, game_id: str, host_token: str) -> View:
        """As the host, deal to those who are seated. Returns a spectator's view.

        The table must have `min_players`. Its seats are numbered from 0 again.
        """
        view: View = self._connection.post(f"/v1/games/{game_id}/start", None, host_token)
        return view

    def cancel(self, game_id: str, host_token: str) -> None:
        """As the host, cancel a table before the deal."""
        self._connection.delete(f"/v1/games/{game_id}", host_token)

    def seat(self, game_id: str, token: str, *, signing_key: str | None = None) -> Seat:
        """Come back to a seat."""
        view = self._connection.get(f"/v1/games/{game_id}", token)
        return seat_from_view(self._connection, view, token, parse_player_key(signing_key))

    def keyring(self, token: str | None = None) -> Keyring:
        """A new keyring, or the one that has this token."""
        if token is None:
            token = self._connection.post("/v1/keyrings", None)["token"]
        return Keyring(self._connection, token, self._revision)

    def follow_all(self, cursor: str | None = None) -> Iterator[dict[str, Any]]:
        """Each event of every public game, once and in order, without end. Each has a `cursor`."""
        return self._connection.follow_feed("/v1/events", None, cursor)

    def view(self, game_id: str, version: int | None = None, *, reveal: bool = False) -> View:
        """What a spectator sees."""
        path = f"/v1/games/{game_id}"
        view: View = self._connection.get(path, version=version, reveal=reveal or None)
        return view

    def follow(self, game_id: str, after: int = 0) -> Iterator[EventJson]:
        """Watch: each event after a version, once and in order, until the game ends."""
        fetch = partial(self._connection.events, game_id, None)
        return follow(fetch, lambda: self.view(game_id), after)

    def games(
        self,
        *,
        status: str | None = None,
        preset: str | None = None,
        player: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> Iterator[dict[str, Any]]:
        """Public games, newest first, through every page."""
        query: dict[str, object] = {
            "status": status,
            "preset": preset,
            "player": player,
            "since": since,
            "until": until,
            "revision": self._revision,
        }
        return self._connection.pages("/v1/games", None, **query)

    def rules(
        self, game_id: str | None = None, *, token: str | None = None
    ) -> list[dict[str, Any]]:
        """The rules in force in a game, or the whole catalogue. A hidden game needs a `token`."""
        found = self._connection.get("/v1/rules", token, game=game_id, revision=self._revision)
        return list(found["rules"])

    def receipt(
        self, game_id: str, version: int | None = None, *, token: str | None = None
    ) -> dict[str, Any]:
        """A hidden game needs a player's `token`."""
        return dict(self._connection.get(f"/v1/games/{game_id}/receipt", token, version=version))

    def record(self, game_id: str, *, token: str | None = None) -> dict[str, Any]:
        """A hidden game needs a player's `token`."""
        return dict(self._connection.get(f"/v1/games/{game_id}/record", token))

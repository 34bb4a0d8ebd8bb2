"""One secret for many seats."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from durak.engine.views import View
from durak_api.client.connection import ApiError, Connection
from durak_api.client.move_signer import parse_player_key
from durak_api.client.new_game import new_game_body
from durak_api.client.seat import Seat, take_seat

_FEED, _GAMES, _STATS = "/v1/keyring/events", "/v1/keyring/games", "/v1/keyring/stats"


class Keyring:
    """Get one from `Client.keyring`, and keep its `token` to come back with."""

    def __init__(self, connection: Connection, token: str, revision: int | None = None) -> None:
        self._connection, self._revision = connection, revision
        self.token: str = token.strip()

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
        reference: str | None = None,
    ) -> View:
        """As `Client.create_game`. `reference` is your own id for the table.

        At a `hosted` table this keyring needs no invitation, and its `token` serves as the host's.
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
            reference=reference,
        )
        view: View = self._connection.post("/v1/games", body, self.token, revision=self._revision)
        return view

    def start(self, game_id: str) -> View:
        """As `Client.start`, at a table that this keyring hosts."""
        view: View = self._connection.post(f"/v1/games/{game_id}/start", None, self.token)
        return view

    def join(
        self,
        game_id: str,
        name: str,
        *,
        invitation: str | None = None,
        entropy: str | None = None,
        key: str | None = None,
        signing_key: str | None = None,
        reference: str | None = None,
    ) -> Seat:
        """As `Client.join`, with the seat on this keyring. `reference` is your id for a person."""
        given = {"name": name, "invitation": invitation, "reference": reference}
        player_key = parse_player_key(signing_key)
        return take_seat(self._connection, game_id, given, self.token, entropy, key, player_key)

    def seat(
        self,
        game_id: str,
        number: int,
        *,
        signing_key: str | None = None,
        seen_version: int | None = None,
    ) -> Seat:
        """One of this keyring's seats. The server is not asked.

        An early start renumbers the seats, so give the `seen_version` at which you read `number`
        if the table was waiting. Otherwise it means whoever has it when the `Seat` is first used.
        """
        player_key = parse_player_key(signing_key)
        return Seat(self._connection, game_id, number, self.token, player_key, since=seen_version)

    def games(
        self,
        *,
        status: str | None = None,
        your_turn: bool | None = None,
        reference: str | None = None,
    ) -> Iterator[dict[str, Any]]:
        """An entry for each seat, newest game first, through every page.

        A table that this keyring created and has no seat at is one entry, whose `seat` is `None`.
        `reference` is a person's or a table's.
        """
        return self._connection.pages(
            _GAMES, self.token, status=status, your_turn=your_turn, reference=reference
        )

    def stats(
        self, *, reference: str | None = None, table_reference: str | None = None
    ) -> dict[str, Any]:
        """`games`, `wins`, `rounds` and `rounds_as_durak`: in all, and for each of `players`."""
        query = {"reference": reference, "table_reference": table_reference, "limit": 100}
        stats: dict[str, Any] = self._connection.get(_STATS, self.token, **query)
        cursor = stats.pop("next_cursor")
        while cursor is not None:
            page = self._connection.get(_STATS, self.token, cursor=cursor, **query)
            stats["players"] += page["players"]
            cursor = page["next_cursor"]
        return stats

    def events(
        self, cursor: str | None = None, wait: float = 0
    ) -> tuple[list[dict[str, Any]], str]:
        """The next page of all its seats' events, and the cursor for the page after."""
        return self._connection.read_feed(_FEED, self.token, cursor, wait)

    def feed_page(
        self, cursor: str | None = None, wait: float = 0, *, views: bool = True
    ) -> dict[str, Any]:
        """The whole next page of the feed: `events`, `views`, `rematches` and the next `cursor`.

        `views` has the current view of each of this keyring's seats in the games of `events`.
        """
        if cursor == "now":  # a long poll that had to be repeated would otherwise start later
            _, cursor = self.events(cursor)
        page = self._connection.get(_FEED, self.token, cursor=cursor, wait=wait, views=views)
        return {"views": [], "rematches": [], **page}

    def follow(self, cursor: str | None = None) -> Iterator[dict[str, Any]]:
        """Each event of the feed, once and in order, without end. Each has its own `cursor`."""
        return self._connection.follow_feed(_FEED, self.token, cursor)

    def replace_token(self, *, key: str | None = None) -> str:
        """Get a new token. The old one stops working, in `Seat` objects that hold it too."""
        self.token = str(self._connection.post("/v1/keyring/token", None, self.token, key)["token"])
        return self.token

    def revoke_seat_tokens(self) -> None:
        """Replace each seat's own token with one that nobody keeps. The keyring acts as before.

        After a leak, call `replace_token` and then this: the old token may have got seats' tokens.
        """
        entries = sorted(self.games(), key=lambda entry: entry["status"] == "finished")
        for entry in entries:
            self._revoke_token(entry["id"], entry["seat"])
        # An early start since the list was read has changed the numbers, so a seat may be missed.
        waiting = {e["id"] for e in entries if e["status"] == "waiting" and e.get("min_players")}
        for game_id in waiting:
            for entry in self._entries_of(game_id):
                if entry["status"] != "waiting":
                    self._revoke_token(game_id, entry["seat"])

    def _revoke_token(self, game_id: str, seat: int | None) -> None:
        if seat is None:
            return
        try:
            self._connection.post(f"/v1/games/{game_id}/token", None, self.token, seat=seat)
        except ApiError:
            if any(each["seat"] == seat for each in self._entries_of(game_id)):
                raise  # otherwise the seat has just been freed, and its token with it

    def _entries_of(self, game_id: str) -> list[dict[str, Any]]:
        return list(self._connection.get(_GAMES, self.token, game=game_id)["games"])

"""One seat's requests: timed by its clock, with its token and, if it has one, its signature."""

from collections.abc import Sequence
from typing import Any

from durak.engine.views import View
from durak.model.actions import Action, actions_json
from durak.model.wire import EventJson
from durak_api.client.connection import Connection
from durak_api.client.cursor import Cursor
from durak_api.client.move_signer import MoveSigner, PlayerKey


class SeatConnection:
    def __init__(
        self,
        connection: Connection,
        game_id: str,
        number: int,
        token: str,
        player_key: PlayerKey | None,
    ) -> None:
        self.game_id, self.number, self.token = game_id, number, token
        self.player_key = player_key
        self.connection = connection.for_seat(number, say_which=token.startswith("keyring-"))
        self.path = f"/v1/games/{game_id}"
        self._signer = None
        if player_key is not None:
            self._signer = MoveSigner(
                player_key, game_id, number, self._fetch_events, self._fetch_view
            )

    def note_view(self, view: View) -> View:
        """For a view that the caller is about to be given."""
        self.connection.timeouts.note_view(view)
        if self._signer is not None:
            self._signer.note_view(view)
        return view

    def view(self, version: int | None = None) -> View:
        view = self._fetch_view(version)
        return self.note_view(view) if version is None else view

    def events(self, after: int, wait: float) -> tuple[list[EventJson], int]:
        events, newest = self._fetch_events(after, wait)
        if self._signer is not None:
            self._signer.note_events(events)
        return events, newest

    def cursor(self) -> Cursor:
        return Cursor(self.events)

    def act(
        self, actions: Sequence[Action], version: int | None = None, bout: int | None = None
    ) -> Any:
        expected = {"expected_version": version, "expected_bout": bout}
        body = actions_json(actions) | {k: v for k, v in expected.items() if v is not None}
        if self._signer is not None:
            body |= self._signer.proof(actions, version, bout)
        reply = self.connection.post(f"{self.path}/actions", body, self.token)
        if self._signer is not None:
            self._signer.note_events(reply["events"])
        self.note_view(reply["game"])
        return reply

    def _fetch_view(self, version: int | None = None) -> View:
        view: View = self.connection.get(self.path, self.token, version=version)
        if version is None:
            self.connection.timeouts.note_view(view)
        return view

    def _fetch_events(self, after: int, wait: float) -> tuple[list[EventJson], int]:
        return self.connection.events(self.game_id, self.token, after, wait)

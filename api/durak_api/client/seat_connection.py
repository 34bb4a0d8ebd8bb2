"""One seat's requests: timed by its clock, with its token and, if it has one, its signature."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from durak.engine.views import View
from durak.model.actions import Action, actions_json
from durak.model.wire import EventJson
from durak_api.client.connection import ApiError, Connection
from durak_api.client.cursor import Cursor
from durak_api.client.move_signer import MoveSigner, PlayerKey
from durak_api.client.seat_number import SeatNumber

_Reply = TypeVar("_Reply")
_ANY_SEAT = (None, *range(6))


class SeatConnection:
    def __init__(
        self,
        connection: Connection,
        game_id: str,
        number: int,
        since: int | None,
        token: str,
        player_key: PlayerKey | None,
    ) -> None:
        self.game_id, self.token, self.player_key = game_id, token, player_key
        self.connection = connection.with_own_timeouts()
        self.path = f"/v1/games/{game_id}"
        self._number = SeatNumber(self.public_view, self._public_events, number, since)
        self._signer = None
        if player_key is not None:
            self._signer = MoveSigner(
                player_key, game_id, self._number.after, self._fetch_events, self._fetch_view
            )

    @property
    def number(self) -> int:
        return self._number.current

    def note_view(self, view: View) -> View:
        """For a view that the caller is about to be given."""
        self._number.note_view(view)
        self.connection.timeouts.note_view(view)
        if self._signer is not None:
            self._signer.note_view(view)
        return view

    def view(self, version: int | None = None) -> View:
        if version is None:
            return self.note_view(self._fetch_view())
        view: View = self.get("", version=version)
        return view

    def public_view(self) -> View:
        view: View = self._as_anyone(
            lambda token, seat: self.connection.get(self.path, token, seat=seat)
        )
        return view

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
        if self._number.since is not None:
            self._number.catch_up()
        if (waiting_at := self._number.waiting_at) is not None:
            # If the host starts meanwhile, the action must not land on whoever gets this number.
            version = waiting_at if version is None else min(version, waiting_at)
        expected = {"expected_version": version, "expected_bout": bout}
        body = {**actions_json(actions), **{k: v for k, v in expected.items() if v is not None}}
        if self._signer is not None:
            body |= self._signer.proof(actions, version, bout)
        path = f"{self.path}/actions"
        reply = self.connection.post(path, body, self.token, seat=self._stated_seat())
        if self._signer is not None:
            self._signer.note_events(reply["events"])
        self.note_view(reply["game"])
        return reply

    def leave(self) -> None:
        since = self._number.since
        if since is not None:
            self._number.catch_up()
        # A keyring could free the seat of whoever has taken it since. A seat's token cannot.
        seen_version = None if self._stated_seat() is None else since
        path = f"{self.path}/players/{self.number}"
        try:
            self.connection.delete(path, self.token, seen_version=seen_version)
        except ApiError as error:
            if [each["field"] for each in error.problem.get("errors", ())] != ["seen_version"]:
                raise
            self.connection.delete(path, self.token)  # an older server does not know the field

    def erase_name(self) -> View:
        seen_version = self._fetch_view()["version"]  # at which `number` is this seat's
        path = f"{self.path}/players/{self.number}/name"
        return self.note_view(self.connection.delete(path, self.token, seen_version=seen_version))

    def get(self, route: str, **query: Any) -> Any:
        path = self.path + route
        self._number.catch_up()
        return self._for_this_seat(
            lambda seat: self.connection.get(path, self.token, seat=seat, **query)
        )

    def post(self, route: str, body: object, idempotency_key: str | None) -> Any:
        path = self.path + route
        self._number.catch_up()
        return self._for_this_seat(
            lambda seat: self.connection.post(path, body, self.token, idempotency_key, seat=seat)
        )

    def _fetch_view(self) -> View:
        view: View = self._for_this_seat(
            lambda seat: self.connection.get(self.path, self.token, seat=seat),
            self._number.note_view,
        )
        self.connection.timeouts.note_view(view)
        return view

    def _fetch_events(self, after: int, wait: float) -> tuple[list[EventJson], int]:
        if self._number.since is None:
            self._number.catch_up()  # the number must be tied to a version before the wait
        waits = iter([wait])  # a repeat has waited already
        return self._for_this_seat(
            lambda seat: self.connection.events(
                self.game_id, self.token, after, next(waits, 0), seat
            ),
            lambda reply: self._number.catch_up(reply[1]),
        )

    def _public_events(self, after: int, wait: float) -> tuple[list[EventJson], int]:
        return self._as_anyone(
            lambda token, seat: self.connection.events(self.game_id, token, after, wait, seat)
        )

    def _as_anyone(self, send: Callable[[str | None, int | None], _Reply]) -> _Reply:
        """For what any reader is shown, so it must not depend on this seat's number.

        A hidden game needs the token, and a keyring with several seats must then name any of them.
        """
        for token, seat in ((None, None), *((self.token, seat) for seat in _ANY_SEAT)):
            try:
                return send(token, seat)
            except ApiError as error:
                if error.code not in ("game_hidden", "ambiguous_seat", "forbidden"):
                    raise
                refusal = error
        raise refusal

    def _for_this_seat(
        self,
        send: Callable[[int | None], _Reply],
        check_number: Callable[[_Reply], None] | None = None,
    ) -> _Reply:
        """Send again if the number that was stated has changed: the reply may be for another."""
        while True:
            stated = self._stated_seat()
            try:
                reply = send(stated)
            except ApiError as error:
                if error.code != "forbidden":
                    raise
                self._number.catch_up()
                if stated == self._stated_seat():
                    raise
            else:
                if check_number is None:
                    self._number.catch_up()
                else:
                    check_number(reply)
                if stated == self._stated_seat():
                    return reply

    def _stated_seat(self) -> int | None:
        """A keyring must say which of its seats it acts for."""
        return self.number if self.token.strip().startswith("keyring-") else None

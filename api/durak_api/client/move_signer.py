"""Signing a seat's decision: for one position, which is the one that its caller decided on."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from durak.engine.views import View
from durak.errors import InvalidInput
from durak.model.actions import Action, actions_text
from durak.model.wire import EventJson
from durak_api.audit.format.signed_moves import Seen, move_message
from durak_api.client.checked_log import CheckedLog, SeatAfter, stale_version_error
from durak_api.client.cursor import Fetch


class PlayerKey:
    """The private key with which a seat signs its actions."""

    def __init__(self, secret: str) -> None:
        if not isinstance(secret, str) or not re.fullmatch("[0-9a-fA-F]{64}", secret.strip()):
            raise InvalidInput("A signing key is 64 hexadecimal digits: secrets.token_hex(32).")
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(secret))
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def sign(self, game: str, seat: int, seen: Seen, action: str) -> str:
        return self._key.sign(move_message(game, seat, seen, action)).hex()


def parse_player_key(secret: str | None) -> PlayerKey | None:
    return None if secret is None else PlayerKey(secret)


class MoveSigner:
    """It is told of every view and event that the seat's caller is given."""

    def __init__(
        self,
        player_key: PlayerKey,
        game_id: str,
        seat_after: SeatAfter,
        fetch: Fetch,
        fetch_view: Callable[[], View],
    ) -> None:
        self._player_key, self._game_id = player_key, game_id
        self._fetch_view = fetch_view
        self._log = CheckedLog(fetch, seat_after)
        self._last_seen: View | Seen | None = None  # a view, or an event that came after it

    def note_view(self, view: View) -> None:
        self._last_seen = deepcopy(view)  # the caller may change its own

    def note_events(self, events: list[EventJson]) -> None:
        self._log.take_in(events)
        seen = self._last_seen
        if events and not (isinstance(seen, dict) and events[-1]["version"] <= seen["version"]):
            self._last_seen = Seen(events[-1]["version"], events[-1]["hash"])

    def proof(
        self, actions: Sequence[Action], version: int | None, bout: int | None
    ) -> dict[str, object]:
        """The fields that sign a request, which expects this version or bout if it names one."""
        view, seat = self._view_decided_on(actions[0], version, bout)
        seen = Seen(view["version"], view["hash"])
        signature = self._player_key.sign(self._game_id, seat, seen, actions_text(actions))
        return {"signature": signature, "seen_version": seen.version}

    def _view_decided_on(
        self, action: Action, version: int | None, bout: int | None
    ) -> tuple[View, int]:
        """The view, and the number that the checked events give this seat in it."""
        seen = self._last_seen
        if isinstance(seen, dict):
            seat = self._log.require_true(seen)
            names_a_position = version is not None or bout is not None
            if _is_at(seen, version, bout) if names_a_position else _offers(seen, action):
                return seen, seat
        # The caller has decided without this view, so it is the newest position that is meant.
        view = self._fetch_view()
        if not _is_at(view, version, bout):  # a signature would hold where it is not meant
            detail = f"The game has moved on to version {view['version']}."
            raise stale_version_error(detail, view["version"])
        follows = Seen(seen["version"], seen["hash"]) if isinstance(seen, dict) else seen
        seat = self._log.require_true(view, follows)
        self._last_seen = view  # so a repeat of the call signs nothing new
        return view, seat


def _is_at(view: View, version: int | None, bout: int | None) -> bool:
    its_bout = view["round"].get("bout") if view["round"] else None
    return version in (None, view["version"]) and bout in (None, its_bout)


def _offers(view: View, action: Action) -> bool:
    legal = view["you"]["legal_actions"] if view["you"] else []
    wanted = action.type, action.card, action.move
    return any((each["type"], each.get("card"), each.get("move")) == wanted for each in legal)

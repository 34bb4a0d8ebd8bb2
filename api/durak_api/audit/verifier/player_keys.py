"""Pinning a player's key. The operator writes the record, so only a pin says whose a key is."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from durak.model.events import PlayerJoined, Seats
from durak_api.audit.format.signed_moves import BadPlayerKey, checked_public_key
from durak_api.audit.report import CheckFailed, UnreadableRecord

PlayerKeys: TypeAlias = Mapping[int, str] | Iterable[str] | str


class PlayerKeyPin(NamedTuple):
    seat: int | None  # none if any seat will do
    key: str

    def fits(self, player: PlayerJoined) -> bool:
        return player.public_key == self.key and self.seat in (None, player.seat)


def read_pins(given: PlayerKeys) -> list[PlayerKeyPin]:
    """From a mapping of seats to keys, or from texts that are each `SEAT=KEY` or `KEY`."""
    if isinstance(given, Mapping):
        given = [f"{seat}={key}" for seat, key in given.items()]
    pins = [*dict.fromkeys(map(_pin, [given] if isinstance(given, str) else given))]
    seats = [pin.seat for pin in pins if pin.seat is not None]
    for seat in seats:
        if seats.count(seat) > 1:
            raise UnreadableRecord(f"Seat {seat} is pinned to two keys, and a seat has only one.")
    return pins


def check_pins(
    pins: Iterable[PlayerKeyPin], players: Sequence[PlayerJoined], former_seats: Seats
) -> None:
    """A record without the key fails, for that is just how one with a swapped key looks."""
    for pin in pins:
        if not any(map(pin.fits, players)):
            detail = _mismatch(pin, players)
            if pin.seat in former_seats and (now := former_seats.index(pin.seat)) != pin.seat:
                detail += f" The host started early, and seat {pin.seat} became seat {now}."
            raise CheckFailed(None, "player_key", detail)


def _pin(text: object) -> PlayerKeyPin:
    parts = re.fullmatch(r"\s*(?:([0-5])\s*=\s*)?([0-9a-f]{64})\s*", str(text).lower())
    if parts is None:
        raise UnreadableRecord(
            f"{text!a:.80} is not a player's key. Give KEY or SEAT=KEY, where KEY is 64 "
            "hexadecimal digits and SEAT is from 0 to 5."
        )
    try:
        return PlayerKeyPin(
            None if parts[1] is None else int(parts[1]), checked_public_key(parts[2])
        )
    except BadPlayerKey as error:
        raise UnreadableRecord(f"{parts[2]} cannot be pinned. {error}") from None


def _mismatch(pin: PlayerKeyPin, players: Sequence[PlayerJoined]) -> str:
    if pin.seat is None:
        return f"No seat has the pinned key {pin.key}."
    player = next((player for player in players if player.seat == pin.seat), None)
    if player is None:
        return f"Nobody sits in seat {pin.seat}, for which you pinned {pin.key}."
    held = f"key {player.public_key}" if player.public_key else "no key"
    return f"Seat {pin.seat} has {held}, and you pinned {pin.key}."

"""Who holds each seat and who may take one, from the secrets stored with a game's events."""

from collections.abc import Mapping
from typing import NamedTuple

from durak_api.application.events import DurakEvent, secrets_of

SEATING_EVENTS = frozenset(("game_created", "player_joined", "player_left"))


class SeatHolder(NamedTuple):
    since: int  # the version of the join
    token_hash: str
    keyring: str | None


class Seating(NamedTuple):
    holders: Mapping[int, SeatHolder] = {}  # by seat. A bot's seat has none
    host_hash: str | None = None
    invitation_hashes: tuple[str, ...] = ()  # by seat, where the table is by invitation
    is_rematch: bool = False
    keyrings: Mapping[int, str] = {}  # of those `holders` that have one

    def after(self, event: DurakEvent) -> "Seating":
        """`event` is one of `SEATING_EVENTS`."""
        data, secrets = event.body["data"], secrets_of(event)
        if event.type == "game_created":
            invitations = tuple(secrets.get("invitation_hashes", ()))
            return Seating({}, secrets.get("host_hash"), invitations, "rematch_of" in secrets)
        seat, holders = data["seat"], dict(self.holders)
        if event.type == "player_joined":
            if data["bot"] is None:
                since = event.originator_version
                holders[seat] = SeatHolder(since, secrets["token_hash"], secrets.get("keyring"))
            return self._held_by(holders)
        holders.pop(seat, None)
        hashes = list(self.invitation_hashes)
        if "invitation_hash" in secrets:
            hashes[seat] = secrets["invitation_hash"]
        return self._held_by(holders)._replace(invitation_hashes=tuple(hashes))

    def _held_by(self, holders: Mapping[int, SeatHolder]) -> "Seating":
        keyrings = {seat: each.keyring for seat, each in holders.items() if each.keyring}
        return self._replace(holders=holders, keyrings=keyrings)

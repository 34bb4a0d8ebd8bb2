"""Who holds each seat and who may take one, from what is sealed with a game's events."""

from collections.abc import Mapping
from typing import NamedTuple

from durak_api.store.rows import Row

SEATING_EVENTS = frozenset(("game_created", "player_joined", "player_left"))


class Holder(NamedTuple):
    since: int  # the version of the join
    token_hash: str
    keyring: str | None


class Seating(NamedTuple):
    holders: Mapping[int, Holder] = {}  # by seat. A bot's seat has none
    host_hash: str | None = None
    invitation_hashes: tuple[str, ...] = ()  # by seat, where the table is by invitation
    is_rematch: bool = False

    def after(self, row: Row) -> "Seating":
        """`row` is one of `SEATING_EVENTS`."""
        data, sealed = row.body["data"], row.body.get("sealed", {})
        if row.type == "game_created":
            invitations = tuple(sealed.get("invitation_hashes", ()))
            return Seating({}, sealed.get("host_hash"), invitations, "rematch_of" in sealed)
        seat, holders = data["seat"], dict(self.holders)
        if row.type == "player_joined":
            if data["bot"] is None:
                since = row.originator_version
                holders[seat] = Holder(since, sealed["token_hash"], sealed.get("keyring"))
            return self._replace(holders=holders)
        holders.pop(seat, None)
        hashes = list(self.invitation_hashes)
        if "invitation_hash" in sealed:
            hashes[seat] = sealed["invitation_hash"]
        return self._replace(holders=holders, invitation_hashes=tuple(hashes))

    @property
    def keyrings(self) -> dict[int, str]:
        return {seat: each.keyring for seat, each in self.holders.items() if each.keyring}

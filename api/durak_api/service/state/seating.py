"""Who holds each seat and who may take one, from the secrets stored with a game's events."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from durak.model.options import SELF_RUNNING_SINCE_REVISION
from durak_api.application.events import DurakEvent, Secrets, secrets_of
from durak_api.store.read_models.keyring_seats import NO_SEAT
from durak_api.store.references import OF_THE_TABLE

SEATING_EVENTS = frozenset(("game_created", "player_joined", "player_left", "game_started"))


class SeatHolder(NamedTuple):
    since: int  # the version of the join
    joined_as: int  # the seat's number then, which an early start may have changed
    token_hash: str
    keyring: str | None
    has_reference: bool


class Creator(NamedTuple):
    """The keyring that created a table, if it is the host or gave a reference."""

    keyring: str
    has_reference: bool
    # Older programs expect a `seat` on every event of a keyring's feed. They use neither
    # references nor revision 3, so only such tables are in the feed before a seat is taken.
    follows_without_a_seat: bool


class KeyringSeat(NamedTuple):
    keyring: str
    seat: int  # `NO_SEAT` for a creator that holds none
    since: int | None  # where to find its reference, if it or its table has one


class RematchNotice(NamedTuple):
    version: int = 0  # of the event that offered the rematch, or withdrew it
    keyrings: tuple[str, ...] = ()


class Seating(NamedTuple):
    holders: Mapping[int, SeatHolder] = {}  # by seat. A bot's seat has none
    taken_at: Mapping[int, int] = {}  # the version of each seat's latest join, until the deal
    host_hash: str | None = None
    invitation_hashes: tuple[str, ...] = ()  # by seat, where the table is by invitation
    reinvited_at: Mapping[int, int] = {}  # the version at which a seat's was last replaced
    rematch_of: str | None = None
    notice: RematchNotice = RematchNotice()
    creator: Creator | None = None
    on_keyrings: tuple[KeyringSeat, ...] = ()
    started_at: int = 0  # the version of an early start
    former_seats: tuple[int, ...] = ()  # each seat's number before it

    @property
    def host_keyring(self) -> str | None:
        return self.creator.keyring if self.creator and self.host_hash else None

    def seat_invited_by(self, invitation_hash: str) -> int | None:
        """`None` if that is no invitation to this table, or has been withdrawn."""
        hashes = self.invitation_hashes
        return hashes.index(invitation_hash) if invitation_hash in hashes else None

    def number_now(self, seat: int, version: int) -> int | None:
        """Of the seat that had this number at a version. `None` if an early start removed it."""
        if version >= self.started_at:
            return seat
        return self.former_seats.index(seat) if seat in self.former_seats else None

    def number_at(self, seat: int, version: int) -> int:
        """The number that a seat had at a version."""
        return seat if version >= self.started_at else self.former_seats[seat]

    def joined_at(self, seat: int) -> int:
        """The version of the join of whoever has a seat now, a bot included."""
        return self.taken_at[self.number_at(seat, 0)]

    def after(self, event: DurakEvent) -> "Seating":
        """`event` is one of `SEATING_EVENTS`."""
        version, data, secrets = event.originator_version, event.body["data"], secrets_of(event)
        match event.type:
            case "game_created":
                seating = _created(data, secrets)
            case "player_joined":
                seating = self._joined(version, data, secrets)
            case "player_left":
                seating = self._left(version, data["seat"], secrets)
            case _:
                seating = self._renumbered(version, tuple(data["former_seats"]))
        if "notify" in secrets:
            seating = seating._replace(notice=RematchNotice(version, tuple(secrets["notify"])))
        return seating._replace(on_keyrings=_on_keyrings(seating.holders, seating.creator))

    def _joined(self, version: int, data: Mapping[str, Any], secrets: Secrets) -> "Seating":
        seat, holders = data["seat"], dict(self.holders)
        if data["bot"] is None:
            keyring, has_reference = secrets.get("keyring"), "has_reference" in secrets
            holders[seat] = SeatHolder(version, seat, secrets["token_hash"], keyring, has_reference)
        return self._replace(holders=holders, taken_at={**self.taken_at, seat: version})

    def _left(self, version: int, seat: int, secrets: Secrets) -> "Seating":
        holders = {number: holder for number, holder in self.holders.items() if number != seat}
        hashes, reinvited_at = list(self.invitation_hashes), dict(self.reinvited_at)
        if "invitation_hash" in secrets:
            hashes[seat], reinvited_at[seat] = secrets["invitation_hash"], version
        return self._replace(
            holders=holders, invitation_hashes=tuple(hashes), reinvited_at=reinvited_at
        )

    def _renumbered(self, version: int, former_seats: tuple[int, ...]) -> "Seating":
        holders = {former_seats.index(seat): holder for seat, holder in self.holders.items()}
        return self._replace(holders=holders, started_at=version, former_seats=former_seats)


def notice_of_rematch(rematch: Seating, keyrings: Collection[str]) -> Secrets:
    """The secrets with which an event tells keyrings that a rematch waits, or waits no more."""
    return {"notify": sorted(keyrings), "rematch_of": rematch.rematch_of} if keyrings else {}


def _created(data: Mapping[str, Any], secrets: Secrets) -> Seating:
    creator = None
    if "keyring" in secrets:
        has_reference = "has_reference" in secrets
        follows = has_reference or data["rules_revision"] >= SELF_RUNNING_SINCE_REVISION
        creator = Creator(secrets["keyring"], has_reference, follows)
    return Seating(
        host_hash=secrets.get("host_hash"),
        invitation_hashes=tuple(secrets.get("invitation_hashes", ())),
        rematch_of=secrets.get("rematch_of"),
        creator=creator,
    )


def _on_keyrings(
    holders: Mapping[int, SeatHolder], creator: Creator | None
) -> tuple[KeyringSeat, ...]:
    named_the_table = creator.keyring if creator and creator.has_reference else None
    seats = []
    for seat, holder in sorted(holders.items()):
        if holder.keyring is not None:
            has_any = holder.has_reference or holder.keyring == named_the_table
            seats.append(KeyringSeat(holder.keyring, seat, holder.since if has_any else None))
    if creator and all(each.keyring != creator.keyring for each in seats):
        since = OF_THE_TABLE if creator.has_reference else None
        seats.append(KeyringSeat(creator.keyring, NO_SEAT, since))
    return tuple(seats)

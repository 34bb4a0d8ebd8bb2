"""Invitations that a hosting keyring can read again, on any of its devices.

The store holds only hashes, so these follow from the game's secret and the version at which each
was issued. At other tables they follow from the request too, and only its reply has them.
"""

from durak_api.service.access.tokens import derived_token
from durak_api.service.problems import Problem
from durak_api.service.state.history import History

AT_CREATION = 1


def readable_invitation(secret: bytes, seat: int, version: int) -> str:
    return derived_token(secret, f"readable invitation {seat}", str(version).encode())


def current_invitations(history: History) -> list[str]:
    """One for each seat of an unlisted table that waits. The caller must be its host."""
    seating, secret = history.metadata.seating, history.metadata.secret
    if seating.host_keyring is None:
        detail = "No keyring hosts this table, so only the reply that created it had invitations."
        raise Problem("not_applicable", detail)
    seats = range(len(seating.invitation_hashes)) if history.state.status == "waiting" else ()
    return [
        readable_invitation(secret, seat, seating.reinvited_at.get(seat, AT_CREATION))
        for seat in seats
    ]

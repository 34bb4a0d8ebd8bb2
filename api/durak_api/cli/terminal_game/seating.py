"""Getting to a seat and away from it, with nothing lost if the program stops at any point."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from durak_api.cli.terminal_game.saved_seats import SavedSeat, saved_seats
from durak_api.client.api import Client
from durak_api.client.connection import ApiError
from durak_api.client.seat import Seat
from durak_api.util.urls import without_credentials

_INVITATION = re.compile("/invitation/([a-z0-9]+)")
_NO_SEAT = ("rule_violation", "invalid_field", "forbidden", "not_applicable", "game_closed")


def link_to(saved: SavedSeat, invitation: str | None = None) -> str:
    """An invitation is after the `#`, so a browser sends it to no server's log."""
    return f"{saved.server}/#/game/{saved.game}" + (
        f"/invitation/{invitation}" if invitation else ""
    )


def invitation_in(url: str) -> str | None:
    found = _INVITATION.search(url)
    return found[1] if found else None


def resumable_seat(server: str | None, game: str | None, name: str | None) -> SavedSeat | None:
    for seat in saved_seats():
        its_server = seat.server and without_credentials(seat.server)
        if its_server == server and game in (None, seat.game) and name in (None, seat.name):
            return seat
    return None


def new_table(
    client: Client, server: str | None, name: str, rules: Mapping[str, Any], **table: Any
) -> SavedSeat:
    """`table` is any further arguments of `Client.create_game`. A host sits in seat 0."""
    view = client.create_game(rules, **table)
    saved = SavedSeat(server, view["id"], name, host_token=view.get("host_token"))
    own, *others = view.get("invitations") or [""]
    return replace(saved, invitation=own or None, links=[link_to(saved, each) for each in others])


def with_player_key(client: Client, saved: SavedSeat) -> SavedSeat:
    """A seat signs wherever the table lets it."""
    if not client.view(saved.game).get("signatures"):
        return saved
    return replace(saved, signing_key=secrets.token_hex(32))


def take_seat(client: Client, saved: SavedSeat, resuming: bool) -> Seat:
    saved.save()
    try:
        if saved.token is not None:
            return client.seat(saved.game, saved.token, signing_key=saved.signing_key)
        return client.join(
            saved.game,
            saved.name,
            entropy=saved.entropy,
            key=saved.key,
            invitation=saved.invitation,
            signing_key=saved.signing_key,
        )
    except ApiError as error:
        # A 404 may come from the wrong server, so a seat that was ever taken is kept.
        if error.code in _NO_SEAT or (error.status == 404 and not resuming):
            saved.forget()
        raise


def with_new_token(saved: SavedSeat, seat: Seat) -> SavedSeat:
    idempotency_key = saved.secret_for(f"replace {seat.token}")
    return replace(saved, token=seat.replace_token(key=idempotency_key)).save()


def rematch(saved: SavedSeat, seat: Seat) -> tuple[SavedSeat, Seat]:
    entropy, idempotency_key = saved.secret_for("entropy"), saved.secret_for("rematch")
    again = seat.rematch(entropy=entropy, key=idempotency_key)
    new = SavedSeat(saved.server, again.game_id, saved.name, token=again.token)
    return replace(new, signing_key=saved.signing_key).save(), again


def leave_before_the_deal(client: Client, saved: SavedSeat, seat: Seat) -> str:
    """Before the deal. It can never be a loss: once the cards are dealt, the server refuses."""
    if saved.host_token is not None:
        client.cancel(saved.game, saved.host_token)
    else:
        seat.leave()
    saved.forget()
    return "The game is cancelled." if saved.host_token else "You have left the table."

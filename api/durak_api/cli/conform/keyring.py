"""A keyring on the server under test, and the ones that several checks share."""

from functools import partial
from typing import Any, NamedTuple

from durak_api.cli.conform.check import shared
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import as_body
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.shuffled_game import ShuffledGame
from durak_api.cli.conform.table import Table, bearer, token_in


class Keyring:
    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        created = probe.send(probe.request("POST", "/v1/keyrings"))
        self.bearer = bearer(token_in(created.has_status(201, "Creating a keyring")))

    def get(self, path: str, **query: Any) -> Reply:
        return self.probe.get(path, self.bearer, **query)

    def games(self, **query: Any) -> Reply:
        return self.get("/v1/keyring/games", **query).has_status(200, "Listing a keyring's seats")

    def attempt(self, table: Table, seat: int | None, action: str) -> Reply:
        query = "" if seat is None else f"?seat={seat}"
        return self.probe.post(f"{table.path}/actions{query}", as_body(action), self.bearer)

    def play(self, table: Table, seat: int, action: str) -> Reply:
        what = f"A keyring's legal move `{action}` for seat {seat}"
        return self.attempt(table, seat, action).has_status(200, what)

    def move(self, game: ShuffledGame) -> Reply:
        return game.move(partial(self.play, game.table))

    def ask_to_replace_token(self, headers: dict[str, str] | None = None) -> Reply:
        request = self.probe.request("POST", "/v1/keyring/token", self.bearer | (headers or {}))
        return self.probe.send(request)

    def replace_token(self, headers: dict[str, str] | None = None) -> Reply:
        replaced = self.ask_to_replace_token(headers).has_status(200, "Replacing a keyring's token")
        self.bearer = bearer(token_in(replaced))
        return replaced


class Holdings(NamedTuple):
    ring: Keyring
    both_seats: ShuffledGame  # the keyring holds seats 0 and 1
    second_seat: ShuffledGame  # it holds only seat 1, and joined this game later


@shared
def keyring_with_seats(probe: Probe) -> Holdings:
    """Checks take no further seat with it. Their few moves cannot end a round."""
    ring, first, second = Keyring(probe), Table(probe), Table(probe)
    first.join(ring.bearer)
    first.join(ring.bearer)
    second.join()
    second.join(ring.bearer)
    return Holdings(ring, ShuffledGame(first), ShuffledGame(second))


@shared
def spare_keyring(probe: Probe) -> Keyring:
    """Checks may add seats and tables to it, so each looks only at its own."""
    return Keyring(probe)

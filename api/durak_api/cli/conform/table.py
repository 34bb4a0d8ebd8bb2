"""A game on the server under test, with every seat in our hands."""

import re
import secrets
from itertools import count
from typing import Any

from durak.model.cards import ordered_deck
from durak_api.cli.conform.check import shared
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import as_body
from durak_api.cli.conform.replies import Reply

NAME = "Conform"  # every player's name starts with this
# Seat 0 holds 6C 8C 10C QC AC 6D and leads, seat 1 holds 7C 9C JC KC 7D 8D, hearts are trumps.
_TOP = "6C 7C 8C 9C 10C JC QC KC AC 7D 6D 8D 6H".split()
KNOWN_DEAL = [{"dealer": 1, "deck": _TOP + [c for c in ordered_deck(36) if c not in _TOP]}]


def new_idempotency_header() -> dict[str, str]:
    return {"Idempotency-Key": secrets.token_hex(16)}


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def token_in(reply: Reply, field: str = "token") -> str:
    reply.require(re.fullmatch("[!-~]+", reply[field]), "The token cannot be a header.")
    return str(reply[field])


class Table:
    def __init__(self, probe: Probe, headers: dict[str, str] | None = None, **game: Any) -> None:
        self.probe = probe
        self.created = probe.post("/v1/games", game, headers).has_status(201, "Creating a game")
        self.id: str = self.created["id"]
        is_id = re.fullmatch("[0-9a-f]{32}", self.id)
        self.created.require(is_id, "The game's `id` is not 32 hexadecimal digits.")
        self.path = f"/v1/games/{self.id}"
        self.tokens: dict[int, str] = {}

    @classmethod
    def seated(cls, probe: Probe, seats: int = 2, **game: Any) -> "Table":
        table = cls(probe, **game)
        for _ in range(seats):
            table.join()
        return table

    @classmethod
    def known(cls, probe: Probe, **game: Any) -> "Table":
        return cls.seated(probe, deals=KNOWN_DEAL, **game)

    def ask_to_join(self, headers: dict[str, str] | None = None, **more: Any) -> Reply:
        player = {"name": f"{NAME} {len(self.tokens)}", "entropy": secrets.token_hex(8)}
        return self.probe.post(f"{self.path}/players", player | more, headers)

    def join(self, headers: dict[str, str] | None = None, **more: Any) -> Reply:
        joined = self.ask_to_join(headers, **more).has_status(201, "Joining")
        seat = next(seat for seat in count() if seat not in self.tokens)
        joined.same("The next free seat", joined["seat"], seat)
        self.keep_token(joined)
        return joined

    def keep_token(self, joined: Reply) -> None:
        self.tokens[joined["seat"]] = token_in(joined)

    def bearer(self, seat: int | None) -> dict[str, str]:
        return {} if seat is None else bearer(self.tokens[seat])

    def require_unchanged(self, before: Reply) -> None:
        after = self.view()
        after.same("A refused request has changed the game", after.json, before.json)

    def get(self, route: str = "", seat: int | None = None, **query: Any) -> Reply:
        return self.probe.get(self.path + route, self.bearer(seat), **query)

    def view(self, seat: int | None = None, **query: Any) -> Reply:
        return self.get("", seat, **query).has_status(200, "Reading the game")

    def events(self, seat: int | None = None, **query: Any) -> Reply:
        return self.get("/events", seat, **query).has_status(200, "Reading events")

    def attempt(
        self, seat: int, action: str, headers: dict[str, str] | None = None, **more: Any
    ) -> Reply:
        headers = self.bearer(seat) | (headers or {})
        return self.probe.post(f"{self.path}/actions", as_body(action) | more, headers)

    def play(
        self, seat: int, action: str, headers: dict[str, str] | None = None, **more: Any
    ) -> Reply:
        reply = self.attempt(seat, action, headers, **more)
        return reply.has_status(200, f"Seat {seat}'s legal move `{action}`")


@shared
def finished_table(probe: Probe) -> Table:
    table = Table.known(probe)
    table.play(0, "attack 6C")
    table.play(1, "resign")
    return table

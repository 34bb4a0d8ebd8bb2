"""Sets up each kind of table on the server, and holds its tokens."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, assert_never

from durak_api.schemathesis_hooks.client import SetUpClient, SetUpFailed
from durak_api.schemathesis_hooks.needs import TableKind

_MOST_OF_A_KIND = 5  # of the tables that requests use up, since new games are rate limited


@dataclass
class Table:
    id: str
    seats: dict[int, str] = field(default_factory=dict)  # their tokens
    host: str = ""
    keyring: str = ""


class Tables:
    def __init__(self, client: SetUpClient) -> None:
        self._client = client
        self._current: dict[TableKind, Table] = {}
        self._made: Counter[TableKind] = Counter()

    def of_kind(self, kind: TableKind) -> Table:
        if kind not in self._current:
            self._current[kind] = self._new(kind)
            self._made[kind] += 1
        return self._current[kind]

    def note_used_up(self, kind: TableKind, game_id: str) -> None:
        """The last of a kind stays, so that later requests try the refusals."""
        is_current = kind in self._current and self._current[kind].id == game_id
        if is_current and self._made[kind] < _MOST_OF_A_KIND:
            del self._current[kind]

    def seat_to_move(self, table: Table) -> int:
        """Or another seat, if we do not hold that one."""
        round_ = self._client.get(f"/v1/games/{table.id}")["round"] or {}
        return round_["turn"] if round_.get("turn") in table.seats else min(table.seats)

    def legal_move(self) -> tuple[Table, int, Any]:
        """A table, a seat and its action. A game that has ended is replaced, however often."""
        table = self.of_kind("playing")
        view = self._view(table, 0)
        if view["status"] != "playing":
            table = self._current["playing"] = self._playing()
            view = self._view(table, 0)
        seat = view["round"]["turn"]
        legal = (view if seat == 0 else self._view(table, seat))["you"]["legal_actions"]
        if not legal:
            raise SetUpFailed(f"Seat {seat} has the turn in game {table.id}, but no legal action.")
        return table, seat, legal[view["version"] % len(legal)]

    def _view(self, table: Table, seat: int) -> Any:
        return self._client.get(f"/v1/games/{table.id}", table.seats[seat])

    def _new(self, kind: TableKind) -> Table:
        match kind:
            case "open":
                return self._public(players=6)
            case "playing":
                return self._playing()
            case "finished" | "to_rematch" | "to_replace_token":
                table = self._playing()
                resign = {"type": "resign"}
                self._client.post(f"/v1/games/{table.id}/actions", resign, table.seats[0])
                return table
            case "to_free" | "to_cancel":
                return self._hosted({})
            case "to_start":
                table = self._hosted({"rules": {"players": 3}, "min_players": 2})
                self._client.post(f"/v1/games/{table.id}/players", {"bot": "steady"}, table.host)
                return table
            case "on_keyring" | "to_replace_keyring":
                return self._hosted({}, self._client.post("/v1/keyrings", None)["token"])
            case _:
                assert_never(kind)

    def _public(self, players: int) -> Table:
        wanted = {"rules": {"preset": "perevodnoy", "players": players}, "visibility": "public"}
        return Table(self._client.post("/v1/games", wanted)["id"])

    def _playing(self) -> Table:
        table = self._public(players=2)
        for seat in (0, 1):
            self._join(table, {"name": f"Seat {seat}"})
        return table

    def _hosted(self, options: dict[str, object], keyring: str = "") -> Table:
        """It waits for players, and has a guest in seat 0."""
        created = self._client.post("/v1/games", {"hosted": True, **options})
        table = Table(created["id"], host=created["host_token"], keyring=keyring)
        self._join(table, {"name": "Guest", "invitation": created["invitations"][0]})
        return table

    def _join(self, table: Table, player: dict[str, str]) -> None:
        joined = self._client.post(f"/v1/games/{table.id}/players", player, table.keyring)
        table.seats[joined["seat"]] = joined["token"]

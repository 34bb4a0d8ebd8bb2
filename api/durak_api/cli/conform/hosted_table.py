"""A hosted game on the server under test, with its host's token and its invitations."""

from typing import Any

from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.table import Table, bearer, token_in


class HostedTable(Table):
    def __init__(self, probe: Probe, headers: dict[str, str] | None = None, **game: Any) -> None:
        super().__init__(probe, headers, hosted=True, **game)
        self.host = bearer(token_in(self.created, "host_token"))
        is_unlisted = game.get("visibility") != "public"
        self.invitations: list[str] = list(self.created["invitations"]) if is_unlisted else []

    def invite(self, seat: int, headers: dict[str, str] | None = None) -> Reply:
        joined = self.ask_to_join(headers, invitation=self.invitations[seat])
        joined.has_status(201, "Joining with an invitation")
        joined.same("The seat of the invitation", joined["seat"], seat)
        self.keep_token(joined)
        return joined

    def ask_to_free(self, seat: int, headers: dict[str, str], **query: Any) -> Reply:
        return self.probe.delete(f"{self.path}/players/{seat}", headers, **query)

    def free(self, seat: int, headers: dict[str, str], **query: Any) -> Reply:
        freed = self.ask_to_free(seat, headers, **query).has_status(200, f"Freeing seat {seat}")
        self.tokens.pop(seat, None)
        if "invitation" in freed.json:
            self.invitations[seat] = freed["invitation"]
        return freed

    def ask_to_cancel(self, headers: dict[str, str]) -> Reply:
        return self.probe.delete(self.path, headers)

    def ask_to_start(self, headers: dict[str, str]) -> Reply:
        return self.probe.send(self.probe.request("POST", f"{self.path}/start", headers))

    def require_seated(self, seats: list[int]) -> None:
        view = self.view()
        view.same("The seats that are taken", [player["seat"] for player in view["players"]], seats)

"""The contract's examples, captured from a real game on a fixed clock and seed."""

import random
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from flask import Flask

from durak_api.http.app import create_app
from durak_api.service.assembly import Service
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.settings import Settings
from durak_api.util.times import parse_time

# By operation and then status, with "request" for a body that was sent.
Examples = dict[str, dict[str, Any]]
_SEED = 5
_WRITTEN_GAME = """\
Rules: podkidnoy deck_size=24
Players: North, South
Trump: AS
North attack 10C, South defend 9C
"""


def capture() -> Examples:
    now = parse_time("2026-01-05T18:04:11.250Z")
    clock_and_luck = ClockAndLuck(lambda: now, random.Random(_SEED).randbytes)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            db=str(Path(folder, "example.db")), signing_key="01" * 32, stream_seconds=1e-9
        )
        with closing(Service(settings, clock_and_luck)) as service:
            calls = _Calls(create_app(service))
            _play(calls)
            _host(calls)
            _start_early(calls)
            return calls.examples


class _Calls:
    def __init__(self, app: Flask) -> None:
        self._client, self._routes = app.test_client(), app.url_map.bind("")
        self.examples: Examples = defaultdict(dict)

    def __call__(
        self, path: str, body: Any = None, token: str = "", keep: bool = True, method: str = ""
    ) -> Any:
        method = method or ("GET" if body is None else "POST")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        sent: dict[str, Any] = {"json": body}
        if isinstance(body, str):
            sent = {"data": body, "content_type": "text/plain"}
        with self._client.open(path, method=method, headers=headers, **sent) as reply:
            shown = reply.json if reply.is_json else reply.get_data(as_text=True)
        if keep:
            kept = self.examples[self._routes.match(path.partition("?")[0], method)[0]]
            kept.setdefault(str(reply.status_code), shown)
            if body is not None and reply.status_code < 300:
                kept.setdefault("request", body)
        return shown


def _play(call: _Calls) -> None:
    call("/v1/games", {"rules": {"players": 5, "deck_size": 24}})
    call("/v1/games", {"rules": {"points_to_win": 0}})
    game = call("/v1/games", {"rules": {"points_to_win": 1}, "visibility": "public"})
    url = f"/v1/games/{game['id']}"
    north = {"name": "North", "entropy": "7f3a9c51e0", "commitment": game["commitment"]}
    tokens = [call(f"{url}/players", north)["token"]]
    call("/v1/games?status=waiting")
    call(f"{url}/record")
    tokens.append(call(f"{url}/players", {"name": "South", "entropy": "c41d88b2"})["token"])
    call(f"{url}/players", {"name": "West"})
    call(f"{url}/actions", {"type": "take"})
    call(f"{url}/actions", {"type": "attack", "card": "1X"}, tokens[0])
    call(f"{url}?reveal=true")
    call(f"/v1/games/{'0' * 32}")

    view = call(url, keep=False)
    first = view["round"]["turn"]
    call(f"{url}/actions", {"type": "take"}, tokens[first])
    while view["status"] == "playing":
        token = tokens[view["round"]["turn"]]
        move = call(url, token=token, keep=view["version"] > 7)["you"]["legal_actions"][0]
        view = call(f"{url}/actions", move, token)["game"]
    call(f"{url}/events?after=4&limit=2", token=tokens[0])
    call(f"{url}/stream?after={view['version'] - 1}")
    call(f"{url}/receipt")
    call(f"{url}/analysis")
    call(f"{url}/rematch", token=tokens[0])
    call(f"{url}/rematch", {}, tokens[0])
    call(f"{url}/token", token=tokens[0], method="POST")
    last = call("/v1/events?limit=1000", keep=False)["events"][-2]["cursor"]
    call(f"/v1/events?cursor={last}")
    call(f"/v1/stream?cursor={last}")
    call(f"/v1/events?cursor=1-0-1-{'0' * 16}")
    call("/v1/check", _WRITTEN_GAME)
    for path in ("/v1/keys", "/v1/rules/attacker-must-lead", "/v1/presets", "/healthz", "/readyz"):
        call(path)
    rules = call("/v1/rules?preset=basic")
    del rules["rules"][1:]  # one is enough to show the shape


def _host(call: _Calls) -> None:
    ring = call("/v1/keyrings", method="POST")["token"]
    game = call("/v1/games", {"hosted": True})
    url, host = f"/v1/games/{game['id']}", game["host_token"]
    call(f"{url}/players", {"name": "North"})
    call(f"{url}/players", {"name": "North", "invitation": game["invitations"][0]}, ring)
    call("/v1/keyring/games", token=ring)
    cursor = call("/v1/keyring/events?limit=1", token=ring)["cursor"]
    call(f"/v1/keyring/stream?cursor={cursor}", token=ring)
    call(f"{url}/players/0", token=host, method="DELETE")
    call(url, token=host, method="DELETE")
    call("/v1/keyring/token", token=ring, method="POST")


def _start_early(call: _Calls) -> None:
    ring = call("/v1/keyrings", method="POST")["token"]
    table = {"rules": {"players": 6}, "hosted": True, "min_players": 2, "reference": "chat-7"}
    url = f"/v1/games/{call('/v1/games', table, ring)['id']}"
    call(f"{url}/players", {"name": "North", "reference": "user-1"}, ring)
    call(f"{url}/start", token=ring, method="POST")
    call(f"{url}/players", {"name": "South", "reference": "user-2"}, ring)
    call(f"{url}/start", token=ring, method="POST")
    call(f"{url}/actions?seat=0", {"type": "resign"}, ring, keep=False)
    call("/v1/keyring/stats", token=ring)

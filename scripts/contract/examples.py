"""The contract's examples, captured from a real game on a fixed clock and seed."""

import tempfile
from collections import defaultdict
from pathlib import Path

from scripts.contract import example_pack
from scripts.contract.calls import Calls, Examples, OperationExamples, running_app

_WRITTEN_GAME = """\
Rules: podkidnoy deck_size=24
Players: North, South
Trump: AS
North attack 10C, South defend 9C
"""


def capture() -> Examples:
    examples: Examples = defaultdict(OperationExamples)
    with tempfile.TemporaryDirectory() as folder, running_app(Path(folder, "example.db")) as app:
        calls = Calls(app, examples)
        _play(calls)
        _host(calls)
        _start_early(calls)
        _refuse_at_a_hosted_table(calls)
        _refuse_what_does_not_fit(calls)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(
            Path(folder, "example.db"), names="erasable", rule_packs=example_pack.__name__
        ) as app,
    ):
        _erase_a_name(Calls(app, examples))
        _refuse_to_analyse_under_a_pack(Calls(app, examples))
    return examples


def _play(call: Calls) -> None:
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


def _host(call: Calls) -> None:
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


def _start_early(call: Calls) -> None:
    ring = call("/v1/keyrings", method="POST")["token"]
    table = {"rules": {"players": 6}, "hosted": True, "min_players": 2, "reference": "chat-7"}
    url = f"/v1/games/{call('/v1/games', table, ring)['id']}"
    call(f"{url}/players", {"name": "North", "reference": "user-1"}, ring)
    call(f"{url}/start", token=ring, method="POST")
    call(f"{url}/players", {"name": "South", "reference": "user-2"}, ring)
    call(f"{url}/start", token=ring, method="POST")
    call(f"{url}/actions?seat=0", {"type": "resign"}, ring, keep=False)
    call("/v1/keyring/stats", token=ring)


def _erase_a_name(call: Calls) -> None:
    url = f"/v1/games/{call('/v1/games', {}, keep=False)['id']}"
    token = call(f"{url}/players", {"name": "North"}, keep=False)["token"]
    call(f"{url}/players/0/name", token=token, method="DELETE")
    call.refused("forbidden", f"{url}/players/1/name", token=token, method="DELETE")
    call.refused("not_found", f"{url}/players/6/name", token=token, method="DELETE")


def _refuse_at_a_hosted_table(call: Calls) -> None:
    """Here and below are errors for which another operation's wording would mislead."""
    game = call("/v1/games", {"hosted": True, "visibility": "public"})
    url, host = f"/v1/games/{game['id']}", game["host_token"]
    guest = call(f"{url}/players", {"name": "North"})["token"]
    call.refused("rule_violation", f"{url}/players/1", token=host, method="DELETE")
    call.refused("stale_version", f"{url}/players/0?seen_version=1", token=host, method="DELETE")
    call.refused("not_found", f"{url}/players/6", token=host, method="DELETE")
    call.refused("forbidden", f"{url}/players/1", token=guest, method="DELETE")
    call.refused("forbidden", f"{url}/start", token=guest, method="POST")
    call.refused("forbidden", url, token=guest, method="DELETE")
    call.refused("forbidden", f"{url}?invitations=true", token=guest)
    call.refused("not_applicable", f"{url}?invitations=true", token=host)
    call.refused("not_applicable", f"{url}/players", {"name": "South", "invitation": "unasked"})
    call.refused("unauthorized", f"{url}/players", {"name": "South"}, "keyring-unknown")
    call(f"{url}/players", {"name": "South"})
    call.refused("rule_violation", url, token=host, method="DELETE")


def _refuse_to_analyse_under_a_pack(call: Calls) -> None:
    game = call("/v1/games", {"rules": {"packs": [example_pack.pack.name]}}, keep=False)
    call.refused("not_applicable", f"/v1/games/{game['id']}/analysis")


def _refuse_what_does_not_fit(call: Calls) -> None:
    call.refused("not_applicable", "/v1/games", {"rules": {"packs": ["spades"]}})
    call.refused("unauthorized", "/v1/games", {"hosted": True}, "keyring-unknown")
    call.refused("not_found", "/v1/rules/no-such-rule")
    call.refused("unsupported_media_type", "/v1/check", {"text": _WRITTEN_GAME})

    game_id = call("/v1/games", {"rules": {"preset": "classic"}})["id"]
    url = f"/v1/games/{game_id}"
    token, _ = (call(f"{url}/players", {"name": name})["token"] for name in ("North", "South"))
    call.refused("not_found", f"{url}?version=99")
    call.refused("name_not_erasable", f"{url}/players/0/name", token=token, method="DELETE")
    call.refused("not_found", f"{url}/receipt?version=99")
    call.refused("round_not_ended", f"{url}/record?format=notation")
    call.refused("not_applicable", f"{url}/actions", {"type": "come_back"}, token)
    call.refused("not_applicable", f"{url}/players/0", token=token, method="DELETE")
    call.refused("not_applicable", f"{url}/start", token=token, method="POST")
    call.refused("not_applicable", url, token=token, method="DELETE")
    call.refused("not_applicable", f"{url}/rematch", token=token)
    call.refused("not_applicable", f"{url}/rematch", {}, token)
    call.refused("not_applicable", f"/v1/rules?game={game_id}&preset=basic")

    url = f"/v1/games/{call('/v1/games', {})['id']}"
    token, _ = (call(f"{url}/players", {"name": name})["token"] for name in ("North", "South"))
    call(f"{url}/actions", {"type": "resign"}, token)
    call(f"{url}/rematch", {}, token)
    call.refused("rule_violation", f"{url}/rematch", {}, token)

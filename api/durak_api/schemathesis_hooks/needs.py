"""What each operation needs in order to succeed. The hooks leave any other operation alone."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

# Operations that name the same kind of table share one.
TableKind: TypeAlias = Literal[
    "playing",
    "open",
    "finished",
    "to_rematch",
    "to_replace_token",
    "to_free",
    "to_start",
    "to_cancel",
    "on_keyring",
    "to_replace_keyring",
]

# These stand in for a token until the request's game is known.
RIGHT_TOKEN = "Bearer whoever-may-do-this"
FORBIDDEN_TOKEN = "Bearer whoever-may-not-do-this"


class Needs(NamedTuple):
    table: TableKind | None = None
    token: Literal["seat", "host", "keyring"] | None = None
    body: Mapping[str, Any] | str | None = None  # one that the server accepts, as JSON or text


NEEDS = {
    "create_game": Needs(body={}),
    "list_games": Needs(),
    "join_game": Needs("open", body={"name": "Guest"}),
    "get_game": Needs("playing", "seat"),
    "act": Needs("playing", "seat"),  # its body is one of the game's legal actions
    "free_seat": Needs("to_free", "host"),
    "erase_name": Needs("finished", "seat"),
    "start_game": Needs("to_start", "host"),
    "cancel_game": Needs("to_cancel", "host"),
    "replace_token": Needs("to_replace_token", "seat"),
    "get_rematch": Needs("to_rematch", "seat"),
    "join_rematch": Needs("to_rematch", "seat", body={}),
    "create_keyring": Needs(),
    "replace_keyring_token": Needs("to_replace_keyring", "keyring"),
    "list_keyring_games": Needs("on_keyring", "keyring"),
    "get_keyring_stats": Needs("on_keyring", "keyring"),
    "list_events": Needs("playing", "seat"),
    "stream_events": Needs("finished", "seat"),  # a finished game's stream ends at once
    "list_public_events": Needs(),
    "stream_public_events": Needs(),
    "list_keyring_events": Needs("on_keyring", "keyring"),
    "stream_keyring_events": Needs("on_keyring", "keyring"),
    "get_record": Needs("playing"),
    "get_receipt": Needs("playing"),
    "list_keys": Needs(),
    "get_analysis": Needs("playing"),
    "check_game": Needs(body="Any text gets a verdict."),
    "list_rules": Needs(),
    "get_rule": Needs(),
    "list_presets": Needs(),
    "get_health": Needs(),
    "get_readiness": Needs(),
    "get_metrics": Needs(),
}

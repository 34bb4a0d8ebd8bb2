"""The request that creates a game, for a client and for a keyring."""

from collections.abc import Iterable, Mapping
from typing import Any

from durak.model.options import resolve_options
from durak.model.wire import position_json


def new_game_body(
    rules: str | Mapping[str, Any],
    *,
    visibility: str,
    seconds_per_move: int | None,
    deals: Iterable[Mapping[str, Any]],
    position: Mapping[str, Any] | None,
    hosted: bool,
    signatures: bool,
    on_timeout: str | None,
    min_players: int | None,
    reference: str | None = None,
) -> dict[str, Any]:
    """Later fields are sent only if they are set, since an older server would refuse them."""
    body: dict[str, Any] = {
        "rules": {"preset": rules} if isinstance(rules, str) else dict(rules),
        "visibility": visibility,
        "seconds_per_move": seconds_per_move,
        "deals": list(deals),
    }
    body |= {k: True for k, on in (("hosted", hosted), ("signatures", signatures)) if on}
    chosen = {"on_timeout": on_timeout, "min_players": min_players, "reference": reference}
    body |= {k: v for k, v in chosen.items() if v is not None}
    if position is not None:
        body["position"] = position_json(position, resolve_options(body["rules"]).deck_size)
    return body

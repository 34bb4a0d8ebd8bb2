"""What somebody must have asked for, to cause a recorded event."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from durak.errors import InvalidInput
from durak.model.actions import ACTION_OF_EVENT, CLAIM_TIMEOUT, Action, parse_action, parse_actions
from durak.model.commands import (
    Act,
    Cancel,
    Command,
    CreateGame,
    EnforceDeadline,
    FreeSeat,
    Join,
    Start,
)
from durak.model.options import CLAIM, resolve_options
from durak.model.position_input import parse_position
from durak.model.state import State
from durak.model.wire import parse_deals, parse_packs
from durak_api.audit.format.chain import Entry
from durak_api.audit.format.signed_moves import (
    checked_public_key,
    require_within_reach,
    with_signature,
)

_Data = Mapping[str, Any]


def command_behind(
    event: Mapping[str, Any], waited_ms: int, state: State | None, latest: Sequence[Entry]
) -> Command:
    """`latest` is the events that led to `state`, as far back as a signature can reach."""
    kind, data = event["type"], event["data"]
    if kind == "game_created":
        return _creation(data)
    if kind in ACTION_OF_EVENT:
        return _action(kind, data, waited_ms, state)
    if kind == "action_signed" and state is not None:
        return _signed_action(data, waited_ms, state, latest)
    if kind == "player_joined":
        return _join(data, is_hosted=state is not None and state.setup.hosted)
    if kind == "player_left":
        return FreeSeat(_field(data, "seat", int), _field(data, "by_host", bool))
    if kind == "game_cancelled":
        return Cancel()
    if kind == "game_started":
        return Start()
    if kind == "deadline_passed":
        return EnforceDeadline(waited_ms)
    raise InvalidInput(f"No action has {kind!a:.40} as its consequence here.")


def _field(data: _Data, name: str, *types: type, pattern: str | None = None) -> Any:
    value = data.get(name)
    if type(value) not in types or (pattern and not re.fullmatch(pattern, str(value))):
        raise InvalidInput(f"Its {name} cannot be {value!a:.40}.")
    return value


def _creation(data: _Data) -> CreateGame:
    options = resolve_options(_field(data, "rules", dict))
    return CreateGame(
        _field(data, "id", str, pattern="[0-9a-f]{32}"),
        options,
        _field(data, "commitment", str, pattern="[0-9a-f]{64}"),
        _field(data, "visibility", str, pattern="unlisted|public"),
        _field(data, "seconds_per_move", int, type(None), pattern="None|[1-9][0-9]*"),
        parse_deals(_field(data, "deals", list)),
        _field(data, "rules_revision", int),
        parse_packs(data.get("packs", [])),
        parse_position(data["position"], options.deck_size) if "position" in data else None,
        hosted=data.get("hosted") is True,
        signatures=data.get("signatures") is True,
        on_timeout=_field(data, "on_timeout", str) if "on_timeout" in data else CLAIM,
        min_players=_field(data, "min_players", int) if "min_players" in data else None,
    )


def _join(data: _Data, is_hosted: bool) -> Join:
    bot = _field(data, "bot", str, type(None))
    entropy = _field(data, "entropy", str)
    if bot is not None and entropy:
        raise InvalidInput("A bot of the server's adds no entropy.")
    key = checked_public_key(_field(data, "public_key", str)) if "public_key" in data else None
    seat = _field(data, "seat", int) if is_hosted else None
    return Join(_field(data, "name", str), entropy, bot=bot, seat=seat, public_key=key)


def _action(kind: str, data: _Data, waited_ms: int, state: State | None) -> Act:
    if kind == "timed_out" or "claimed_by" in data:
        return Act(_field(data, "claimed_by", int), Action(CLAIM_TIMEOUT), waited_ms)
    details = {name: data.get(name) for name in ("card", "against", "move")}
    action = parse_action({"type": ACTION_OF_EVENT[kind], **details})
    seat = _field(data, "seat", int)
    # The state says whom a bot plays for. The event's `rule` is only a claim, to be compared.
    return Act(seat, action, waited_ms, by_stand_in=state is not None and state.has_stand_in(seat))


def _signed_action(data: _Data, waited_ms: int, state: State, latest: Sequence[Entry]) -> Act:
    if not state.setup.signatures:
        raise InvalidInput("This table takes no signatures.")
    action, *further = parse_actions(_field(data, "action", str))
    command = Act(_field(data, "seat", int), action, waited_ms, tuple(further))
    seen_version = _field(data, "seen_version", int)
    require_within_reach(seen_version, state)
    since = [latest[back] for back in range(seen_version - state.version - 1, 0)]
    signature = _field(data, "signature", str, pattern="[0-9a-f]{128}")
    return with_signature(command, signature, state, since)

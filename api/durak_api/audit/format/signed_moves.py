"""What a player signs for an action, and checking it. docs/audit.md has it to the byte."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from durak.errors import InvalidInput
from durak.model.actions import actions_text
from durak.model.commands import Act, Signed
from durak.model.state import State
from durak_api.audit.format.chain import Entry
from durak_api.audit.format.signing import is_signed, is_weak

MOST_UNSEEN = 1000  # events. No bout has as many, so no older signature can serve


class BadPlayerKey(InvalidInput):
    """It is malformed or weak."""


class Seen(NamedTuple):
    """The last event that a player has seen."""

    version: int
    hash: str


def move_message(game: str, seat: int, seen: Seen, action: str) -> bytes:
    return f"durak-move/1\n{game}\n{seat}\n{seen.version}\n{seen.hash}\n{action}".encode()


def checked_public_key(key: str) -> str:
    """Anyone can sign for a point of small order, so its owner could deny any action."""
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise BadPlayerKey("A public key is 64 lower-case hexadecimal digits.")
    if is_weak(key):
        raise BadPlayerKey("That is a weak Ed25519 key, for which anyone could sign.")
    return key


def with_signature(command: Act, signature: str, state: State, since: Sequence[Entry]) -> Act:
    """`since` runs from the event that was signed over to the last of `state`."""
    seen, player = Seen(since[0].version, since[0].hash), state.player_in(command.seat)
    action = actions_text([command.action, *command.further])
    message = move_message(state.setup.id, command.seat, seen, action)
    key = player.public_key if player else None
    is_genuine = key is not None and is_signed(message, key, signature)
    unseen = tuple(entry.event for entry in since[1:])
    return command._replace(signed=Signed(signature, seen.version, is_genuine, unseen))


def require_portable(signed: Signed) -> None:
    """For a new action only. One that an earlier release stored is valid, in both verifiers."""
    if signed.is_genuine and is_weak(signed.signature[:64]):
        raise InvalidInput(
            "The signature's R has small order, so some verifiers would refuse it. Sign as "
            "RFC 8032 says."
        )


def require_within_reach(seen_version: int, state: State) -> None:
    if not max(1, state.version - MOST_UNSEEN) <= seen_version <= state.version:
        raise InvalidInput(
            f"No signature over version {seen_version} can serve at version {state.version}."
        )

"""Erasable names: the log has a pseudonym, and views and lists show the given name in its place.

A pseudonym follows from the game's secret and the version of the join. So it says nothing of the
name, and the log alone tells which seats have one.
"""

import hmac
from collections.abc import Mapping
from typing import NamedTuple

from durak.model.state import State
from durak_api.service.state.seating import Seating
from durak_api.store import names
from durak_api.store.batch import Statement


class GivenName(NamedTuple):
    since: int  # the version of the join
    pseudonym: str
    text: str


def pseudonym(secret: bytes, since: int) -> str:
    digest = hmac.digest(secret, f"durak/1/pseudonym {since}".encode(), "sha256")
    return f"Player {digest[:4].hex()}"


def pseudonyms_in(state: State, seating: Seating, secret: bytes) -> dict[int, str]:
    """Of those who are seated now, by the version of their join."""
    logged = {seating.joined_at(player.seat): player.name for player in state.players}
    return {since: name for since, name in logged.items() if name == pseudonym(secret, since)}


def given_names(pseudonyms: Mapping[int, str], texts: Mapping[int, str]) -> tuple[GivenName, ...]:
    """Both are by the version of the join."""
    return tuple(GivenName(s, pseudonyms[s], texts[s]) for s in pseudonyms if s in texts)


def with_names(state: State, given: tuple[GivenName, ...]) -> State:
    """For showing. Such a state must not be decided on, or a name could reach the log."""
    if not given:
        return state
    shown = {name.pseudonym: name.text for name in given}
    players = (
        player._replace(name=shown.get(player.name, player.name)) for player in state.players
    )
    return state._replace(players=tuple(players))


def name_changes(
    game: str, before: tuple[GivenName, ...], after: tuple[GivenName, ...]
) -> list[Statement]:
    gone = [names.erase(game, name.since) for name in before if name not in after]
    new = [names.Name(game, name.since, name.text) for name in after if name not in before]
    return gone + list(map(names.keep, new))

"""Whose name and reference an erasure means, and what it takes out of the store."""

from typing import NamedTuple

from durak_api.service.access.callers import Caller
from durak_api.service.pacing import Pacer
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History
from durak_api.store import references
from durak_api.store.batch import Statement
from durak_api.store.read_models import keyring_seats, keyring_stats
from durak_api.store.read_models.keyring_stats import ANY
from durak_api.store.recorder import Store
from durak_api.store.references import OF_THE_TABLE, Reference, references_of_game


class Erasure(NamedTuple):
    has_name: bool
    joins: list[int]  # their versions
    deletions: list[Statement]  # of the reference. The name's follow from the decision


def join_meant_by(store: Store, caller: Caller, game: CachedGame, history: History) -> int:
    """The version of the join of whoever had the caller's stated seat at its stated version."""
    seat, version, seating = caller.stated_seat, caller.stated_at, history.metadata.seating
    assert seat is not None and version is not None
    if caller.keyring is not None:
        # A keyring outlasts its seats, and so do the references that it gave them.
        then, pause = history.state_at(version).player_in(seat), Pacer()
        for given in references_of_game(store, history.id):
            is_candidate = given.keyring == caller.keyring and given.since <= version
            if is_candidate and history.entry(given.since).event == then:
                return given.since
            pause()
    if seating.taken_at.get(seat, 0) > version:
        detail = f"Seat {seat} has changed hands since version {version}."
        raise Problem("stale_version", detail, version=history.version)
    return seating.joined_at(caller.seat_in(game, history))


def erasure_of(store: Store, history: History, since: int) -> Erasure | None:
    """For the join at a version. `None` if it has nothing that can be erased, or no more."""
    has_name = any(name.since == since for name in history.names)
    given = references_of_game(store, history.id)
    own = next((each for each in given if each.since == since), None)
    if own is None:
        return Erasure(True, [since], []) if has_name else None
    # The same person may have sat here at another time, and left.
    seated = (holder.since for holder in history.metadata.seating.holders.values())
    others = {OF_THE_TABLE, *seated} - {since}
    same = (each.since for each in given if (each.keyring, each.text) == (own.keyring, own.text))
    joins = sorted(set(same) - others)
    deletions = [references.erase(history.id, each) for each in joins]
    if (seat := history.seat_of(since)) is not None:
        deletions += _unlisting(own, seat, given)
    return Erasure(has_name, joins, deletions)


def erasable_texts(store: Store, history: History) -> list[str]:
    """The names and references of a game's people."""
    given = (each for each in references_of_game(store, history.id) if each.since != OF_THE_TABLE)
    return [name.text for name in history.names] + [reference.text for reference in given]


def _unlisting(erased: Reference, seat: int, given: list[Reference]) -> list[Statement]:
    """Take a reference out of its keyring's list and statistics."""
    tables = [ANY, *(each.text for each in given if each.since == OF_THE_TABLE)]
    copy_again = keyring_seats.note_references(erased.game, seat, erased.since)
    return [
        *keyring_stats.recounting(erased.game, [copy_again]),
        *(keyring_stats.forget_if_empty(erased.keyring, table, erased.text) for table in tables),
    ]

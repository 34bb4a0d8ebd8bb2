"""The ids that keyrings give to their tables and their people.

They are a backend's private notes, and no part of any game. So they are kept beside the log, where
no record can include them. The log says only that there is one, and cannot rebuild it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from durak_api.store.batch import Statement
from durak_api.store.recorder import Store

OF_THE_TABLE = 1  # a reference is kept under the version of its event, which here is the creation
SINCE_FORMAT = 3


class Reference(NamedTuple):
    game: str
    since: int
    keyring: str
    text: str


def keep(reference: Reference) -> Statement:
    """It follows its event in their transaction. With no such event, nothing is kept."""
    return (
        "INSERT INTO durak_references SELECT originator_id, originator_version, ?, ? "
        "FROM stored_events WHERE originator_id = ? AND originator_version = ? "
        "ON CONFLICT (id, since) DO NOTHING",
        (reference.keyring, reference.text, reference.game, reference.since),
    )


def erase(game: str, since: int) -> Statement:
    return "DELETE FROM durak_references WHERE id = ? AND since = ?", (game, since)


def references_in(store: Store, game: str, keyring: str) -> dict[int, str]:
    """Those that one keyring gave, by `since`."""
    sql = "SELECT since, reference FROM durak_references WHERE id = ? AND keyring = ?"
    return dict(store.query((sql, (game, keyring))))


def references_of_game(store: Store, game: str) -> list[Reference]:
    """Every keyring's, newest first."""
    sql = "SELECT id, since, keyring, reference FROM durak_references WHERE id = ? ORDER BY 2 DESC"
    return [Reference(*row) for row in store.query((sql, (game,)))]


def all_references(store: Store) -> Iterator[list[Reference]]:
    """A page at a time."""
    if store.format() >= SINCE_FORMAT:
        for page in store.pages_beside_the_log("durak_references", "keyring, reference"):
            yield [Reference(*row) for row in page]

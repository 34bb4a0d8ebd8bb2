"""Players' names that can be erased. They are kept beside the log, which has pseudonyms."""

from collections.abc import Iterator
from typing import NamedTuple

from durak_api.store.batch import Statement
from durak_api.store.recorder import Store

SINCE_FORMAT = 4


class Name(NamedTuple):
    game: str
    since: int  # the version of the join
    text: str


def keep(name: Name) -> Statement:
    """It follows its join in their transaction. With no such event, nothing is kept."""
    return (
        "INSERT INTO durak_names SELECT originator_id, originator_version, ? FROM stored_events "
        "WHERE originator_id = ? AND originator_version = ? ON CONFLICT (id, since) DO NOTHING",
        (name.text, name.game, name.since),
    )


def erase(game: str, since: int) -> Statement:
    return "DELETE FROM durak_names WHERE id = ? AND since = ?", (game, since)


def names_of_game(store: Store, game: str) -> dict[int, str]:
    """By `since`."""
    return dict(store.query(("SELECT since, name FROM durak_names WHERE id = ?", (game,))))


def all_names(store: Store) -> Iterator[list[Name]]:
    """A page at a time."""
    if store.format() >= SINCE_FORMAT:
        for page in store.pages_beside_the_log("durak_names", "name"):
            yield [Name(*row) for row in page]

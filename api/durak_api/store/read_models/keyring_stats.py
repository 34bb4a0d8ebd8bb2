"""A read model: what a keyring's seats add up to. A read never visits the games themselves.

Each row is a sum over `durak_keyring_seats`. A seat counts in up to four rows: with and without its
table's reference, and with and without its own. The empty text stands for "any".
"""

from typing import NamedTuple

from durak_api.store.batch import Statement

ANY = ""
_KEY = "keyring, table_reference, reference"
_COUNTS = "games, wins, rounds, rounds_as_durak"
_STORED = f"SELECT {_KEY}, {_COUNTS} FROM durak_keyring_stats"


class Counts(NamedTuple):
    games: int = 0
    wins: int = 0
    rounds: int = 0
    rounds_as_durak: int = 0


def _sums(seats: str, sign: str = "") -> str:
    """The rows to which the seats that meet a condition add up."""
    sums = ", ".join(f"{sign}sum({name})" for name in Counts._fields)
    return (
        "SELECT keyring, CASE WHEN by_table = 1 THEN table_reference ELSE '' END, "
        f"CASE WHEN by_player = 1 THEN reference ELSE '' END, {sums} FROM durak_keyring_seats, "
        "(SELECT 0 AS by_table UNION ALL SELECT 1) AS tables, "
        "(SELECT 0 AS by_player UNION ALL SELECT 1) AS players "
        f"WHERE {seats} AND rounds > 0 AND (by_table = 0 OR table_reference IS NOT NULL) "
        "AND (by_player = 0 OR reference IS NOT NULL) GROUP BY 1, 2, 3"
    )


def _add(rows: str) -> str:
    added = ", ".join(f"{n} = durak_keyring_stats.{n} + excluded.{n}" for n in Counts._fields)
    return f"INSERT INTO durak_keyring_stats {rows} ON CONFLICT ({_KEY}) DO UPDATE SET {added}"


_TAKE_OUT, _PUT_IN = _add(_sums("id = ?", sign="-")), _add(_sums("id = ?"))
RECOUNT: tuple[Statement, ...] = (
    ("DELETE FROM durak_keyring_stats", ()),
    (_add(_sums("TRUE")), ()),
)
# One statement, so that it sees both tables at one moment.
ANY_MISCOUNTED: Statement = (
    f"SELECT 1 FROM ({_STORED} EXCEPT {_sums('TRUE')}) AS surplus UNION ALL "
    f"SELECT 1 FROM ({_sums('TRUE')} EXCEPT {_STORED}) AS missing LIMIT 1",
    (),
)


def recounting(game: str, changes: list[Statement]) -> list[Statement]:
    """Changes to the counts of a game's seats, with all that keeps the sums true."""
    return [(_TAKE_OUT, (game,)), *changes, (_PUT_IN, (game,))]


def forget_if_empty(keyring: str, table_reference: str, reference: str) -> Statement:
    """A row to which no seat adds any more must not keep an erased reference."""
    sql = f"DELETE FROM durak_keyring_stats WHERE ({_KEY}) = (?, ?, ?) AND rounds = 0"
    return sql, (keyring, table_reference, reference)


def counts_of(keyring: str, table_reference: str, reference: str) -> Statement:
    sql = f"SELECT {_COUNTS} FROM durak_keyring_stats WHERE ({_KEY}) = (?, ?, ?)"
    return sql, (keyring, table_reference, reference)


def players_page(
    keyring: str, table_reference: str, before: tuple[int, str] | None, limit: int
) -> Statement:
    """Most often the durak first. `before` is that count and the reference of the last one seen."""
    later = "" if before is None else "AND (rounds_as_durak, reference) < (?, ?)"
    return (
        f"SELECT reference, {_COUNTS} FROM durak_keyring_stats "
        f"WHERE keyring = ? AND table_reference = ? AND reference <> '' {later} "
        "ORDER BY rounds_as_durak DESC, reference DESC LIMIT ?",
        (keyring, table_reference, *(before or ()), limit),
    )

"""A keyring's statistics, with a page of its players."""

from typing import Any

from durak_api.store.read_models.keyring_stats import ANY, Counts, counts_of, players_page
from durak_api.store.recorder import Store

# How often the last player shown was the durak, and the bytes of their reference. None is NUL.
CURSOR_PATTERN = "^[0-9]{1,15}-(0[1-9a-f]|[1-9a-f][0-9a-f]){1,800}$"


def stats_page(
    store: Store,
    keyring: str,
    *,
    limit: int,
    table_reference: str = ANY,
    reference: str = ANY,
    cursor: str | None = None,
) -> dict[str, Any]:
    found = store.query(counts_of(keyring, table_reference, reference))
    if reference == ANY:
        rows = store.query(players_page(keyring, table_reference, _place_of(cursor), limit + 1))
    else:
        rows = [(reference, *counts) for counts in found]
    players = [{"reference": row[0], **Counts(*row[1:])._asdict()} for row in rows[:limit]]
    totals = Counts(*found[0]) if found else Counts()
    next_cursor = _cursor_after(players[-1]) if len(rows) > limit else None
    return {**totals._asdict(), "players": players, "next_cursor": next_cursor}


def _cursor_after(player: dict[str, Any]) -> str:
    return f"{player['rounds_as_durak']}-{player['reference'].encode().hex()}"


def _place_of(cursor: str | None) -> tuple[int, str] | None:
    if cursor is None:
        return None
    rounds_as_durak, reference = cursor.split("-")
    return int(rounds_as_durak), bytes.fromhex(reference).decode(errors="replace")

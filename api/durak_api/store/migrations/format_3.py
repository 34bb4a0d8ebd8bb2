"""New tables for deadlines, references and statistics, with the games so far counted."""

from collections import Counter
from contextlib import suppress

import orjson

from durak_api.store.migrations.session import Session

_COUNTS = ("games", "wins", "rounds", "rounds_as_durak")
_GAMES_PAGE = 500


def upgrade(session: Session) -> None:
    session.run_each(
        "CREATE TABLE durak_deadlines (id TEXT PRIMARY KEY, version BIGINT NOT NULL, "
        "last_at TEXT NOT NULL, last_hash TEXT NOT NULL, seconds BIGINT NOT NULL, "
        "look_at BIGINT NOT NULL)",
        "CREATE INDEX durak_deadlines_by_time ON durak_deadlines (look_at)",
    )
    _add_references(session)
    _add_statistics(session)


def _add_references(session: Session) -> None:
    session.run_each(
        "CREATE TABLE durak_references (id TEXT NOT NULL, since BIGINT NOT NULL, "
        "keyring TEXT NOT NULL, reference TEXT NOT NULL, PRIMARY KEY (id, since))",
        "ALTER TABLE durak_feeds ADD since BIGINT",
    )
    for column in ("reference", "table_reference"):
        session.run_each(
            f"ALTER TABLE durak_keyring_seats ADD {column} TEXT",
            f"CREATE INDEX durak_keyring_seats_by_{column} ON durak_keyring_seats "
            f"(keyring, {column}, standing, created, id, seat) WHERE {column} IS NOT NULL",
        )


def _add_statistics(session: Session) -> None:
    columns = [f"{name} BIGINT NOT NULL DEFAULT 0" for name in _COUNTS]
    session.run_each(
        *(f"ALTER TABLE durak_keyring_seats ADD {column}" for column in columns),
        "CREATE TABLE durak_keyring_stats (keyring TEXT NOT NULL, table_reference TEXT NOT NULL, "
        f"reference TEXT NOT NULL, {', '.join(columns)}, "
        "PRIMARY KEY (keyring, table_reference, reference))",
        "CREATE INDEX durak_keyring_stats_by_durak "
        "ON durak_keyring_stats (keyring, table_reference, rounds_as_durak, reference)",
    )
    games = (
        f"SELECT DISTINCT id FROM durak_keyring_seats WHERE id > ? ORDER BY id LIMIT {_GAMES_PAGE}"
    )
    after = ""
    while page := session.run(games, after):
        for (game,) in page:
            with suppress(ValueError, LookupError, TypeError):  # `durak audit` names such damage
                _count_game(session, game)
        after = page[-1][0]
    sums = ", ".join(f"sum({name})" for name in _COUNTS)
    session.run(
        f"INSERT INTO durak_keyring_stats SELECT keyring, '', '', {sums} "
        "FROM durak_keyring_seats WHERE rounds > 0 GROUP BY keyring"
    )


def _count_game(session: Session, game: str) -> None:
    select = "SELECT state FROM stored_events WHERE originator_id = ? AND topic = ?"
    rounds, endings = (
        [orjson.loads(state)["data"] for (state,) in session.run(select, game, topic)]
        for topic in ("durak:round_ended", "durak:game_ended")
    )
    if not rounds:
        return
    losses = Counter(seat for round in rounds for seat in round["losers"])
    winners = endings[0]["winners"] if endings else []
    update = (
        "UPDATE durak_keyring_seats SET games = ?, wins = ?, rounds = ?, rounds_as_durak = ? "
        "WHERE id = ? AND seat = ?"
    )
    for (seat,) in session.run("SELECT seat FROM durak_keyring_seats WHERE id = ?", game):
        session.run(
            update, len(endings), int(seat in winners), len(rounds), losses[seat], game, seat
        )

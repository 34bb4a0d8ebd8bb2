"""New tables for erasable names and for every game's status, with the games so far entered."""

from durak_api.store.migrations.session import Session

_STATUSES = """
INSERT INTO durak_games
SELECT originator_id, CASE
    WHEN max(CASE WHEN topic = 'durak:game_ended' THEN 1 END) = 1 THEN 'finished'
    WHEN max(CASE WHEN topic <> 'durak:game_created' THEN 1 END) = 1 THEN 'playing'
    ELSE 'waiting' END, 0
FROM stored_events
WHERE topic IN ('durak:game_created', 'durak:cards_dealt', 'durak:position_set', 'durak:game_ended')
GROUP BY originator_id"""


def upgrade(session: Session) -> None:
    session.run_each(
        "CREATE TABLE durak_names (id TEXT NOT NULL, since BIGINT NOT NULL, name TEXT NOT NULL, "
        "PRIMARY KEY (id, since))",
        "CREATE TABLE durak_games (id TEXT PRIMARY KEY, status TEXT NOT NULL, "
        "active_at BIGINT NOT NULL)",
        _STATUSES,
        "CREATE INDEX durak_games_by_status ON durak_games (status, active_at)",
    )

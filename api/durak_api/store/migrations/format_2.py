"""The log refuses writers of another format. The lobby gains indexes, and there are new tables."""

import secrets

import orjson

from durak_api.store.migrations.session import Session
from durak_api.store.read_models.lobby import folded_name
from durak_api.util.times import now_ms

_OTHER_FORMAT = "this server does not write the format of the store: upgrade it"
_STORED_FORMAT = "(SELECT value FROM durak_meta WHERE name = 'format')"

# A server of format 1 has no such function, and fails for that.
_SQLITE_GATE = f"""
CREATE TRIGGER durak_same_format BEFORE INSERT ON stored_events
WHEN durak_server_format() IS NOT {_STORED_FORMAT}
BEGIN SELECT RAISE(ABORT, '{_OTHER_FORMAT}'); END"""

# The lock is held from before a position is drawn until the commit can be seen, so the log has one
# order. The trigger takes it, so no writer can skip it. Unlike a table lock, it lets vacuum run.
_POSTGRES_GATE = (
    f"""
CREATE FUNCTION durak_take_turn() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF current_setting('durak.server_format', true) IS DISTINCT FROM {_STORED_FORMAT} THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = '{_OTHER_FORMAT}';
    END IF;
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    PERFORM pg_advisory_xact_lock({int.from_bytes(b"dura")}, TG_RELID::integer);
    RETURN NULL;
END $$""",
    "CREATE TRIGGER durak_take_turn BEFORE INSERT ON stored_events "
    "FOR EACH STATEMENT EXECUTE FUNCTION durak_take_turn()",
)
_POSTGRES_APPEND = """
CREATE FUNCTION durak_append(heads json, ends json, events json) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    diverged text;
BEGIN
    SELECT stream INTO diverged
    FROM json_to_recordset(heads) AS head (stream text, version bigint, hash text)
    WHERE coalesce((
        SELECT position(decode(hash, 'hex') IN state) FROM stored_events
        WHERE originator_id = stream AND originator_version = version
    ), 0) = 0;
    IF FOUND THEN
        RAISE 'the log lacks the event to continue' USING ERRCODE = 'DK001', DETAIL = diverged;
    END IF;
    PERFORM FROM json_to_recordset(ends) AS stated (stream text, version bigint)
    WHERE version <> coalesce(
        (SELECT max(originator_version) FROM stored_events WHERE originator_id = stream), 0
    );
    IF FOUND THEN
        RAISE 'a stream ends elsewhere' USING ERRCODE = 'DK002';
    END IF;
    INSERT INTO stored_events (originator_id, originator_version, topic, state)
    SELECT stream, version, topic, decode(state, 'hex')
    FROM json_to_recordset(events) AS event (stream text, version bigint, topic text, state text);
    IF FOUND THEN
        NOTIFY stored_events;
    END IF;
END $$"""
_LONGEST_CLOCK_MS = 30 * 24 * 60 * 60 * 1000
_NAMES_PAGE = 30  # games, whose names fit the 999 parameters that any SQLite allows


def upgrade(session: Session) -> None:
    if session.dialect == "sqlite":
        file_id = 1 + secrets.randbelow(2**31 - 1)  # tells this file from one copied over it
        session.run_each(_SQLITE_GATE, f"PRAGMA user_version = {file_id}")
    else:
        session.run_each(*_POSTGRES_GATE, _POSTGRES_APPEND)
        _draw_positions_from_an_identity(session)
    _reshape_lobby(session)
    _add_feeds_and_keyrings(session)
    _add_heartbeat(session)


def _add_feeds_and_keyrings(session: Session) -> None:
    position = "rowid" if session.dialect == "sqlite" else "notification_id"
    session.run_each(
        "CREATE TABLE durak_feeds (feed TEXT NOT NULL, place BIGINT NOT NULL, "
        "seat INTEGER NOT NULL, PRIMARY KEY (feed, place, seat))",
        f"INSERT INTO durak_feeds SELECT 'public', e.{position}, 0 "
        "FROM stored_events e JOIN durak_lobby ON durak_lobby.id = e.originator_id",
        "CREATE INDEX durak_feeds_by_place ON durak_feeds (place)",
        "CREATE TABLE durak_keyring_seats (id TEXT NOT NULL, seat INTEGER NOT NULL, "
        "keyring TEXT NOT NULL, created BIGINT NOT NULL, version BIGINT NOT NULL, "
        "standing TEXT NOT NULL, summary TEXT NOT NULL, PRIMARY KEY (id, seat))",
        "CREATE INDEX durak_keyring_seats_by_standing "
        "ON durak_keyring_seats (keyring, standing, created, id, seat)",
    )


def _add_heartbeat(session: Session) -> None:
    """Any game that is stored already may have a clock running."""
    now, has_events = now_ms(), session.run("SELECT 1 FROM stored_events LIMIT 1")
    alive_at, needed_until = (now, now + _LONGEST_CLOCK_MS) if has_events else (1, 0)
    session.run("CREATE TABLE durak_pulse (alive_at BIGINT NOT NULL, needed_until BIGINT NOT NULL)")
    session.run("INSERT INTO durak_pulse VALUES (?, ?)", alive_at, needed_until)


def _draw_positions_from_an_identity(session: Session) -> None:
    """A serial column would need a grant on its sequence too."""
    [(sequence,)] = session.run("SELECT pg_get_serial_sequence('stored_events', 'notification_id')")
    [(start,)] = session.run(
        "SELECT greatest(nextval(?), max(notification_id) + 1) FROM stored_events", sequence
    )
    alter = "ALTER TABLE stored_events ALTER notification_id"
    session.run_each(
        f"{alter} DROP DEFAULT",
        f"DROP SEQUENCE {sequence}",
        f"{alter} ADD GENERATED BY DEFAULT AS IDENTITY (START WITH {start})",
    )


def _reshape_lobby(session: Session) -> None:
    """The tables are altered, not made again, so that their grants stay."""
    session.run_each(
        *(f"DROP INDEX durak_lobby_by_{name}" for name in ("date", "status", "preset", "both")),
        "ALTER TABLE durak_lobby ADD revision INTEGER NOT NULL DEFAULT 1",
        "DELETE FROM durak_lobby_names",
        "ALTER TABLE durak_lobby_names ADD revision INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE durak_lobby_names ADD status TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE durak_lobby_names ADD preset TEXT NOT NULL DEFAULT ''",
    )
    _refill_names(session)
    session.run_each(
        "CREATE INDEX durak_lobby_by_status ON durak_lobby (revision, status, created, id)",
        "CREATE INDEX durak_lobby_by_preset ON durak_lobby (preset, revision, status, created, id)",
        "CREATE INDEX durak_lobby_names_by_status "
        "ON durak_lobby_names (name, revision, status, created, id)",
        "CREATE INDEX durak_lobby_names_by_preset "
        "ON durak_lobby_names (name, preset, revision, status, created, id)",
    )


def _refill_names(session: Session) -> None:
    select = (
        "SELECT id, created, status, preset, summary FROM durak_lobby "
        f"WHERE id > ? ORDER BY id LIMIT {_NAMES_PAGE}"
    )
    insert = "INSERT INTO durak_lobby_names (name, id, created, status, preset) VALUES "
    after = ""
    while games := session.run(select, after):
        rows = [
            (name, *game)
            for *game, summary in games
            for name in {folded_name(player["name"]) for player in orjson.loads(summary)["players"]}
        ]
        if rows:
            places = ", ".join(["(?, ?, ?, ?, ?)"] * len(rows))
            session.run(insert + places, *(value for row in rows for value in row))
        after = games[-1][0]

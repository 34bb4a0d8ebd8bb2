"""One row: when a server could last write, and until when that matters to some game's clock.

Its table was released as `durak_pulse`, and keeps that name.
"""

from durak_api.store.batch import Statement

OUTAGES = "outages"  # the stream
READ: Statement = (
    "SELECT alive_at, needed_until, (SELECT coalesce(max(originator_version), 0) "
    "FROM stored_events WHERE originator_id = ?) FROM durak_pulse",
    (OUTAGES,),
)
_ROUND_UP_MS = 60_000  # so that most moves find nothing to change


def beat(now_ms: int, extend_ms: int = 0) -> Statement:
    sql = "UPDATE durak_pulse SET alive_at = ?, needed_until = needed_until + ?"
    return sql, (now_ms, extend_ms)


def alive_at_least(at_ms: int) -> Statement:
    return "UPDATE durak_pulse SET alive_at = ? WHERE alive_at < ?", (at_ms, at_ms)


def need_until(deadline_ms: int, now_ms: int) -> Statement:
    """A heartbeat that was not needed has rested, which is no outage."""
    until = (deadline_ms // _ROUND_UP_MS + 1) * _ROUND_UP_MS
    return (
        "UPDATE durak_pulse SET needed_until = ?, "
        "alive_at = CASE WHEN alive_at > needed_until THEN ? ELSE alive_at END "
        "WHERE needed_until < ?",
        (until, now_ms, until),
    )

"""The store's formats, and the way from each to the next.

To change the format, write a module like `format_2` and add its `upgrade` to `MIGRATIONS`. A step
that was released is never edited, and no step changes a stored event: read-only commands depend on
that to read any older format as it is.
"""

from collections.abc import Callable

from durak_api.settings import SetupError
from durak_api.store.batch import Statement
from durak_api.store.migrations import format_1, format_2, format_3, format_4
from durak_api.store.migrations.session import Session
from durak_api.store.purpose import Purpose

MIGRATIONS: tuple[Callable[[Session], None], ...] = (
    format_1.upgrade,
    format_2.upgrade,
    format_3.upgrade,
    format_4.upgrade,
)
STORE_FORMAT = len(MIGRATIONS)
FINISH_COPY: Statement = ("DELETE FROM durak_meta WHERE name = 'unfinished_copy'", ())
_BEGIN_COPY = "INSERT INTO durak_meta VALUES ('unfinished_copy', '') ON CONFLICT DO NOTHING"
_SET_FORMAT = (
    "INSERT INTO durak_meta VALUES ('format', ?) "
    "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
)


def needs_setup(session: Session, purpose: Purpose) -> bool:
    """Whether `set_up` must run. Raises `SetupError` if the database will not do at all."""
    found = _accepted_format(session, purpose)
    return purpose is Purpose.RECEIVE_COPY or (purpose is not Purpose.READ and found < STORE_FORMAT)


def set_up(session: Session, purpose: Purpose) -> None:
    """Create or migrate. The caller holds one transaction, in which nobody else sets up."""
    found = _accepted_format(session, purpose)  # another server may have come first
    if found and session.dialect == "postgres":
        session.run("LOCK TABLE stored_events")  # first, as writers do, or they could deadlock
    for number, upgrade in enumerate(MIGRATIONS[found:], found + 1):
        upgrade(session)
        session.run(_SET_FORMAT, str(number))
    if purpose is Purpose.RECEIVE_COPY:
        session.run(_BEGIN_COPY)


def _accepted_format(session: Session, purpose: Purpose) -> int:
    """0 where there is no store yet."""
    tables = session.table_names()
    if "durak_meta" not in tables:
        if "stored_events" in tables:
            raise SetupError("it is not a Durak store: its stored_events is another program's.")
        if not purpose.may_create:
            raise SetupError("it is not a Durak store.")
        return 0
    meta = dict(session.run("SELECT name, value FROM durak_meta WHERE name <> 'probe'"))
    stated = meta.get("format", "unknown")
    if stated not in (str(number) for number in range(1, STORE_FORMAT + 1)):
        raise SetupError(f"its format is {stated!s:.20}, not {STORE_FORMAT}: upgrade.")
    if purpose is not Purpose.RECEIVE_COPY:
        if "unfinished_copy" in meta:
            raise SetupError("it is an unfinished copy. Run `durak store copy` again.")
    elif "unfinished_copy" not in meta and session.run("SELECT 1 FROM stored_events LIMIT 1"):
        raise SetupError("it already holds events: copy into a new database.")
    return int(stated)

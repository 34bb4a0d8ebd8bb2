"""The append-only store: the application's recorders, for SQLite and for PostgreSQL."""

from durak_api.settings import SetupError, is_postgres
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import Store
from durak_api.util.locations import is_meant_for_a_server


def open_store(location: str, *, read_only: bool = False) -> Store:
    """Open an SQLite path or a PostgreSQL URL. Unless `read_only`, it is set up or migrated."""
    return open_for(Purpose.READ if read_only else Purpose.SERVE, location)


def open_for(purpose: Purpose, location: str) -> Store:
    if is_postgres(location):
        from durak_api.store.postgres.store import PostgresStore

        return PostgresStore(location, purpose)
    if is_meant_for_a_server(location):  # it is not echoed, since it may hold a password
        raise SetupError("The database must be an SQLite path, or a URL that starts postgresql://.")
    from durak_api.store.sqlite.store import SQLiteStore

    return SQLiteStore(location, purpose)

"""The append-only store, on `eventsourcing`'s SQLite or PostgreSQL recorder."""

from durak_api.settings import SetupError, is_postgres
from durak_api.store.base import Store
from durak_api.store.errors import StoreUnavailable


def open_store(location: str, *, read_only: bool = False) -> Store:
    """Open an SQLite path or a PostgreSQL URL. Unless `read_only`, a new store is set up."""
    store: Store
    if is_postgres(location):
        from durak_api.store.postgres import PostgresStore

        store = PostgresStore(location, read_only)
    elif "://" in location:
        scheme = location.partition("://")[0]
        raise SetupError(f"Cannot open a {scheme}:// database: give a path or a postgresql:// URL.")
    else:
        from durak_api.store.sqlite import SQLiteStore

        store = SQLiteStore(location, read_only)
    try:
        store.prepare()
    except (StoreUnavailable, SetupError) as error:
        store.close()
        raise SetupError(f"Cannot open the database {store.name}: {error}") from None
    return store

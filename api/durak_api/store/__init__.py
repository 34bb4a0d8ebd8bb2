"""The append-only store, on `eventsourcing`'s SQLite or PostgreSQL recorder."""

import re

from durak_api.settings import SetupError, is_postgres
from durak_api.store.base import Store
from durak_api.store.errors import StoreUnavailable

_MEANT_FOR_A_SERVER = re.compile(r"://|^postgres(ql)?(:|//)|(^| )(host|dbname|user|password)=")


def open_store(location: str, *, read_only: bool = False) -> Store:
    """Open an SQLite path or a PostgreSQL URL. Unless `read_only`, a new store is set up."""
    store: Store
    if is_postgres(location):
        from durak_api.store.postgres import PostgresStore

        store = PostgresStore(location, read_only)
    elif _MEANT_FOR_A_SERVER.search(location):  # it is not echoed, since it may hold a password
        raise SetupError("The database must be an SQLite path, or a URL that starts postgresql://.")
    else:
        from durak_api.store.sqlite import SQLiteStore

        store = SQLiteStore(location, read_only)
    try:
        store.prepare()
    except (StoreUnavailable, SetupError) as error:
        store.close()
        raise SetupError(f"Cannot open the database {store.name}: {error}") from None
    return store


def open_existing_store(location: str) -> Store:
    """Open for writing, where a mistyped path must not become a new store."""
    open_store(location, read_only=True).close()
    return open_store(location)

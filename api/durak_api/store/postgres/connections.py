"""Connections to PostgreSQL, and their pool."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg_pool import ConnectionPool

from durak_api.store.batch import Statement
from durak_api.store.migrations import STORE_FORMAT
from durak_api.store.postgres.address import Address
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import PATIENCE_SECONDS

T = TypeVar("T")
_POOL_SIZE = 6
_SILENCE_SECONDS = 2.5  # more than a lock is waited for, and with the wait for a connection under 5


class PromptConnection(psycopg.Connection[Any]):
    """Hangs up on a server that stays silent.

    No timeout of PostgreSQL's or libpq's covers a frozen server, or a commit that waits for its
    standby. Nor is the query cancelled: that would end the wait by showing the commit, unconfirmed.
    """

    def wait(self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        return super().wait(self._until_silent(gen), *arguments, **options)

    def _until_silent(self, exchange: PQGen[T]) -> PQGen[T]:
        heard = time.monotonic()
        try:
            awaited = next(exchange)
            while True:
                overdue = time.monotonic() - heard > _SILENCE_SECONDS  # so it gets one more look
                ready = yield awaited  # psycopg wakes this ten times a second, with nothing ready
                if ready:
                    heard = time.monotonic()
                elif overdue:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"no answer in {_SILENCE_SECONDS} seconds")
                awaited = exchange.send(ready)
        except StopIteration as finished:
            result: T = finished.value
            return result


def new_pool(address: Address, schema: str, purpose: Purpose) -> ConnectionPool[Any]:
    """It is not open yet."""
    is_server = purpose is Purpose.SERVE  # a command's query may rightly take minutes
    return ConnectionPool(
        kwargs=address.parameters,
        connection_class=PromptConnection if is_server else psycopg.Connection,
        configure=_configuring(schema, purpose),
        min_size=1,
        max_size=_POOL_SIZE,
        timeout=PATIENCE_SECONDS,
        reconnect_timeout=2 * PATIENCE_SECONDS,  # keeps its back-off short
        open=False,
    )


def for_psycopg(statement: Statement) -> tuple[str, tuple[Any, ...] | None]:
    sql, values = statement
    return (sql.replace("?", "%s"), values) if values else (sql, None)


def run(connection: psycopg.Connection[Any], statement: Statement) -> list[tuple[Any, ...]]:
    cursor = connection.cursor()
    cursor.execute(*for_psycopg(statement))
    return cursor.fetchall() if cursor.rownumber is not None else []


def stay_in_schema(connection: psycopg.Connection[Any], schema: str) -> None:
    """A schema that is created later, earlier on the path, then changes nothing."""
    connection.execute("SELECT set_config('search_path', quote_ident(%s), false)", (schema,))


def _configuring(schema: str, purpose: Purpose) -> Callable[[psycopg.Connection[Any]], None]:
    settings = {
        "durak.server_format": STORE_FORMAT,
        "lock_timeout": f"{PATIENCE_SECONDS}s",
        "default_transaction_isolation": "read committed",
        "client_min_messages": "warning",  # an unconfirmed commit is only a warning
    }
    if purpose is Purpose.READ:
        settings["default_transaction_read_only"] = "on"

    def configure(connection: psycopg.Connection[Any]) -> None:
        connection.autocommit = True
        connection.execute(";".join(f"SET {name} = '{value}'" for name, value in settings.items()))
        stay_in_schema(connection, schema)

    return configure

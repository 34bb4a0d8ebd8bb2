"""Connections to PostgreSQL, and their pool."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from eventsourcing.postgres import PostgresDatastore
from psycopg.abc import PQGen
from psycopg.rows import dict_row, tuple_row

from durak_api.store.base import PATIENCE_SECONDS
from durak_api.store.migrations import STORE_FORMAT
from durak_api.store.postgres.address import Address
from durak_api.store.purpose import Purpose
from durak_api.store.read_models.lobby import Statement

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


class Datastore(PostgresDatastore):
    def __init__(self, address: Address, schema: str, purpose: Purpose) -> None:
        self._configure = _configuring(schema, purpose)
        super().__init__(
            dbname="",
            host="",
            port="",
            user="",
            password="",
            connect_timeout=PATIENCE_SECONDS,
            max_overflow=_POOL_SIZE - 1,
            originator_id_type="text",
        )
        self.schema = schema.replace("%", "%%")  # the recorder puts it in statements with `%s`
        self.pool.kwargs = {**address.parameters, "row_factory": dict_row}  # all that the URL says
        self.pool.reconnect_timeout = 2 * PATIENCE_SECONDS  # keeps its back-off short
        if purpose is Purpose.SERVE:  # a command's query may rightly take minutes
            self.pool.connection_class = PromptConnection

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        return self._configure

    def register_type_adapters(self) -> None:
        """Appends use no composite type, and the library's look-up leaves the schema unquoted."""


def for_psycopg(statement: Statement) -> tuple[str, tuple[Any, ...] | None]:
    sql, values = statement
    return (sql.replace("?", "%s"), values) if values else (sql, None)


def run(connection: psycopg.Connection[Any], statement: Statement) -> list[tuple[Any, ...]]:
    cursor = connection.cursor(row_factory=tuple_row)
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

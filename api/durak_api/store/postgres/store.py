"""Reads, appends and notifications."""

import contextlib
import time
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import orjson
import psycopg

from durak.errors import DurakError
from durak_api.settings import SetupError
from durak_api.store.batch import Batch, Statement
from durak_api.store.errors import Conflict, Diverged, Rejected, StoreUnavailable
from durak_api.store.postgres.address import Address
from durak_api.store.postgres.connections import PromptConnection, for_psycopg, new_pool, run
from durak_api.store.postgres.setup import prepare
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import Store

T = TypeVar("T")
_NOTIFY_GAP_SECONDS = 0.01  # under load, one look at the log serves many notifications
_OWN_APPENDS_SECONDS = 0.2
_STATEMENTS_PER_MESSAGE = 100
_DIVERGED, _UNEXPECTED_VERSION = "DK001", "DK002"  # raised by durak_append
_BAD_REQUEST_CLASSES = ("22", "23", "54", "P0")  # a value, a constraint, a size limit, a trigger
# The lock that the log's trigger takes for every insert. It is held until the commit.
_LOCK_THE_LOG: Statement = (
    "SELECT pg_advisory_xact_lock(?, 'stored_events'::regclass::oid::integer)",
    (int.from_bytes(b"dura"),),
)


class PostgresStore(Store):
    position_column = "notification_id"

    def __init__(self, url: str, purpose: Purpose) -> None:
        self._address = address = Address(url)
        self._listener: psycopg.Connection[Any] | None = None
        self._own_backends = WeakKeyDictionary[psycopg.Connection[Any], int]()
        cannot_open = f"Cannot open the database {address.name}"
        try:
            connection = psycopg.connect(autocommit=True, **address.parameters)
        except (psycopg.Error, UnicodeError) as error:
            raise SetupError(f"{cannot_open}: {address.why_unreachable(error)}") from None
        try:
            with connection:
                schema = prepare(connection, purpose)
            self._pool = new_pool(address, schema, purpose)
            self._pool.open(wait=True, timeout=10)
        except (psycopg.Error, SetupError) as error:
            raise SetupError(f"{cannot_open}: {_first_line(error)}") from None
        super().__init__(address.name)

    def size_in_bytes(self) -> int:
        sql = (
            "SELECT sum(pg_total_relation_size(quote_ident(tablename))) FROM pg_tables "
            "WHERE schemaname = current_schema() AND tablename ~ '^(durak_|stored_events$)'"
        )
        return int(self.query((sql, ()))[0][0])

    def await_change(self) -> None:
        self._guarded(self._listen)

    def close(self) -> None:
        self._stop_listening()
        self._pool.close()

    def _listen(self) -> None:
        try:
            if self._listener is None:
                parameters = self._address.parameters
                self._listener = PromptConnection.connect(autocommit=True, **parameters)
                self._listener.execute("LISTEN stored_events")
                self._pool.check()  # after an outage its connections are dead too
                return  # something may have been missed
            self._await_another_writer(self._listener)
        except psycopg.Error:
            self._stop_listening()
            raise

    def _await_another_writer(self, listener: psycopg.Connection[Any]) -> None:
        """This process knows its own appends, so it looks at those only now and then."""
        look_at = time.monotonic() + 1
        while (left := look_at - time.monotonic()) > 0:
            time.sleep(_NOTIFY_GAP_SECONDS)
            senders = {each.pid for each in listener.notifies(timeout=left, stop_after=1)}
            if senders - set(self._own_backends.values()):
                return
            look_at = min(look_at, time.monotonic() + _OWN_APPENDS_SECONDS)

    def _stop_listening(self) -> None:
        if self._listener is not None:
            with contextlib.suppress(psycopg.Error):
                self._listener.close()
            self._listener = None

    def _attempt(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except psycopg.Error as error:
            raise _as_ours(error) from None

    def _select(self, statement: Statement) -> list[tuple[Any, ...]]:
        with self._pool.connection() as connection:
            return run(connection, statement)

    def _write(self, batch: Batch) -> None:
        """One message, which PostgreSQL runs as one transaction.

        The log's lock comes first. Otherwise another server could commit between the checks of
        the streams' versions and the insert.
        """
        statements = [_LOCK_THE_LOG, _append_statement(batch), *batch.statements]
        warned_by: list[str | None] = []

        def note(warning: psycopg.errors.Diagnostic) -> None:
            warned_by.append(warning.source_function)  # its text may be in any language

        with self._pool.connection() as connection:
            self._own_backends[connection] = connection.info.backend_pid
            connection.add_notice_handler(note)
            try:
                _send(connection, statements)
            finally:
                connection.remove_notice_handler(note)
        if "SyncRepWaitForLSN" in warned_by:  # someone cancelled the wait, which counts as success
            raise StoreUnavailable("the standby did not confirm the commit")

    def _write_planned(self, plan: Callable[[], Iterable[Statement]]) -> None:
        with self._pool.connection() as connection, connection.transaction():
            _send(connection, [_LOCK_THE_LOG])
            statements = iter(plan())
            while some := list(islice(statements, _STATEMENTS_PER_MESSAGE)):
                _send(connection, some)


def _send(connection: psycopg.Connection[Any], statements: Iterable[Statement]) -> None:
    """In one message."""
    cursor = psycopg.ClientCursor(connection)
    cursor.execute(";".join(cursor.mogrify(*for_psycopg(each)) for each in statements))


def _append_statement(batch: Batch) -> Statement:
    """The rows travel as JSON, which is far cheaper for psycopg than arrays of records."""
    heads = [
        {"stream": head.stream, "version": head.version, "hash": head.stored_hash.hex()}
        for head in batch.heads
    ]
    events = [
        {
            "stream": event.originator_id,
            "version": event.originator_version,
            "topic": event.topic,
            "state": event.state.hex(),
        }
        for event in batch.events
    ]
    expected = [each._asdict() for each in batch.expected]
    parts = tuple(orjson.dumps(part).decode() for part in (heads, expected, events))
    return "SELECT durak_append(?, ?, ?)", parts


def _as_ours(error: psycopg.Error) -> DurakError:
    if error.sqlstate == _DIVERGED:
        return Diverged(error.diag.message_detail)
    if error.sqlstate == _UNEXPECTED_VERSION:
        return Conflict()
    taken = isinstance(error, psycopg.errors.UniqueViolation)
    if taken and error.diag.constraint_name == "stored_events_pkey":
        return Conflict()
    bad_value = isinstance(error, psycopg.DataError)  # psycopg's own has no SQLSTATE
    if bad_value or (error.sqlstate or "").startswith(_BAD_REQUEST_CLASSES):
        return Rejected(_first_line(error))
    return StoreUnavailable(_first_line(error))


def _first_line(error: Exception) -> str:
    """Later lines of a database's message can quote the row, hidden cards and all."""
    return str(error).partition("\n")[0]

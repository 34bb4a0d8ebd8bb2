"""A database as a migration sees it."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from durak_api.store.batch import Statement


class Session(NamedTuple):
    dialect: Literal["sqlite", "postgres"]
    execute: Callable[[Statement], list[tuple[Any, ...]]]

    def run(self, sql: str, *values: Any) -> list[tuple[Any, ...]]:
        return self.execute((sql, values))

    def run_each(self, *statements: str) -> None:
        for sql in statements:
            self.run(sql)

    def table_names(self) -> set[str]:
        sql = {
            "sqlite": "SELECT name FROM sqlite_master",
            "postgres": "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
        }
        return {name for (name,) in self.run(sql[self.dialect])}

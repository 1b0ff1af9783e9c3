"""Debezium's MySQL and MariaDB connectors, whose binlog gives whole rows."""

from collections.abc import Iterable
from typing import ClassVar

from cdclint.capture import schemas
from cdclint.capture.modes import SHARED_MODES, SNAPSHOT_MODES, TIME_PRECISIONS, Mode, always
from cdclint.capture.mysql.types import CHANGED_TYPES, TEXT, MySqlTypes
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import ALWAYS, Span, before, since
from cdclint.capture.source_connector import Claim, Selection, SourceConnector
from cdclint.capture.tuning import BOOLEAN, FAILURE_MODES, whole_number
from cdclint.model.catalog import Catalog, Column, ColumnType, Default, Table
from cdclint.model.config import Connector
from cdclint.model.message import Schema, Step

_SNAPSHOT_MODES = {
    **SNAPSHOT_MODES,
    "when_needed": ALWAYS,
    "never": before(3, 6),
    **dict.fromkeys(("schema_only", "schema_only_recovery"), before(3, 3)),
    **dict.fromkeys(("always", "recovery", "custom"), since(2, 6)),
}
_LOCKING_MODES = (
    "minimal", "extended", "none", "custom", "minimal_percona", "minimal_at_least_once",
    "minimal_percona_no_table_locks",
)  # fmt: skip
_ONE_TASK = since(1, 5)


class MySql(SourceConnector):
    classes: ClassVar = {
        "mysql": "io.debezium.connector.mysql.MySqlConnector",
        "mariadb": "io.debezium.connector.mariadb.MariaDbConnector",
    }
    level = "database"
    modes: ClassVar = SHARED_MODES | {
        "bigint.unsigned.handling.mode": Mode("long", always("long", "precise")),
        "snapshot.mode": Mode("initial", _SNAPSHOT_MODES),
        "time.precision.mode": Mode("adaptive_time_microseconds", TIME_PRECISIONS),
    }
    choices: ClassVar = {
        "include.query": BOOLEAN,
        "include.schema.changes": BOOLEAN,
        "inconsistent.schema.handling.mode": FAILURE_MODES,
        "snapshot.locking.mode": _LOCKING_MODES,
    }
    source_fields = (
        ("table", schemas.STRING, ALWAYS),
        ("server_id", schemas.INT64, ALWAYS),
        ("gtid file", schemas.STRING, ALWAYS),
        ("pos", schemas.INT64, ALWAYS),
        ("row", schemas.INT32, ALWAYS),
        ("thread", schemas.INT64, ALWAYS),
        ("query", schemas.STRING, ALWAYS),
    )

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        super().__init__(options, catalog, selection)
        self.name = "mariadb" if "mariadb" in options.connector.class_name.lower() else "mysql"
        self._types = MySqlTypes(options, self.name == "mariadb")
        tasks = whole_number(options.stated("tasks.max")) or 1
        if tasks > 1 and _ONE_TASK.covers(options.release):
            problem = f"tasks.max is {tasks}, and this connector takes only one task."
            options.refuse("tasks.max", problem, "set tasks.max to 1")

    @staticmethod
    def claims(connector: Connector) -> Iterable[Claim]:
        server = {"database.hostname": "", "database.port": "3306"}
        outcome = "The server drops one replica when another connects with its id."
        yield Claim("database.server.id", "", outcome, server)

    @staticmethod
    def changes(table: Table) -> Iterable[Span]:
        used = {column.type.name for column in table.columns if column.type}
        return (CHANGED_TYPES[name] for name in used & CHANGED_TYPES.keys())

    @staticmethod
    def is_built_in(table: Table) -> bool:
        return table.schema.lower() in ("mysql", "sys", "information_schema", "performance_schema")

    @staticmethod
    def is_maskable(column_type: ColumnType) -> bool:
        return column_type.name in (*TEXT, "enum", "set")

    def source_database(self, table: Table) -> str | None:
        return table.schema

    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        return self._types.schema(column_type)

    def keeps_default(self, column: Column, default: Default, column_type: ColumnType) -> bool:
        sql = default.sql.lower()
        if sql.startswith(("current_timestamp", "now(", "localtime")):
            # It becomes the epoch, which in a timestamp that may be null stands for null.
            return column_type.name == "datetime" or not column.nullable
        return default.constant and not sql.startswith("(") and column_type.name != "json"

    def fallback_keys(self, table: Table) -> Iterable[tuple[str, ...]]:
        required = {column.name for column in table.columns if not column.nullable}
        # MySQL lists the keys on whole columns first.
        keys = sorted(table.unique_keys, key=lambda key: key.prefixed)
        return (key.columns for key in keys if required.issuperset(key.columns))

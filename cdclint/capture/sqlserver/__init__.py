"""Debezium's SQL Server connector, which reads the change tables of SQL Server's own CDC."""

from collections.abc import Iterable
from typing import ClassVar

from cdclint.capture import schemas
from cdclint.capture.modes import SHARED_MODES, SNAPSHOT_MODES, TIME_PRECISIONS, Mode, always
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import ALWAYS, Span, before, since
from cdclint.capture.source_connector import Selection, SourceConnector, TableLog
from cdclint.capture.sqlserver import databases, instances, types
from cdclint.capture.tuning import BOOLEAN
from cdclint.model.catalog import Catalog, Column, ColumnType, Default, Table
from cdclint.model.message import Schema, Step

_SNAPSHOT_MODES = {
    **SNAPSHOT_MODES,
    "initial_only": since(1, 3),
    "initial_schema_only": before(1, 2),
    "schema_only": before(3, 3),
    **dict.fromkeys(("always", "recovery", "when_needed", "custom"), since(2, 6)),
    "when_needed_no_data": since(3, 6),
}
_ISOLATION_MODES = (
    "exclusive",
    "snapshot",
    "repeatable_read",
    "read_committed",
    "read_uncommitted",
)


class SqlServer(SourceConnector):
    name = "sqlserver"
    classes: ClassVar = {"sqlserver": "io.debezium.connector.sqlserver.SqlServerConnector"}
    level = "schema"
    topics_name_database = True
    validates_level_lists = False
    modes: ClassVar = SHARED_MODES | {
        "snapshot.mode": Mode("initial", _SNAPSHOT_MODES),
        "time.precision.mode": Mode("adaptive", always("adaptive") | TIME_PRECISIONS),
    }
    choices: ClassVar = {
        "data.query.mode": ("function", "direct"),
        "include.schema.changes": BOOLEAN,
        "snapshot.isolation.mode": _ISOLATION_MODES,
    }
    source_fields = (
        ("schema table change_lsn commit_lsn", schemas.STRING, ALWAYS),
        ("event_serial_no", schemas.INT64, ALWAYS),
    )
    exclusions = staticmethod(databases.exclusions)
    omission = staticmethod(instances.omission)

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        super().__init__(options, catalog, selection)
        self._modal = schemas.ModalTypes(options)
        self._databases = databases.Databases(options, catalog)
        self.omits_database = self._databases.single_partition
        databases.refuse_bad_names(options)
        instances.report_readiness(options, catalog, selection)

    @staticmethod
    def changes(table: Table) -> Iterable[Span]:
        return (databases.MULTI_PARTITION_ONLY,)

    @staticmethod
    def is_built_in(table: Table) -> bool:
        return table.schema.lower() in ("cdc", "sys") or table.name.lower() == "systranschemas"

    @staticmethod
    def is_maskable(column_type: ColumnType) -> bool:
        return column_type.name in types.STRINGS

    def copies(self, table: Table) -> Iterable[Table]:
        return self._databases.copies(table)

    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        return types.schema(self._modal, column, column_type)

    def keeps_default(self, column: Column, default: Default, column_type: ColumnType) -> bool:
        """For a bit or a text, Debezium makes some value even of an expression like `newid()`."""
        if column_type.name == "xml" or not since(1, 3).covers(self.options.release):
            return False
        return default.constant or column_type.name in (*types.TEXT, "bit")

    def fallback_keys(self, table: Table) -> Iterable[tuple[str, ...]]:
        keys = table.unique_keys if since(1, 4).covers(self.options.release) else ()
        return (key.columns for key in sorted(keys, key=lambda key: key.name.lower()))

    def log(self, table: Table) -> TableLog:
        return instances.change_table(self.options, self.catalog, table)

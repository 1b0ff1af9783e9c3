"""Debezium's Oracle connector, which reads the redo log."""

from collections.abc import Iterable
from typing import ClassVar

from cdclint.capture import schemas
from cdclint.capture.modes import OFF, SHARED_MODES, SNAPSHOT_MODES, TIME_PRECISIONS, Mode, always
from cdclint.capture.options import SourceOptions
from cdclint.capture.oracle import redo, types
from cdclint.capture.releases import ALWAYS, Span, before, since
from cdclint.capture.source_connector import Selection, SourceConnector, TableLog
from cdclint.capture.tuning import BOOLEAN
from cdclint.model.catalog import Catalog, Column, ColumnType, Default, Table
from cdclint.model.message import Schema, Step
from cdclint.model.record import replace

_SNAPSHOT_MODES = {
    **SNAPSHOT_MODES,
    **dict.fromkeys(("schema_only", "schema_only_recovery"), before(3, 3)),
    **dict.fromkeys(("recovery", "when_needed", "custom"), since(2, 6)),
    "always": since(2, 1),
}
_BUILT_IN = """appqossys audsys ctxsys dvsys dbsfwuser dbsnmp ggsharedcap gsmadmin_internal lbacsys
    mdsys ojvmsys olapsys orddata ordsys outln sys system vecsys wmsys xdb""".split()  # noqa: SIM905
_STRATEGIES = ("online_catalog", "redo_log_catalog", "hybrid", "dictionary_from_file")
_NOT_WITH_LOBS = (
    ("log.mining.strategy", "hybrid", since(2, 7)),
    ("log.mining.include.redo.sql", "true", since(2, 7)),
    ("log.mining.buffer.deferred.transaction.start", "true", since(3, 6)),
)


class Oracle(SourceConnector):
    name = "oracle"
    classes: ClassVar = {"oracle": "io.debezium.connector.oracle.OracleConnector"}
    level = "schema"
    schemas_are_users = True
    validates_level_lists = False
    modes: ClassVar = SHARED_MODES | {
        "interval.handling.mode": Mode("numeric", always("numeric", "string")),
        "legacy.decimal.handling.strategy": OFF,
        "lob.enabled": OFF,
        "snapshot.mode": Mode("initial", _SNAPSHOT_MODES),
        "time.precision.mode": Mode("adaptive", always("adaptive") | TIME_PRECISIONS),
    }
    choices: ClassVar = {
        "database.connection.adapter": ("logminer", "logminer_unbuffered", "xstream", "olr"),
        "include.schema.changes": BOOLEAN,
        "log.mining.strategy": _STRATEGIES,
        "snapshot.locking.mode": ("shared", "none", "custom"),
    }
    source_fields = (
        ("schema table txId scn commit_scn lcr_position", schemas.STRING, ALWAYS),
        ("rs_id", schemas.STRING, since(2, 0)),
        ("ssn", schemas.INT64, since(2, 0)),
        ("redo_thread", schemas.INT32, since(2, 0)),
        ("user_name", schemas.STRING, since(2, 0)),
        ("redo_sql", schemas.STRING, since(2, 6)),
        ("row_id", schemas.STRING, since(2, 7)),
        ("commit_ts_ms", schemas.INT64, since(3, 1)),
        ("start_scn", schemas.STRING, since(3, 1)),
        ("start_ts_ms", schemas.INT64, since(3, 1)),
        ("txSeq", schemas.INT64, since(3, 2)),
    )

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        super().__init__(options, catalog, selection)
        self._types = types.OracleTypes(options)
        self._database = options.stated("database.pdb.name") or options.stated("database.dbname")
        self._refuse_conflicts()
        redo.report_logging(options, catalog, selection)

    def _refuse_conflicts(self) -> None:
        options = self.options
        for key, value, span in _NOT_WITH_LOBS if options.mode("lob.enabled") == "true" else ():
            if options.connector.text(key).lower() == value and span.covers(options.release):
                options.refuse(key, f"{key}={value} is set beside lob.enabled=true.", "change one")
        key = "signal.data.collection"
        if (options.stated(key) or "..").count(".") < 2 and since(3, 2).covers(options.release):
            options.refuse(key, f"{key} lacks the database.", "write it as database.schema.table")

    @staticmethod
    def changes(table: Table) -> Iterable[Span]:
        return (types.WHOLE_NUMBERS_FOLLOW_THE_MODE,)

    @staticmethod
    def is_built_in(table: Table) -> bool:
        return table.schema.lower() in _BUILT_IN or table.name == "LOG_MINING_FLUSH"

    @staticmethod
    def is_maskable(column_type: ColumnType) -> bool:
        return column_type.name in types.TEXT

    def copies(self, table: Table) -> Iterable[Table]:
        return (replace(table, database=self._database and self._database.strip().upper()),)

    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        return self._types.schema(column, column_type)

    def keeps_default(self, column: Column, default: Default, column_type: ColumnType) -> bool:
        return default.constant and column_type.name in (*types.TEXT, *types.NUMBERS)

    def log(self, table: Table) -> TableLog:
        return redo.table_log(self.options, table)

"""Debezium's Postgres connector, whose change events can hold less than its snapshot."""

import re
from collections.abc import Iterable, Mapping
from typing import ClassVar

from cdclint.capture import schemas
from cdclint.capture.modes import OFF, SHARED_MODES, SNAPSHOT_MODES, TIME_PRECISIONS, Mode, always
from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.names import name_changes
from cdclint.capture.postgres.types import PostgresTypes, keeps_default, type_changes
from cdclint.capture.postgres.wal import Wal
from cdclint.capture.releases import ALWAYS, Span, before, since
from cdclint.capture.source_connector import Claim, Selection, SourceConnector, TableLog
from cdclint.capture.tuning import BOOLEAN
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Column, ColumnType, Default, Table, TypeKind
from cdclint.model.config import Connector
from cdclint.model.message import Field, Schema, Step
from cdclint.model.version import Version

_SNAPSHOT_MODES = {
    **SNAPSHOT_MODES,
    **always("always", "custom"),
    "exported": before(2, 0),
    "never": before(3, 3),
    "when_needed": since(2, 6),
}
_PLUGINS = always("pgoutput", "decoderbufs") | {
    f"wal2json{variant}": before(2, 0) for variant in ("", "_rds", "_streaming", "_rds_streaming")
}
_AUTOCREATE_MODES = always("all_tables", "filtered", "disabled") | {"no_tables": since(3, 0)}
_HAS_NO_FILLER = since(3, 5)
"""From 3.5.1, a timestamp that the WAL leaves out stays null, though its field is required."""
_COPIES_DEFAULTS = since(1, 6)
_FAILS_ON_ENUM_DOMAINS = Span(Version(1, 2), Version(3, 7))


class Postgres(SourceConnector):
    name = "postgresql"
    classes: ClassVar = {"postgres": "io.debezium.connector.postgresql.PostgresConnector"}
    level = "schema"
    late_built_ins: ClassVar = {"spatial_ref_sys": since(1, 9)}
    modes: ClassVar = SHARED_MODES | {
        "hstore.handling.mode": Mode("json", always("json", "map")),
        "include.unknown.datatypes": OFF,
        "interval.handling.mode": Mode("numeric", always("numeric", "string")),
        "plugin.name": Mode("decoderbufs", _PLUGINS),
        "publication.autocreate.mode": Mode("all_tables", _AUTOCREATE_MODES),
        "publish.via.partition.root": OFF,
        "snapshot.mode": Mode("initial", _SNAPSHOT_MODES),
        "time.precision.mode": Mode("adaptive", always("adaptive") | TIME_PRECISIONS),
    }
    choices: ClassVar = {"slot.drop.on.stop": BOOLEAN}
    source_fields = (
        ("schema table", schemas.STRING, ALWAYS),
        ("txId lsn xmin", schemas.INT64, ALWAYS),
        ("origin", schemas.STRING, since(3, 5)),
        ("origin_lsn", schemas.INT64, since(3, 5)),
    )

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        super().__init__(options, catalog, selection)
        self._types = PostgresTypes(options)
        self._wal = Wal(options, catalog, selection)
        _check_slot_name(options)
        _check_enum_domains(options, catalog)

    @staticmethod
    def claims(connector: Connector) -> Iterable[Claim]:
        server = {"database.hostname": "", "database.port": "5432"}
        outcome = "A replication slot serves one reader, so whichever starts second fails."
        yield Claim("slot.name", "debezium", outcome, server)
        if connector.text("publication.autocreate.mode").lower() == "filtered":
            outcome = "Each sets it to its own tables as it starts, and the other's stop streaming."
            database = server | {"database.dbname": ""}
            yield Claim("publication.name", "dbz_publication", outcome, database)

    @staticmethod
    def changes(table: Table) -> Iterable[Span]:
        for kind in filter(None, [column.type for column in table.columns]):
            yield _FAILS_ON_ENUM_DOMAINS if _is_enum_domain(kind) else type_changes(kind)
        yield from name_changes(table)
        yield from filter(None, [Postgres.late_built_ins.get(table.name)])

    @staticmethod
    def is_built_in(table: Table) -> bool:
        schema = table.schema.lower()
        return schema in ("pg_catalog", "information_schema") or table.name == "spatial_ref_sys"

    @staticmethod
    def is_maskable(column_type: ColumnType) -> bool:
        text = column_type.name in ("text", "varchar", "bpchar", "char", "name")
        return not column_type.dimensions and (text or column_type.kind is TypeKind.ENUM)

    def source_database(self, table: Table) -> str | None:
        return self.options.stated("database.dbname")

    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        captured = table.qualified_name in self.selection.captured
        return self._types.schema(column, column_type, captured)

    def keeps_default(self, column: Column, default: Default, column_type: ColumnType) -> bool:
        return _COPIES_DEFAULTS.covers(self.options.release) and keeps_default(default, column_type)

    def fallback_keys(self, table: Table) -> Iterable[tuple[str, ...]]:
        # The JDBC driver lists indexes by name, each with its INCLUDE columns.
        keys = sorted(table.unique_keys, key=lambda key: key.name)
        return (tuple(dict.fromkeys(key.columns + key.included)) for key in keys)

    def log(self, table: Table) -> TableLog:
        return self._wal.log(table)

    def check_deletes(self, log: TableLog, fields: Mapping[str, Field]) -> None:
        options, mode = self.options, "time.precision.mode"
        if not (log.old_columns and log.filler and _HAS_NO_FILLER.covers(options.release)):
            return
        for column, field in fields.items():
            is_filled = field.optional or field.has_default or column in log.old_columns
            if not is_filled and field.schema.logical == "io.debezium.time.NanoTimestamp":
                message = (
                    f"{mode} is nanoseconds, and a delete from {log.table.qualified_name} has no"
                    f" value for {column}, which is NOT NULL.\nFrom Debezium 3.5.1, the connector"
                    " fails at the first delete."
                )
                fix = f"set {mode} to microseconds, or {log.filler.fix}"
                # The table may never see a delete.
                options.report(FaultKind.REFUSED, mode, message, fix, proven=False)
                return


def _check_slot_name(options: SourceOptions) -> None:
    name = options.stated("slot.name")
    if name is not None and not re.fullmatch("[a-z0-9_]{1,63}", name):
        problem = f'slot.name is "{name}", which Postgres does not take for a slot.'
        options.refuse("slot.name", problem, "use up to 63 lower-case letters, digits and _")


def _check_enum_domains(options: SourceOptions, catalog: Catalog) -> None:
    """Debezium takes such a domain for an enum, and fails to find its labels as it starts."""
    columns = (column for table in catalog.tables.values() for column in table.columns)
    for column in columns if _FAILS_ON_ENUM_DOMAINS.covers(options.release) else ():
        if (kind := column.type) and _is_enum_domain(kind):
            problem = (
                f"{kind.domain} is a domain over an enum, which Debezium cannot load even if no"
                " captured table uses it."
            )
            fix = f"give {column.name} the type {kind.name}, and drop the domain"
            options.refuse(column.typed_at, problem, fix)


def _is_enum_domain(column_type: ColumnType) -> bool:
    """A domain over an array of an enum does not count."""
    if not column_type.domain or column_type.kind is not TypeKind.ENUM:
        return False
    return column_type.array_of_domain or not column_type.dimensions

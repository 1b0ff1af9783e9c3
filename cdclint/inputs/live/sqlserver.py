"""A running SQL Server database's catalog and capture instances, from `sys` and `cdc`."""

from collections.abc import Iterator

from cdclint.inputs.live.fragments import cursor_over, default_of
from cdclint.model.catalog import (
    AutoIncrement,
    CaptureInstance,
    Catalog,
    ChangeDataCapture,
    Column,
    Generated,
    Table,
    UniqueKey,
)
from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.sources.sqlserver.type_names import read_type
from cdclint.sql.dialects import SQL_SERVER
from cdclint.systems.session import Row, Session, by_first_column

_DATABASE = "SELECT name, is_cdc_enabled FROM sys.databases WHERE name = DB_NAME()"
_TABLES = """
    SELECT t.object_id, s.name, t.name, t.is_tracked_by_cdc
    FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
    WHERE t.is_ms_shipped = 0 ORDER BY s.name, t.name"""
# An alias type is named by its base. A CLR type, such as geography, has none.
_COLUMNS = """
    SELECT c.object_id, c.column_id, c.name, COALESCE(b.name, u.name), c.max_length, c.precision,
        c.scale, c.is_nullable, c.is_identity, k.is_persisted, d.definition
    FROM sys.columns c JOIN sys.tables t ON t.object_id = c.object_id
    LEFT JOIN sys.types u ON u.user_type_id = c.user_type_id
    LEFT JOIN sys.types b ON b.user_type_id = c.system_type_id
    LEFT JOIN sys.computed_columns k ON k.object_id = c.object_id AND k.column_id = c.column_id
    LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
    ORDER BY c.object_id, c.column_id"""
_KEYS = """
    SELECT i.object_id, i.name, i.is_primary_key, i.has_filter, c.name
    FROM sys.indexes i
    JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
    JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
    WHERE i.is_unique = 1 AND k.key_ordinal > 0 ORDER BY i.object_id, i.index_id, k.key_ordinal"""
_INSTANCES = """
    SELECT t.source_object_id, t.capture_instance, t.role_name, c.column_id, c.column_name
    FROM cdc.change_tables t JOIN cdc.captured_columns c ON c.object_id = t.object_id
    ORDER BY t.create_date"""


def read_catalog(session: Session) -> Catalog:
    ((database, enabled),) = session.rows(_DATABASE)
    columns, keys = by_first_column(session.rows(_COLUMNS)), by_first_column(session.rows(_KEYS))
    captured = session.rows_if_allowed(_INSTANCES) if enabled else []
    instances, tables = by_first_column(captured or ()), {}
    for number, schema, name, tracked in list(session.rows(_TABLES)):
        at = session.address.at(f"{schema}.{name}")
        unique = {
            UniqueKey(key, tuple(row[2] for row in rows), at, bool(rows[0][1])): rows[0][0]
            for key, rows in by_first_column(keys[number]).items()
        }
        tables[at.name] = Table(
            schema,
            name,
            tuple(_column(row, at) for row in columns[number]),
            at,
            next((key.columns for key, primary in unique.items() if primary), ()),
            unique_keys=tuple(key for key, primary in unique.items() if not primary),
            database=database,
            capture_instances=tuple(_instances(instances[number], columns[number], at)),
            cdc_disabled_at=None if tracked else at,
        )
    server = session.address.at()
    reason = "This user cannot read cdc.change_tables, so the capture instances are not checked."
    hidden = Unknown(server, reason, "GRANT SELECT ON SCHEMA::cdc to it")
    return Catalog(
        SQL_SERVER.name,
        tables,
        unknowns=(hidden,) if captured is None else (),
        cdc=ChangeDataCapture(disabled_at=None if enabled else server),
        databases=(database,),
    )


def _column(row: Row, at: Location) -> Column:
    _, name, type_, size, precision, scale, nullable, identity, persisted, default = row
    if type_ in ("decimal", "numeric"):
        type_ += f"({precision},{scale})"
    elif type_ in ("time", "datetime2", "datetimeoffset"):
        type_ += f"({scale})"
    elif type_ and type_.endswith(("char", "binary")):
        type_ += f"({'max' if size < 0 else size // 2 if type_.startswith('n') else size})"
    computed = Generated.STORED if persisted else Generated.VIRTUAL
    return Column(
        name,
        read_type(cursor_over(type_, SQL_SERVER), {}) if type_ else None,
        bool(nullable),
        at,
        default and default_of(default, SQL_SERVER),
        None if persisted is None else computed,
        auto_increment=AutoIncrement.ALWAYS if identity else None,
    )


def _instances(rows: list[Row], columns: list[Row], at: Location) -> Iterator[CaptureInstance]:
    """Columns are numbered as they are added, which tells a later one from one left out."""
    for name, captured in by_first_column(rows).items():
        numbers = {column: number for _, number, column in captured}
        last = max(numbers.values(), default=0)
        yield CaptureInstance(
            name,
            at,
            captured[0][0] or "",
            frozenset(c[1] for c in columns if c[1] not in numbers and c[0] <= last),
            frozenset(c[1] for c in columns if c[1] not in numbers and c[0] > last),
            frozenset(c[1] for c in columns if numbers.get(c[1], c[0]) != c[0]),
        )

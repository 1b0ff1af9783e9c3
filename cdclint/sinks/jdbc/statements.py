"""Whether the statements that a JDBC sink runs can keep a table like its source."""

from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import Event, Stream
from cdclint.model.warehouse import DefaultKind, SinkColumn, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.keys import RowKey
from cdclint.sinks.jdbc.settings import DELETE, INSERT_MODE
from cdclint.sinks.types.families import TypeFamily, family_of


def folded(names: Iterable[str]) -> set[str]:
    return {name.lower() for name in names}


def sent_names(rows: Stream) -> set[str]:
    return folded(field.name for field in reshape.value_fields(rows))


def supplied_keys(rows: Stream, table: SinkTable) -> list[tuple[str, ...]]:
    """The table's unique keys that a row has all the columns of."""
    return [key for key in table.unique_keys if folded(key) <= sent_names(rows)]


def insert_faults(key: RowKey, rows: Stream, table: SinkTable) -> Iterator[ConfigFault]:
    source_key = folded(rows.table.primary_key)
    if Event.UPDATE in rows.records and source_key in map(folded, supplied_keys(rows, table)):
        message = (
            f"{key.connector.name} only inserts, so the first update of"
            f" {rows.table.qualified_name} breaks the unique key of {table.name}."
        )
        fix = f"set {INSERT_MODE}=upsert and {key.names.key_mode}=record_key"
        yield options.refused(key.connector, INSERT_MODE, message, fix, proven=False)


def upsert_faults(
    key: RowKey, columns: Sequence[str], rows: Stream, table: SinkTable
) -> Iterator[ConfigFault]:
    listed = ", ".join(columns)
    fix = f"add PRIMARY KEY ({listed}) to it"
    if table.dialect != "mysql" and folded(columns) not in map(folded, table.unique_keys):
        cause = f"an upsert needs a unique key on ({listed}), which {table.name} lacks"
        yield options.cannot_write(key.connector, key.names.key_mode, cause, fix)
    elif not supplied_keys(rows, table) and key.mode != "kafka" and Event.UPDATE in rows.records:
        message = (
            f"MySQL upserts by a unique key of the table, and {table.name} has none that the"
            " records fill.\nEach update becomes one more row, with no error."
        )
        yield options.ignored(key.connector, INSERT_MODE, message, fix)


def update_faults(key: RowKey, rows: Stream, table: SinkTable) -> Iterator[ConfigFault]:
    """A table with columns that the records do not fill may get its rows from elsewhere."""
    if not rows.records.keys() & {Event.INSERT, Event.SNAPSHOT}:
        return
    needed = (each.name for each in table.columns if each.default_kind is DefaultKind.WRITTEN)
    is_copy = bool(table.columns) and folded(needed) <= sent_names(rows)
    message = (
        f"{key.connector.name} sets {INSERT_MODE}=update, which never adds a row.\nThe new rows of"
        f" {rows.table.qualified_name} do not reach {table.name}"
    )
    message += ", with no error." if is_copy else ", unless something else inserts them."
    yield options.refused(key.connector, INSERT_MODE, message, f"set {INSERT_MODE}=upsert", is_copy)


def delete_faults(
    key: RowKey, rows: Stream, table: SinkTable, evolves: bool
) -> Iterator[ConfigFault]:
    """A transform passes a null value on untouched, so its schema has the fields from before."""
    value = reshape.typical_value(rows)
    # A field that the rows have too is reported for them.
    known = folded(each.name for each in table.columns) | sent_names(rows)
    stale = [
        each
        for each in (value.schema.dropped if value else ())
        if each.cause.transform and each.origin and each.origin.column.name == each.name
        if each.name.lower() not in known and not (evolves and each.origin.column.nullable)
    ]
    if stale:
        message = (
            f"{key.connector.name} fails on the first delete: its null value keeps a schema with"
            f" {stale[0].name}, which {stale[0].cause.name} takes only out of rows, and"
            f" {table.name} has no such column."
        )
        fix = (
            "make the unwrap send a plain tombstone:"
            " delete.tombstone.handling.mode=delete-to-tombstone, from Debezium 3.2"
        )
        yield options.refused(key.connector, DELETE, message, fix, proven=False)


def text_key_faults(
    key: RowKey, columns: Sequence[str], rows: Stream, table: SinkTable
) -> Iterator[ConfigFault]:
    """Postgres casts a number to text in an INSERT, and not in a WHERE."""
    if table.dialect == "mysql" or not rows.records.keys() & {Event.DELETE, Event.TOMBSTONE}:
        return
    fields = (each for each in reshape.value_fields(rows) if each.name in columns)
    numbers = folded(each.name for each in fields if each.schema.kind.is_number)
    for column in table.columns:
        is_text = column.type is not None and family_of(column.type) is TypeFamily.TEXT
        if is_text and column.name.lower() in numbers:
            message = (
                f"{key.connector.name} finds a row of {table.name} by a number, and {column.name}"
                " is text.\nPostgres cannot compare the two, so the task fails at the first delete."
            )
            fix = f"give {column.name} the source's type"
            yield options.refused(key.connector, DELETE, message, fix, proven=False)


def generated_fault(connector: Connector, table: SinkTable, column: SinkColumn) -> ConfigFault:
    """The fault of a value for a column that only the database may fill."""
    message = (
        f"{connector.name} writes {column.name}, which is GENERATED ALWAYS in {table.name}.\n"
        "The database refuses a value for it, so every write fails."
    )
    fix = "make it a plain column"
    if column.default_kind is not DefaultKind.COMPUTED:
        fix = "make it GENERATED BY DEFAULT"
    return options.rejected_field(connector, column.location, message, fix)

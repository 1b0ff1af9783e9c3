"""The columns by which the Iceberg connector finds a row. `name` is the table's, in its options."""

import re
from collections.abc import Iterator

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.warehouse import Deduplication, PartitionField, SinkTable
from cdclint.sinks import options

_OUTSIDE_PARENTHESES = re.compile(r",(?![^()]*\))")


def _table_option(connector: Connector, name: str, setting: str) -> str:
    own = f"iceberg.table.{name}.{setting}"
    return own if own in connector.options else f"iceberg.tables.default-{setting}"


def deduplication(connector: Connector, name: str, table: SinkTable) -> Deduplication | None:
    """An equality delete reaches only its own partition, so the partition is a part of the key."""
    clause = _table_option(connector, name, "id-columns")
    columns, location = tuple(connector.items(clause)), connector.where(clause)
    if not columns and table.unique_keys:
        columns, location, clause = table.unique_keys[0], table.location, "identifier fields"
    if not columns or options.unresolved(connector, [clause]):
        return None
    splitting = dict.fromkeys(each.column for each in _partitioning(connector, name, table))
    extra = tuple(each for each in splitting if each.lower() not in map(str.lower, columns))
    clause += " and its partitioning" if extra else ""
    return Deduplication(columns + extra, location, clause, partition=extra)


def _partitioning(connector: Connector, name: str, table: SinkTable) -> tuple[PartitionField, ...]:
    """`partition-by` counts only for a table that the connector creates."""
    if table.dialect:
        return table.partition_by
    listed = connector.text(_table_option(connector, name, "partition-by"))
    return tuple(map(PartitionField.parse, filter(None, _OUTSIDE_PARENTHESES.split(listed))))


def missing_id_columns(connector: Connector, name: str, table: SinkTable) -> Iterator[ConfigFault]:
    option = _table_option(connector, name, "id-columns")
    columns = {column.name.lower() for column in table.columns}
    missing = [e for e in connector.items(option) if e.partition(".")[0].lower() not in columns]
    if missing and not options.unresolved(connector, [option]):
        message = (
            f"{connector.name} fails on its first record for {table.name}: {option} names"
            f" {missing[0]}, which is not a column of it."
        )
        fix = "list only columns that every table under that option has"
        yield options.refused(connector, option, message, fix)


def upsert_faults(
    connector: Connector, option: str, name: str, table: SinkTable
) -> Iterator[ConfigFault]:
    """Why the equality deletes that `option` asks for cannot be written."""
    if not (table.unique_keys or connector.text(_table_option(connector, name, "id-columns"))):
        lack, fix = "id columns", f"set iceberg.table.{name}.id-columns"
    elif "1" in map(table.properties.get, ("format-version", "format_version")):
        lack, fix = "format version 2", f"set the format version of {table.name} to 2"
    else:
        return
    message = f"{connector.name} cannot write to {table.name}: {option} needs {lack}."
    yield options.refused(connector, option, message, fix)

"""The columns by which the Iceberg connector finds a row."""

import re
from collections.abc import Iterator

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.warehouse import Deduplication, PartitionField, SinkTable
from cdclint.sinks import options

_OUTSIDE_PARENTHESES = re.compile(r",(?![^()]*\))")


class IdColumns:
    def __init__(self, connector: Connector, name: str, table: SinkTable) -> None:
        """`name` is the table's in the connector's options."""
        self._connector, self._name, self._table = connector, name, table
        self._option = self._own_or_default("id-columns")
        self._listed = tuple(connector.items(self._option))
        self._is_hidden = options.unresolved(connector, self._option)

    def deduplication(self) -> Deduplication | None:
        """An equality delete reaches only its own partition, so that is a part of the key."""
        table, clause = self._table, self._option
        columns, location = self._listed, self._connector.where(clause)
        if not columns and table.unique_keys:
            columns, location, clause = table.unique_keys[0], table.location, "identifier fields"
        elif not columns or self._is_hidden:
            return None
        partitioning = table.partition_by
        if not table.dialect:  # `partition-by` counts only for a table that the connector creates.
            listed = self._connector.text(self._own_or_default("partition-by"))
            entries = filter(None, _OUTSIDE_PARENTHESES.split(listed))
            partitioning = tuple(map(PartitionField.parse, entries))
        splitting = dict.fromkeys(each.column for each in partitioning)
        extra = tuple(each for each in splitting if each.lower() not in map(str.lower, columns))
        clause += " and its partitioning" if extra else ""
        return Deduplication(columns + extra, location, clause, partition=extra)

    def faults(self, upsert_option: str) -> Iterator[ConfigFault]:
        """`upsert_option` is the one that asks for equality deletes, if any does."""
        connector, table, option = self._connector, self._table, self._option
        columns = {column.name.lower() for column in table.columns}
        missing = [each for each in self._listed if each.partition(".")[0].lower() not in columns]
        if missing and not self._is_hidden:
            message = (
                f"{connector.name} fails on its first record for {table.name}: {option} names"
                f" {missing[0]}, which is not a column of it."
            )
            fix = "list only columns that every table under that option has"
            yield options.refused(connector, option, message, fix)
        lack = ""
        if not (table.unique_keys or connector.text(option)):
            lack, fix = "id columns", f"set iceberg.table.{self._name}.id-columns"
        elif "1" in map(table.properties.get, ("format-version", "format_version")):
            lack, fix = "format version 2", f"set the format version of {table.name} to 2"
        if lack and upsert_option:
            message = (
                f"{connector.name} cannot write to {table.name}: {upsert_option} needs {lack}."
            )
            yield options.refused(connector, upsert_option, message, fix)

    def _own_or_default(self, setting: str) -> str:
        own = f"iceberg.table.{self._name}.{setting}"
        return own if own in self._connector.options else f"iceberg.tables.default-{setting}"

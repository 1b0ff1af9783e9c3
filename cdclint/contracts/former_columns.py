"""Finds the renamed or dropped source column that a sink still reads."""

from cdclint.contracts.layout import Slot
from cdclint.model.catalog import Table
from cdclint.model.contract import FormerColumn


def former_column(table: Table, row: Slot, name: str) -> tuple[FormerColumn, str | None] | None:
    """The column that once gave `row` the field `name`, and its field today if it has one."""
    prefixes: set[str] = set()
    for key, slot in row.members.items():
        if slot.origin is None:
            continue
        column = slot.origin.column
        # `Flatten` puts `after.` before every name.
        prefix = key.removesuffix(column.name) if key.endswith(column.name) else ""
        prefixes.add(prefix)
        for former in column.former_names:
            if (prefix + former).lower() == name.lower():
                return FormerColumn(former, column.location, column.name), key
    for dropped, location in table.dropped_columns.items():
        if any((prefix + dropped).lower() == name.lower() for prefix in prefixes):
            return FormerColumn(dropped, location), None
    return None

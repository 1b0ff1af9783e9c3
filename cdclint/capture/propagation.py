"""The options that copy a column's name and type into the parameters of its field's schema."""

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.model.catalog import Column, Table


class SourceTypePropagation:
    def __init__(self, options: SourceOptions) -> None:
        self._columns = NameList.in_use(options, "column.propagate.source.type")
        self._types = NameList.in_use(options, "datatype.propagate.source.type")

    def covers(self, table: Table, column: Column) -> bool:
        owner = table.qualified_name
        if self._columns and self._columns.matching_column(table, column):
            return True
        return bool(
            self._types and column.type and self._types.matching(f"{owner}.{column.type.name}")
        )

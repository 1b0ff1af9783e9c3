"""Column declarations."""

from dataclasses import replace

from cdclint.model.record import record
from cdclint.model.warehouse import DefaultKind, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement
from cdclint.warehouses.ddl.warehouse_builder import SinkTableBuilder, WarehouseBuilder
from cdclint.warehouses.queries.types import parse_type

DEFAULT_KINDS = {
    "DEFAULT": DefaultKind.DEFAULTED,
    "MATERIALIZED": DefaultKind.COMPUTED,
    "ALIAS": DefaultKind.COMPUTED,
    "EPHEMERAL": DefaultKind.EPHEMERAL,
}
_AFTER_EXPRESSION = frozenset(
    {"COMMENT", "CODEC", "STATISTICS", "TTL", "PRIMARY", "SETTINGS", "AFTER", "FIRST"}
)
_AFTER_TYPE = _AFTER_EXPRESSION | {*DEFAULT_KINDS, "NULL", "NOT", "REMOVE", "MODIFY", "RESET"}


@record
class ColumnDeclaration:
    column: SinkColumn
    states_type: bool
    expression: str

    def note_expression(self, table: SinkTableBuilder, builder: WarehouseBuilder) -> None:
        table.expressions.pop(self.column.name, None)
        if self.expression:
            expression = Statement(self.expression, self.column.location, CLICKHOUSE)
            builder.compute(table, self.column.name, expression)


def declares_column(item: Cursor) -> bool:
    """Whether an item of a column list is one. `index UInt8` is, and an index is not."""
    first = item.peek()
    if first == "INDEX":
        return not item.copy().seek("TYPE")
    if first == "PROJECTION":
        return item.peek(2) != "(" or item.peek(3) not in ("SELECT", "WITH")
    if first == "CONSTRAINT":
        return item.peek(2) not in ("CHECK", "ASSUME")
    return not item.at("PRIMARY", "KEY")


def column_name(cursor: Cursor) -> str:
    return ".".join(cursor.qualified_name())


def read_declaration(cursor: Cursor) -> ColumnDeclaration:
    """Stops before the clauses that say nothing of its values, such as CODEC and AFTER."""
    location, name = cursor.location, column_name(cursor)
    cursor.accept("TYPE")
    written = cursor.until(_AFTER_TYPE)
    column_type = None if written.done else parse_type(written.text, written.location, CLICKHOUSE)
    cursor.accept("NOT", "NULL")
    if cursor.accept("NULL") and column_type is not None and not column_type.nullable:
        column_type = replace(column_type, sql=f"Nullable({column_type.sql})", nullable=True)
    default_kind = DEFAULT_KINDS.get(cursor.accept_any(*DEFAULT_KINDS), DefaultKind.WRITTEN)
    start = cursor.position
    if default_kind in (DefaultKind.DEFAULTED, DefaultKind.COMPUTED):
        # An expression may begin with a column that is named like a keyword.
        cursor.accept_any(*_AFTER_EXPRESSION)
        cursor.until(_AFTER_EXPRESSION)
    column = SinkColumn(name, column_type, location, default_kind)
    return ColumnDeclaration(column, not written.done, cursor.since(start).text)

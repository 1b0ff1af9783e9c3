"""Column declarations."""

from cdclint.model.record import replace
from cdclint.model.warehouse import DefaultKind, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement
from cdclint.warehouses.clickhouse.clauses import column_name
from cdclint.warehouses.ddl.builders import SinkTableBuilder
from cdclint.warehouses.queries.types import declared_type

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


def declares_column(item: Cursor) -> bool:
    """Whether an item of a column list is one. `index UInt8` is, and an index is not."""
    first = item.peek()
    if first == "INDEX":
        return not item.copy().seek("TYPE")
    if first == "PROJECTION":
        return item.peek(2) != "(" or item.peek(3) not in ("SELECT", "WITH")
    if first == "CONSTRAINT":
        return item.peek(2) not in ("CHECK", "ASSUME")
    return first != "PRIMARY" or item.peek(1) != "KEY"


def read_declaration(cursor: Cursor, table: SinkTableBuilder) -> SinkColumn:
    """Stops before the clauses that say nothing of its values, such as CODEC and AFTER."""
    location, name = cursor.location, column_name(cursor)
    column_type = declared_type(written_type(cursor))
    if cursor.done:
        return SinkColumn(name, column_type, location)
    cursor.accept("NOT", "NULL")
    if cursor.accept("NULL") and column_type is not None and not column_type.nullable:
        column_type = replace(column_type, sql=f"Nullable({column_type.sql})", nullable=True)
    default_kind = DEFAULT_KINDS.get(cursor.accept_any(*DEFAULT_KINDS), DefaultKind.WRITTEN)
    if default_kind is DefaultKind.EPHEMERAL:
        table.expressions.pop(name, None)
    elif default_kind is not DefaultKind.WRITTEN:
        start = cursor.position
        # An expression may begin with a column that is named like a keyword.
        cursor.accept_any(*_AFTER_EXPRESSION)
        cursor.until(_AFTER_EXPRESSION)
        table.compute(name, Statement(cursor.since(start).text, location, CLICKHOUSE))
    return SinkColumn(name, column_type, location, default_kind)


def written_type(cursor: Cursor) -> Cursor:
    """Takes the type that follows a column's name. It may be left out."""
    cursor.accept("TYPE")
    return cursor.until(_AFTER_TYPE)

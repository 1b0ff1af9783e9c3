"""Column declarations, and the constraints that are listed among them."""

from cdclint.model.record import replace
from cdclint.model.warehouse import DefaultKind, SinkColumn, SinkType
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import syntax
from cdclint.warehouses.ddl.builders import SinkTableBuilder
from cdclint.warehouses.queries.types import declared_type

_AFTER_TYPE = frozenset(
    {
        *("NOT", "NULL", "DEFAULT", "OPTIONS", "COMMENT", "COLLATE", "CONSTRAINT", "PRIMARY"),
        *("UNIQUE", "REFERENCES", "FOREIGN", "CHECK", "AUTOINCREMENT", "IDENTITY", "GENERATED"),
        *("AS", "WITH", "MASKING", "PROJECTION", "TAG", "FIRST", "AFTER", "METADATA"),
    }
)
_CONSTRAINTS = ("PRIMARY", "FOREIGN", "UNIQUE", "CHECK")
_DEFAULTS = frozenset({"DEFAULT", "AUTOINCREMENT", "IDENTITY"})


def is_constraint(item: Cursor) -> bool:
    if item.peek() in ("UNIQUE", "CHECK"):
        return item.peek(1) == "("
    if item.peek() == "CONSTRAINT":
        return item.peek(2) in _CONSTRAINTS or item.peek(5) in _CONSTRAINTS
    return item.peek(1) == "KEY" and item.peek() in ("PRIMARY", "FOREIGN")


def add_constraint(table: SinkTableBuilder, item: Cursor) -> None:
    if item.seek("PRIMARY", "KEY"):
        table.unique_keys = (syntax.column_names(item.group()),)


def read_column(table: SinkTableBuilder, name: str, cursor: Cursor) -> SinkColumn:
    """Read what follows a column's name, up to any FIRST or AFTER."""
    location = cursor.since(cursor.position - 1).location
    sink_type, default_kind = read_type(cursor), DefaultKind.WRITTEN
    while not cursor.done and cursor.peek() not in ("FIRST", "AFTER"):
        if cursor.accept("NOT", "NULL"):
            sink_type = sink_type and replace(sink_type, nullable=False)
        elif cursor.accept("PRIMARY", "KEY"):
            table.unique_keys = ((name,),)
        elif cursor.accept("AS") and not cursor.at("IDENTITY"):
            default_kind = DefaultKind.COMPUTED
            text = cursor.group() if cursor.at("(") else cursor.until(("COMMENT",))
            table.compute(name, text.as_statement())
        else:
            default_kind = DefaultKind.DEFAULTED if cursor.peek() in _DEFAULTS else default_kind
            cursor.skip()
    return SinkColumn(name, sink_type, location, default_kind)


def read_type(cursor: Cursor) -> SinkType | None:
    start = cursor.position
    syntax.until(cursor, _AFTER_TYPE)
    if not cursor.accept("WITH", "TIME", "ZONE"):
        cursor.accept("WITH", "LOCAL", "TIME", "ZONE")
    return declared_type(cursor.since(start))

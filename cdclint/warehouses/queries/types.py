"""sqlglot's types as the model's records."""

import re
from functools import lru_cache

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.warehouse import DefaultKind, SinkColumn, SinkType
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import Dialect
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.parsing import Parsed, parse

_WRAPPERS = frozenset({exp.DType.LOWCARDINALITY, exp.DType.SIMPLEAGGREGATEFUNCTION})
_STRUCTS = frozenset({exp.DType.STRUCT, exp.DType.OBJECT})
_ENUMS = frozenset({exp.DType.ENUM, exp.DType.ENUM8, exp.DType.ENUM16})
_NOT_IN_SPARK = frozenset({exp.DType.TIME, exp.DType.UUID})
"""Iceberg has these types, and sqlglot would print them as Spark's TIMESTAMP and STRING."""
_COLLECTIONS = frozenset({exp.DType.ARRAY, exp.DType.MAP})
_WORD = re.compile(r"\w*")
_DEFAULT_KINDS: dict[type[exp.Expr], DefaultKind] = {
    exp.DefaultColumnConstraint: DefaultKind.DEFAULTED,
    exp.AutoIncrementColumnConstraint: DefaultKind.DEFAULTED,
    exp.GeneratedAsIdentityColumnConstraint: DefaultKind.DEFAULTED,
    exp.ComputedColumnConstraint: DefaultKind.COMPUTED,
    exp.EphemeralColumnConstraint: DefaultKind.EPHEMERAL,
}


def _member(node: exp.ColumnDef, parsed: Parsed) -> SinkColumn:
    kind = node.args.get("kind")
    sink_type = read_type(kind, parsed) if isinstance(kind, exp.DataType) else None
    default_kind = DefaultKind.WRITTEN
    for constraint in node.args.get("constraints") or ():
        clause = constraint.args.get("kind") or constraint
        default_kind = _DEFAULT_KINDS.get(type(clause), default_kind)
        if isinstance(clause, exp.GeneratedAsIdentityColumnConstraint) and clause.expression:
            default_kind = DefaultKind.COMPUTED
        elif isinstance(clause, exp.NotNullColumnConstraint) and sink_type is not None:
            sink_type = replace(sink_type, nullable=bool(clause.args.get("allow_null")))
    return SinkColumn(parsed.name(node.this), sink_type, parsed.at(node.this), default_kind)


def read_type(node: exp.DataType, parsed: Parsed) -> SinkType:
    outline = _outline(node, parsed.dialect)
    inner = _unwrapped(node)
    if inner.this in _COLLECTIONS and inner.expressions:
        element = inner.expressions[-1]
        if isinstance(element, exp.DataType):
            return replace(outline, element=read_type(element, parsed))
    if inner.this in _STRUCTS or inner.this is exp.DType.NESTED:
        members = tuple(
            _member(member, parsed)
            for member in inner.expressions
            if isinstance(member, exp.ColumnDef)
        )
        if inner.this is exp.DType.NESTED:
            return replace(outline, element=replace(outline, name="tuple", members=members))
        return replace(outline, members=members)
    return outline


def parse_type(text: str, location: Location, dialect: Dialect) -> SinkType | None:
    """The type that `text` spells, or None if it is not one that sqlglot knows."""
    parsed, memberless = _parsed_type(text, dialect)
    if parsed is None or memberless is not None:
        return memberless
    return read_type(parsed.tree.args["to"], replace(parsed, location=location))


def declared_type(written: Cursor) -> SinkType | None:
    """As `parse_type`, for the tokens of a column's type. Most types need no line."""
    text, dialect = written.text, written.statement.dialect
    if not text:
        return None
    return _parsed_type(text, dialect)[1] or parse_type(text, written.location, dialect)


@lru_cache(maxsize=1024)
def _parsed_type(text: str, dialect: Dialect) -> tuple[Parsed | None, SinkType | None]:
    """Only members have lines, so a type with none is also given whole."""
    try:
        parsed = parse(f"CAST(NULL AS {text})", Location(""), dialect)
    except Unreadable:
        return None, None
    node = parsed.tree.args.get("to")
    if not isinstance(node, exp.DataType):
        return None, None
    return parsed, None if node.find(exp.ColumnDef) else read_type(node, parsed)


def _unwrapped(node: exp.DataType) -> exp.DataType:
    while node.this in _WRAPPERS and node.expressions:
        if not isinstance(node.expressions[-1], exp.DataType):
            break
        node = node.expressions[-1]
    return node


@lru_cache(maxsize=1024)
def _outline(node: exp.DataType, dialect: Dialect) -> SinkType:
    """All of a type but its parts. Cached, because printing SQL is slow and types repeat."""
    inner = _unwrapped(node)
    word = _WORD.findall(_spelling(inner, dialect).removeprefix("Nullable("))[0]
    numbers = (each.name for each in inner.expressions if isinstance(each, exp.DataTypeParam))
    strings = inner.find_all(exp.Literal) if inner.this in _ENUMS else ()
    return SinkType(
        sql=_spelling(node, dialect),
        name=word.lower(),
        arguments=tuple(int(text) for text in numbers if text.isdecimal() and len(text) < 20),
        nullable=bool(inner.args.get("nullable"))
        or word.lower() == "variant"
        or dialect.nullable_by_default,
        unsigned=inner.this in exp.DataType.UNSIGNED_INTEGER_TYPES,
        labels=tuple(each.name for each in strings if each.is_string),
    )


def _spelling(node: exp.DataType, dialect: Dialect) -> str:
    sql = node.sql(dialect.name, comments=False, unsupported_level=ErrorLevel.IGNORE)
    if node.this in _NOT_IN_SPARK and sql.startswith(("TIMESTAMP", "STRING")):
        return str(node.this.name)
    return dialect.respell_type(sql)

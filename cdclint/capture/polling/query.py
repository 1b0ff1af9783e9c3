"""The rows of the JDBC source's `query`, which count as those of the first table in its FROM."""

from typing import NamedTuple

from cdclint.capture.polling.options import PollingOptions
from cdclint.capture.polling.types import PolledTypes
from cdclint.model.catalog import Catalog, Table
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Dropped, Field, Schema
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import dialect_named
from cdclint.sql.select import FromItem, Item, Select, read_select
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, Unreadable

_TAIL_CLAUSES = ("WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "FETCH")
_WRAP = "wrap it: SELECT * FROM (...) t"
_NAME_THEIR_TABLES = ("postgres", "mysql")
"""Their drivers say which table an output is from, so the connector keeps both of one name."""
_Members = list[Field | Dropped]


class _Rows(NamedTuple):
    table: Table
    outputs: _Members
    inputs: _Members | None
    """What a WHERE can name, if all of it is known."""


def read_query(
    options: PollingOptions, catalog: Catalog, types: PolledTypes
) -> tuple[Table, Schema] | Unknown:
    key = options.query_key
    query = Statement(options.text(key) or "", options.where(key), dialect_named(catalog.dialect))
    try:
        cursor = Cursor.of(query)
        clause = next(filter(cursor.has, _TAIL_CLAUSES), None)
        appends = {"timestamp", "incrementing"}.intersection(options.offset_kinds)
        if appends and clause:
            problem = f"{key} has a {clause} clause, and the connector appends a WHERE."
            options.refuse(key, problem, _WRAP)
        elif appends and cursor.keys[-1:] == [";"]:
            problem = f"{key} ends in a semicolon, and the connector appends a WHERE."
            options.refuse(key, problem, "remove the semicolon")
        table, outputs, inputs = _rows(read_select(cursor), catalog, types)
        members = _distinct(options, outputs, catalog.dialect)
    except (Unreadable, RecursionError):
        return options.unknown(key, "its topic is not checked")
    if inputs is not None and not clause:
        _check_offset_columns(options, members, inputs)
    # A message has one source table, so a joined table's column keeps only its type.
    own = table.qualified_name
    fields = tuple(
        each if each.origin and each.origin.table == own else replace(each, origin=None)
        for each in members
        if isinstance(each, Field)
    )
    sent = {each.origin.column.name for each in members if each.origin} | {f.name for f in fields}
    dropped = [each for each in members if isinstance(each, Dropped)]
    for each in (types.field(table, column) for column in table.columns if column.name not in sent):
        cause = options.step(key, "does not select it", f"add {each.name} to {key}")
        dropped.append(Dropped(each.name, each.origin, cause))
    return table, Schema(ConnectType.STRUCT, None, fields, tuple(dropped), open=table.incomplete)


def _distinct(options: PollingOptions, outputs: _Members, dialect: str) -> _Members:
    first: dict[str, Field] = {}
    for each in (member for member in outputs if isinstance(member, Field)):
        other = first.setdefault(each.name, each)
        if (other.origin and other.origin.table) != (each.origin and each.origin.table):
            if dialect not in _NAME_THEIR_TABLES:
                raise Unreadable("two outputs have one name")
            problem = f"{options.query_key} gives two columns the name {each.name}."
            options.refuse(options.query_key, problem, "list the columns, and give one an alias")
    return [*first.values(), *(each for each in outputs if isinstance(each, Dropped))]


def _check_offset_columns(options: PollingOptions, outputs: _Members, inputs: _Members) -> None:
    """The WHERE that the connector appends sees the tables' columns, and not the query's."""
    key, selected = options.query_key, {each.name.lower() for each in outputs}
    for kind in options.offset_kinds:
        for name in options.entries(f"{kind}.column.name") or ():
            count = sum(each.name.lower() == name.lower() for each in inputs)
            if name.lower() in selected and count != 1:
                flaw = "is in more than one table" if count else "is only an alias"
                problem = f"The connector appends a WHERE on {name}, which {flaw} in {key}."
                options.refuse(key, problem, _WRAP)


def _rows(select: Select, catalog: Catalog, types: PolledTypes) -> _Rows:
    if select.common or select.following or not (select.items and select.sources):
        raise Unreadable("it is not one plain SELECT")
    sources = [_source(each, catalog, types) for each in select.sources]
    visible: dict[str, _Members] = {"": []}
    for item, source in zip(select.sources, sources, strict=True):
        joined = (each.name for each in visible[""]) if "NATURAL" in item.join else item.using
        merged = {name.lower() for name in joined}
        visible[""] += (each for each in source.outputs if each.name.lower() not in merged)
        visible.setdefault(item.alias.lower(), source.outputs)
    outputs = [member for item in select.items for member in _output(item, visible)]
    is_known = all(each.inputs is not None for each in sources)
    return _Rows(sources[0].table, outputs, visible[""] if is_known else None)


def _source(source: FromItem, catalog: Catalog, types: PolledTypes) -> _Rows:
    if source.query:
        return _rows(source.query, catalog, types)
    wanted = "." + ".".join(source.name[-2:]).lower()
    found = [each for name, each in catalog.tables.items() if f".{name}".lower().endswith(wanted)]
    if len(found) != 1:
        raise Unreadable("it reads something other than a table")
    columns = [types.field(found[0], column) for column in found[0].columns]
    return _Rows(found[0], columns, None if found[0].incomplete else columns)


def _output(item: Item, sources: dict[str, _Members]) -> _Members:
    cursor, is_star = item.expression, item.expression.text.endswith("*")
    path = cursor.qualified_name() if cursor.token.kind in (Kind.WORD, Kind.QUOTED) else ()
    *owner, column = (*path, "*") if is_star or not path else path
    visible = sources.get(owner[-1].lower() if owner else "", [])
    if is_star:
        return visible
    # Postgres names a cast after its column.
    if not (item.alias or (path and cursor.peek() in ("", "::"))):
        raise Unreadable("the database makes up the name of an output")
    name, read = item.alias or column, (m for m in visible if m.name.lower() == column.lower())
    found = next(read, None) if cursor.done else None
    return [replace(found, name=name) if found else Field(name, UNKNOWN_TYPE)]

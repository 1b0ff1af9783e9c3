"""The rows of the JDBC source's `query`, which count as those of the first table in its FROM."""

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
_Members = list[Field | Dropped]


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
            options.refuse(key, problem, "wrap it: SELECT * FROM (...) t")
        elif appends and cursor.keys[-1:] == [";"]:
            problem = f"{key} ends in a semicolon, and the connector appends a WHERE."
            options.refuse(key, problem, "remove the semicolon")
        table, members = _rows(read_select(cursor), catalog, types)
    except (Unreadable, RecursionError):
        return options.unknown(key, "its topic is not checked")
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


def _rows(select: Select, catalog: Catalog, types: PolledTypes) -> tuple[Table, _Members]:
    if select.common or select.following or not (select.items and select.sources):
        raise Unreadable("it is not one plain SELECT")
    sources = [_source(each, catalog, types) for each in select.sources]
    aliases = (each.alias.lower() for each in select.sources)
    visible = {alias: members for alias, (_, members) in zip(aliases, sources, strict=True)}
    return sources[0][0], [member for item in select.items for member in _output(item, visible)]


def _source(source: FromItem, catalog: Catalog, types: PolledTypes) -> tuple[Table, _Members]:
    if source.query:
        return _rows(source.query, catalog, types)
    wanted = "." + ".".join(source.name[-2:]).lower()
    found = [each for name, each in catalog.tables.items() if f".{name}".lower().endswith(wanted)]
    if len(found) != 1:
        raise Unreadable("it reads something other than a table")
    return found[0], [types.field(found[0], column) for column in found[0].columns]


def _output(item: Item, sources: dict[str, _Members]) -> _Members:
    cursor, is_star = item.expression, item.expression.text.endswith("*")
    path = cursor.qualified_name() if cursor.token.kind in (Kind.WORD, Kind.QUOTED) else ()
    *owner, column = (*path, "*") if is_star or not path else path
    visible = [
        m for each in sources if not owner or each == owner[-1].lower() for m in sources[each]
    ]
    if is_star:
        return visible
    # Postgres names a cast after its column.
    if not (item.alias or (path and cursor.peek() in ("", "::"))):
        raise Unreadable("the database makes up the name of an output")
    name, read = item.alias or column, (m for m in visible if m.name.lower() == column.lower())
    found = next(read, None) if cursor.done else None
    return [replace(found, name=name) if found else Field(name, UNKNOWN_TYPE)]

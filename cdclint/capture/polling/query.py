"""The rows of the JDBC source's `query`, which count as those of the first table in its FROM."""

from dataclasses import replace

from cdclint.capture.polling.options import PollingOptions
from cdclint.capture.polling.types import PolledTypes
from cdclint.model.catalog import Catalog, Table
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Dropped, Field, Schema
from cdclint.model.unknown import Unknown
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import dialect_named
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, Unreadable

_TAIL_CLAUSES = ("WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "FETCH")
_AFTER_TABLE = ("ON", "USING", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "WITH")
_NAMES = (Kind.WORD, Kind.QUOTED)
_Members = list[Field | Dropped]


def read_query(
    options: PollingOptions, catalog: Catalog, types: PolledTypes
) -> tuple[Table, Schema] | Unknown:
    key = options.query_key
    query = Statement(options.text(key) or "", options.where(key), dialect_named(catalog.dialect))
    try:
        cursor = Cursor.of(query)
        clause = next(filter(cursor.has, _TAIL_CLAUSES), None)
        if clause and {"timestamp", "incrementing"}.intersection(options.offset_kinds):
            problem = f"{key} has a {clause} clause, and the connector appends a WHERE."
            options.refuse(key, problem, "wrap it: SELECT * FROM (...) t")
        table, members = _Query(catalog, types).rows(cursor)
    except (Unreadable, RecursionError):
        return options.unknown(key, "its topic is not checked")
    # A message has one source table, so a joined table's column keeps only its type.
    fields = tuple(
        each if each.origin and each.origin.table == table.qualified_name else _joined(each)
        for each in members
        if isinstance(each, Field)
    )
    sent = {each.origin.column.name for each in members if each.origin} | {f.name for f in fields}
    dropped = [each for each in members if isinstance(each, Dropped)]
    for each in (types.field(table, column) for column in table.columns if column.name not in sent):
        cause = options.step(key, "does not select it", f"add {each.name} to {key}")
        dropped.append(Dropped(each.name, each.origin, cause))
    return table, Schema(ConnectType.STRUCT, None, fields, tuple(dropped), open=table.incomplete)


def _joined(field: Field) -> Field:
    return replace(field, origin=None)


class _Query:
    def __init__(self, catalog: Catalog, types: PolledTypes) -> None:
        self._catalog = catalog
        self._types = types

    def rows(self, cursor: Cursor) -> tuple[Table, _Members]:
        cursor.expect("SELECT")
        cursor.accept("DISTINCT")
        outputs = cursor.until(("FROM",)).split()
        cursor.expect("FROM")
        if cursor.has("SELECT"):
            raise Unreadable("it joins two queries")
        tables = cursor.until(_TAIL_CLAUSES)
        sources: dict[str, tuple[Table, _Members]] = {}
        while not sources or tables.accept_any("JOIN", ","):
            name = () if tables.at("(") else tables.qualified_name()
            rows = self._table(name) if name else self.rows(tables.group())
            tables.accept("AS")
            aliased = tables.token.kind in _NAMES and tables.peek() not in _AFTER_TABLE
            sources[(tables.name() if aliased else "".join(name[-1:])).lower()] = rows
            tables.until(("JOIN", ","))
        visible = {alias: members for alias, (_, members) in sources.items()}
        return next(iter(sources.values()))[0], [m for o in outputs for m in _output(o, visible)]

    def _table(self, name: tuple[str, ...]) -> tuple[Table, _Members]:
        wanted = "." + ".".join(name[-2:]).lower()
        tables = self._catalog.tables
        found = [tables[each] for each in tables if f".{each}".lower().endswith(wanted)]
        if len(found) != 1:
            raise Unreadable("it reads something other than a table")
        return found[0], [self._types.field(found[0], column) for column in found[0].columns]


def _output(cursor: Cursor, sources: dict[str, _Members]) -> _Members:
    last = cursor.copy()
    last.position += cursor.size - 1
    path = cursor.qualified_name() if cursor.token.kind in _NAMES else ()
    *owner, column = (*path, "*") if last.at("*") or not path else path
    visible = [
        m for each in sources if not owner or each == owner[-1].lower() for m in sources[each]
    ]
    if last.at("*"):
        return visible
    cursor.accept("AS")
    name, read = last.name(), (each for each in visible if each.name.lower() == column.lower())
    found = next(read, None) if cursor.size <= 1 else None
    return [replace(found, name=name) if found else Field(name, UNKNOWN_TYPE)]

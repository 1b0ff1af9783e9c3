"""The columns of a query, for `CREATE TABLE ... AS` and the views that it may read."""

import re
from dataclasses import replace

from cdclint.model.location import Location
from cdclint.sources.selects.clauses import Item, Select, Source, is_query, read_select
from cdclint.sources.state.database import Database, View
from cdclint.sources.state.tables import ColumnDraft, Name, resolved
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Kind, Unreadable

Columns = list[ColumnDraft] | None
"""None where the files do not give them all."""

_STAR = re.compile(r"\*\s*(?:,|FROM\b)", re.IGNORECASE)
_UNNAMED = "?column?"
_LITERALS = ("NULL", "TRUE", "FALSE")


def query_columns(database: Database, select: Select, location: Location) -> Columns:
    columns = _Outputs(database, location, {}).of(select)
    return columns and [column.copy(location) for column in columns]


def relation_columns(database: Database, name: Name) -> Columns:
    if table := database.find(name):
        return None if table.presumed else list(table.columns.values())
    place = database.find_view(name)
    return _view_columns(database, database.views[place]) if place else None


def renamed(columns: Columns, names: tuple[str, ...]) -> Columns:
    if columns is None:
        return None
    given = [replace(column, name=name) for column, name in zip(columns, names, strict=False)]
    return given + columns[len(names) :]


def create_view(database: Database, cursor: Cursor) -> None:
    kind = "m" if cursor.peek(1) == "MATERIALIZED" else "v"
    cursor.seek("VIEW")
    cursor.accept("IF", "NOT", "EXISTS")
    place = database.home(cursor.qualified_name())
    view = View(cursor.as_statement(), kind=kind)
    if _STAR.search(cursor.text):  # A star stands for the columns that there are now.
        _view_columns(database, view)
    database.views[place] = view


def drop_view(database: Database, cursor: Cursor) -> None:
    cursor.seek("VIEW")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        if place := database.find_view(item.qualified_name()):
            del database.views[place]


def _view_columns(database: Database, view: View) -> Columns:
    definition, view.definition = view.definition, None
    if definition is not None:
        try:
            cursor = Cursor.of(definition)
            names = cursor.names() if cursor.peek() == "(" else ()
            cursor.seek("AS")
            columns = query_columns(database, read_select(cursor), definition.location)
            view.columns = renamed(columns, names)
        except (Unreadable, RecursionError):
            view.columns = None
    return view.columns


class _Outputs:
    def __init__(self, database: Database, location: Location, common: dict[str, Columns]) -> None:
        self._database = database
        self._location = location
        self._common = common
        # MySQL names a column after its whole expression, and Postgres after its function.
        self._names_by_text = database.dialect == "mysql"

    def of(self, select: Select) -> Columns:
        inner = _Outputs(self._database, self._location, dict(self._common))
        for name, source in select.common.items():
            inner._common[name] = inner._source_columns(source)
        return inner._projected(select)

    def _projected(self, select: Select) -> Columns:
        if select.values:
            return [self._untyped(f"column{n + 1}") for n in range(len(select.values[0]))]
        tables, star = self._joined(select.sources)
        if not select.items:
            return star
        columns: list[ColumnDraft] = []
        for item in select.items:
            found = self._item_columns(item, tables, star)
            if found is None:
                return None
            columns += found
        return [replace(column, type=None) for column in columns] if select.following else columns

    def _joined(self, sources: list[Source]) -> tuple[dict[str, Columns], Columns]:
        """Each source's columns by its alias, and what a bare `*` gives."""
        tables: dict[str, Columns] = {}
        star: Columns = []
        for source in sources:
            columns = self._source_columns(source)
            if columns and "LEFT" in source.join:
                columns = [replace(column, nullable=True) for column in columns]
            tables[source.alias] = columns
            star = None if star is None or columns is None else _join(star, columns, source)
        return tables, star

    def _source_columns(self, source: Source) -> Columns:
        if source.query is not None:
            columns = self.of(source.query)
        elif source.arguments is not None:
            single = source.name[-1] in ("generate_series", "unnest")
            names = source.column_names or ((source.alias,) if single else ())
            return [self._untyped(name) for name in names] or None
        elif len(source.name) == 1 and source.name[0] in self._common:
            columns = self._common[source.name[0]]
        else:
            columns = relation_columns(self._database, source.name) if source.name else None
        return renamed(columns, source.column_names)

    def _item_columns(self, item: Item, tables: dict[str, Columns], star: Columns) -> Columns:
        expression = item.expression.copy()
        if expression.tokens[-1:] and expression.tokens[-1].key == "*":
            if expression.peek() in ("*", "("):
                return star if expression.peek() == "*" else None
            return tables.get(expression.qualified_name()[-1])
        column = self._expression(expression, tables)
        if column.name == _UNNAMED and self._names_by_text:
            column = replace(column, name=item.expression.text)
        return [replace(column, name=item.alias) if item.alias else column]

    def _expression(self, cursor: Cursor, tables: dict[str, Columns]) -> ColumnDraft:
        column = self._operand(cursor, tables)
        while cursor.accept("::"):
            column = self._cast(column, cursor)
        return column if cursor.done else self._untyped(_UNNAMED)

    def _operand(self, cursor: Cursor, tables: dict[str, Columns]) -> ColumnDraft:
        word, kind = cursor.peek(), cursor.token.kind
        if word == "(":
            inside = cursor.group()
            if not is_query(inside):
                return self._expression(inside, tables)
            first = (self.of(read_select(inside)) or [self._untyped(_UNNAMED)])[0]
            return ColumnDraft(self._named(first.name), first.type, self._location)
        if cursor.at("CAST", "("):
            cursor.take()
            inside = cursor.group()
            column = self._expression(inside.until(("AS",)), tables)
            return self._cast(column, inside) if inside.accept("AS") else column
        if word == "CASE":
            cursor.rest()
            return self._untyped(self._named("case"))
        if kind not in (Kind.WORD, Kind.QUOTED) or word in _LITERALS:
            cursor.skip()
            return ColumnDraft(_UNNAMED, None, self._location, nullable=word == "NULL")
        name = cursor.qualified_name()
        if cursor.peek() in ("(", "["):
            cursor.until(("::", "+", "-", "*", "/", "||", "=", "<", ">", "IS", "->", "->>"))
            never_null = name[-1].lower() == "count"
            return ColumnDraft(self._named(name[-1]), None, self._location, not never_null)
        return self._reference(name, tables)

    def _reference(self, name: Name, tables: dict[str, Columns]) -> ColumnDraft:
        fold = str.lower if self._database.ignores_case else str
        for columns in [tables.get(name[-2])] if len(name) > 1 else tables.values():
            for column in columns or ():
                if fold(column.name) == fold(name[-1]):
                    return replace(column, name=name[-1])
        return self._untyped(name[-1])

    def _cast(self, column: ColumnDraft, cursor: Cursor) -> ColumnDraft:
        if self._names_by_text:
            return ColumnDraft(_UNNAMED, None, self._location, column.nullable)
        type_ = self._database.read_type(cursor)
        known = resolved(type_)
        name = known.domain or known.name if known and column.name == _UNNAMED else column.name
        return ColumnDraft(name, type_, self._location)

    def _named(self, name: str) -> str:
        return _UNNAMED if self._names_by_text else name

    def _untyped(self, name: str) -> ColumnDraft:
        return ColumnDraft(name, None, self._location)


def _join(left: list[ColumnDraft], right: list[ColumnDraft], source: Source) -> list[ColumnDraft]:
    """Columns that a join merges come first, and once."""
    shared = source.using
    if "NATURAL" in source.join:
        shared = tuple(c.name for c in left if any(c.name == other.name for other in right))
    merged = [column for name in shared for column in left if column.name == name]
    return merged + [column for column in (*left, *right) if column.name not in shared]

"""The columns that a SELECT gives a new table, or a view that a table may be made from."""

import re

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import MOST_COLUMNS, CatalogBuilder
from cdclint.sources.state.namespace import View
from cdclint.sources.state.tables import ColumnBuilder, DeclaredType, Name, TableBuilder, resolved
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import FromItem, Item, Select, is_query, read_select
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable

Columns = list[ColumnBuilder] | None
"""A query's columns, or None if they are not all known."""

_UNNAMED = "?column?"
_LITERALS = ("NULL", "TRUE", "FALSE")
_COMPARISONS = frozenset({"=", "<", ">", "<=", ">=", "<>", "!=", "IS"})
_STAR = r"(?i)\*\s*(?:,|FROM\b)"
_FEW_BRACKETS = 50


class _Null:
    """The type of a bare NULL, which takes that of whatever it is united with."""

    def resolve(self) -> None:
        return None


_ANY_TYPE = _Null()


def create_view(database: CatalogBuilder, cursor: Cursor) -> None:
    kind = "m" if cursor.peek(1) == "MATERIALIZED" else "v"
    cursor.skip_heading("VIEW")
    place = database.home(cursor.qualified_name())
    view = View(cursor.as_statement(), kind=kind)
    # A star stands for the columns that there are now, and a view too deep to read gets its note.
    if re.search(_STAR, cursor.text) or cursor.text.count("(") > _FEW_BRACKETS:
        _view_columns(database, view)
    database.views[place] = view


def drop_view(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("VIEW")
    for item in cursor.split():
        if place := database.find_view(item.qualified_name()):
            del database.views[place]


def known_columns(table: TableBuilder, columns: Columns) -> list[ColumnBuilder]:
    """The columns that `table` is made from. If they are not known, it is incomplete."""
    if columns is None:
        table.mark_incomplete(unknowns.unknown_source(table))
    return columns or []


def query_columns(database: CatalogBuilder, select: Select, location: Location) -> Columns:
    columns = _Outputs(database, location, {}).of(select)
    return columns and [column.copy(location) for column in columns]


def relation_columns(database: CatalogBuilder, name: Name) -> Columns:
    if table := database.find(name):
        return None if table.presumed else list(table.columns.values())
    place = database.find_view(name)
    return _view_columns(database, database.views[place]) if place else None


def renamed(columns: Columns, names: tuple[str, ...]) -> Columns:
    if columns is None:
        return None
    given = [replace(column, name=name) for column, name in zip(columns, names, strict=False)]
    return given + columns[len(names) :]


def _view_columns(database: CatalogBuilder, view: View) -> Columns:
    definition, view.definition = view.definition, None
    if definition is not None:
        try:
            cursor = Cursor.of(definition)
            names = cursor.names() if cursor.peek() == "(" else ()
            cursor.seek("AS")
            columns = query_columns(database, read_select(cursor), definition.location)
            view.columns = renamed(columns, names)
        except Unreadable:
            view.columns = None
        except RecursionError:
            database.note(unknowns.nested_view(definition.location))
    return view.columns


class _Outputs:
    def __init__(
        self, database: CatalogBuilder, location: Location, common: dict[str, Columns]
    ) -> None:
        self._database = database
        self._location = location
        self._common = common
        self._names_by_text = database.dialect.names_outputs_by_text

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
        columns: list[ColumnBuilder] = []
        for item in select.items:
            found = self._item_columns(item, tables, star)
            if found is None or len(columns) > MOST_COLUMNS:
                return None
            columns += found
        return self._united(columns, select.following.copy()) if select.following else columns

    def _united(self, columns: list[ColumnBuilder], following: Cursor) -> Columns:
        """A type is kept where the queries on both sides of a set operator agree on it."""
        following.take()
        following.accept_any("ALL", "DISTINCT")
        others = self.of(read_select(following)) or []
        if len(others) != len(columns):
            return [self._untyped(column.name) for column in columns]
        return [
            ColumnBuilder(
                own.name,
                _common(own.type, other.type),
                own.location,
                own.nullable or other.nullable,
            )
            for own, other in zip(columns, others, strict=True)
        ]

    def _joined(self, sources: list[FromItem]) -> tuple[dict[str, Columns], Columns]:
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

    def _source_columns(self, source: FromItem) -> Columns:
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
        if expression.keys[-1:] == ["*"]:
            if expression.peek() in ("*", "("):
                return star if expression.peek() == "*" else None
            return tables.get(expression.qualified_name()[-1])
        column = self._expression(expression, tables)
        if column.name == _UNNAMED and self._names_by_text:
            column = replace(column, name=item.expression.text)
        return [replace(column, name=item.alias) if item.alias else column]

    def _expression(self, cursor: Cursor, tables: dict[str, Columns]) -> ColumnBuilder:
        column = self._operand(cursor, tables)
        while cursor.accept("::"):
            column = self._cast(column, cursor)
        if cursor.done:
            return column
        return self._typed(_UNNAMED, "boolean" if cursor.peek() in _COMPARISONS else "")

    def _operand(self, cursor: Cursor, tables: dict[str, Columns]) -> ColumnBuilder:
        word = cursor.peek()
        if word == "(":
            inside = cursor.group()
            if not is_query(inside):
                return self._expression(inside, tables)
            first = (self.of(read_select(inside)) or [self._untyped(_UNNAMED)])[0]
            return ColumnBuilder(self._named(first.name), first.type, self._location)
        if cursor.at("CAST", "("):
            cursor.take()
            inside = cursor.group()
            column = self._expression(inside.until(("AS",)), tables)
            return self._cast(column, inside) if inside.accept("AS") else column
        if word == "CASE":
            cursor.rest()
            return self._untyped(self._named("case"))
        if not cursor.at_name or word in _LITERALS:
            cursor.skip()
            if word == "NULL":
                return ColumnBuilder(_UNNAMED, _ANY_TYPE, self._location)
            is_int = word.isdecimal() and len(word) < 10
            literal = "boolean" if word in _LITERALS else "int" if is_int else ""
            return replace(self._typed(_UNNAMED, literal), nullable=False)
        name = cursor.qualified_name()
        if cursor.peek() in ("(", "["):
            inside = cursor.group()
            cursor.until(_COMPARISONS | {"::", "+", "-", "*", "/", "||", "->", "->>"})
            return self._call(name[-1], inside, tables)
        return self._reference(name, tables)

    def _call(self, function: str, inside: Cursor, tables: dict[str, Columns]) -> ColumnBuilder:
        name = self._named(function)
        if function.lower() == "count":
            return replace(self._typed(name, "bigint"), nullable=False)
        if function.lower() not in ("max", "min"):
            return self._untyped(name)
        type_ = resolved(self._expression(inside, tables).type)
        # Postgres takes the greatest of a varchar or a domain as its plain type.
        plain = type_ and not (type_.arguments or type_.domain or type_.name == "varchar")
        return ColumnBuilder(name, type_ if plain else None, self._location)

    def _reference(self, name: Name, tables: dict[str, Columns]) -> ColumnBuilder:
        fold = str.lower if self._database.dialect.ignores_case else str
        for columns in [tables.get(name[-2])] if len(name) > 1 else tables.values():
            for column in columns or ():
                if fold(column.name) == fold(name[-1]):
                    return replace(column, name=name[-1])
        return self._untyped(name[-1])

    def _cast(self, column: ColumnBuilder, cursor: Cursor) -> ColumnBuilder:
        if self._names_by_text:
            return ColumnBuilder(_UNNAMED, None, self._location, column.nullable)
        type_ = self._database.read_type(cursor)
        known = resolved(type_)
        name = known.domain or known.name if known and column.name == _UNNAMED else column.name
        return ColumnBuilder(name, type_, self._location)

    def _named(self, name: str) -> str:
        return _UNNAMED if self._names_by_text else name

    def _typed(self, name: str, sql: str) -> ColumnBuilder:
        """MySQL gives its own widths to what a query computes."""
        if not sql or (self._names_by_text and sql != "bigint"):
            return self._untyped(name)
        cursor = Cursor.of(Statement(sql, self._location, self._database.dialect))
        return ColumnBuilder(name, self._database.read_type(cursor), self._location)

    def _untyped(self, name: str) -> ColumnBuilder:
        return ColumnBuilder(name, None, self._location)


def _common(first: DeclaredType, second: DeclaredType) -> DeclaredType:
    if first is _ANY_TYPE or second is _ANY_TYPE:
        type_ = second if first is _ANY_TYPE else first
        known = resolved(type_)
        return None if known and (known.arguments or known.domain) else type_
    return first if resolved(first) == resolved(second) else None


def _join(
    left: list[ColumnBuilder], right: list[ColumnBuilder], source: FromItem
) -> list[ColumnBuilder]:
    """Columns that a join merges come first, and once."""
    shared = source.using
    if "NATURAL" in source.join:
        shared = tuple(c.name for c in left if any(c.name == other.name for other in right))
    merged = [column for name in shared for column in left if column.name == name]
    return merged + [column for column in (*left, *right) if column.name not in shared]

"""CREATE TABLE in all its forms, SELECT INTO, the other relations that hold rows, and DROP."""

from cdclint.sources.postgres.elements import (
    is_constraint,
    read_column,
    read_constraint,
    read_options,
)
from cdclint.sources.postgres.inheritance import adopt, inherit_column
from cdclint.sources.postgres.keys import add_key, declare_together
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.selects import known_columns, query_columns, relation_columns, renamed
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.keys import DeclaredKey, copied
from cdclint.sources.state.namespace import TEMPORARY, View
from cdclint.sources.state.tables import ColumnBuilder, Key, TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import Select, is_query, read_select

_PERSISTENCE = ("GLOBAL", "LOCAL", "TEMP", "TEMPORARY", "UNLOGGED")
_STATEMENT_STARTS = ("CREATE", "ALTER", "INSERT")
_LIKE_OPTIONS = {"DEFAULTS", "GENERATED", "IDENTITY", "INDEXES"}


def create_table(database: PostgresState, cursor: Cursor) -> None:
    cursor.expect("CREATE")
    table = _new_table(database, cursor)
    if table is None:
        return
    creation = _Creation(database, table)
    if cursor.has("AS"):
        with database.reading(table, cursor):
            names = cursor.names() if cursor.peek() == "(" else ()
            cursor.seek("AS")
            creation.take_query(read_select(cursor) if is_query(cursor) else None, names)
        database.create(table)
    else:
        database.create(table)
        with database.reading(table, cursor):
            creation.read_definition(cursor)


def select_into(database: PostgresState, cursor: Cursor) -> None:
    select = read_select(cursor)
    if "INTO" in select.clauses and (table := _new_table(database, select.clauses["INTO"])):
        _Creation(database, table).take_query(select, ())
        database.create(table)


def create_other_relation(database: CatalogBuilder, cursor: Cursor) -> None:
    """A sequence or foreign table, which ALTER TABLE may name."""
    cursor.until(("SEQUENCE", "TABLE"))
    if word := cursor.accept_any("SEQUENCE", "TABLE"):
        cursor.accept("IF", "NOT", "EXISTS")
        kind = "S" if word == "SEQUENCE" else "f"
        database.views[database.home(cursor.qualified_name())] = View(kind=kind)


def _new_table(database: PostgresState, cursor: Cursor) -> TableBuilder | None:
    location, words = cursor.statement.location, set()
    while word := cursor.accept_any(*_PERSISTENCE):
        words.add(word)
    cursor.accept("TABLE")
    optional = cursor.accept("IF", "NOT", "EXISTS")
    name = cursor.qualified_name()
    place = (TEMPORARY, name[-1]) if words & {"TEMP", "TEMPORARY"} else database.home(name)
    if table := database.declared(place, location, optional):
        table.unlogged = "UNLOGGED" in words
    return table


class _Creation:
    def __init__(self, database: PostgresState, table: TableBuilder) -> None:
        self._database = database
        self._table = table
        self._declared: list[DeclaredKey] = []
        self._copied: list[Key] = []

    def take_query(self, select: Select | None, names: tuple[str, ...]) -> None:
        location = self._table.location
        columns = query_columns(self._database, select, location) if select else None
        for each in known_columns(self._table, renamed(columns, names)):
            self._database.add_column(self._table, ColumnBuilder(each.name, each.type, location))

    def read_definition(self, cursor: Cursor) -> None:
        parents: list[TableBuilder] = []
        is_partition = cursor.accept("PARTITION", "OF")
        is_typed = cursor.accept("OF")
        if is_partition:
            parents = self._parents([cursor])
        elif is_typed:
            self._take_type(cursor)
        given = is_partition or is_typed
        elements = [] if given and cursor.peek() != "(" else cursor.group().split()
        if cursor.accept("INHERITS"):
            parents = self._parents(cursor.group().split())
        self._table.partitioned = cursor.has("PARTITION", "BY")
        for element in elements:
            with self._database.reading(self._table, element):
                self._read_element(element, given)
        for parent in parents:
            adopt(self._database, parent, self._table)
        declare_together(self._database, self._table, self._declared)
        for key in self._copied:
            add_key(self._database, self._table, copied(key, self._table))
        cursor.until(_STATEMENT_STARTS)
        if not cursor.done:
            self._database.may_have_other_tables = True
            raise cursor.unexpected("a semicolon")

    def _parents(self, items: list[Cursor]) -> list[TableBuilder]:
        found = [self._database.altered(i.qualified_name(), self._table.location) for i in items]
        parents = [parent for parent in found if parent and parent is not self._table]
        if len(parents) < len(found) or any(parent.incomplete for parent in parents):
            self._table.mark_incomplete(unknowns.unknown_source(self._table))
        for column in [column for parent in parents for column in parent.columns.values()]:
            if own := self._table.column(column.name):
                own.nullable &= column.nullable
            else:
                inherit_column(self._database, self._table, column)
        return parents

    def _take_type(self, cursor: Cursor) -> None:
        builder = self._database.find_type(cursor.qualified_name())
        if builder is None or not builder.shapes:
            self._table.mark_incomplete(unknowns.unknown_source(self._table))
            return
        builder.shapes.append(self._table)
        for column in builder.shapes[0].columns.values():
            self._database.add_column(self._table, column.copy(self._table.location))

    def _read_element(self, cursor: Cursor, columns_given: bool) -> None:
        if is_constraint(cursor):
            self._declared.append(read_constraint(cursor))
        elif cursor.accept("LIKE"):
            self._read_like(cursor)
        elif columns_given:
            column = self._database.column(self._table, cursor.name(), cursor.location)
            cursor.accept("WITH", "OPTIONS")
            self._declared += read_options(cursor, column) if column else []
        else:
            column = self._merged(read_column(self._database, self._table, cursor))
            self._declared += read_options(cursor, column)

    def _merged(self, column: ColumnBuilder) -> ColumnBuilder:
        """A column that a parent has too keeps the parent's place."""
        inherited = self._table.column(column.name)
        if inherited is None:
            self._database.add_column(self._table, column)
            return column
        inherited.local, inherited.location = True, column.location
        inherited.nullable &= column.nullable
        inherited.default = column.default or inherited.default
        return inherited

    def _read_like(self, cursor: Cursor) -> None:
        location, name = cursor.location, cursor.qualified_name()
        wanted: set[str] = set()
        while word := cursor.accept_any("INCLUDING", "EXCLUDING"):
            option = cursor.take().key
            options = _LIKE_OPTIONS if option == "ALL" else {option}
            wanted = wanted | options if word == "INCLUDING" else wanted - options
        source, builder = self._database.find(name), self._database.find_type(name)
        source = source or (builder.shapes[0] if builder and builder.shapes else None)
        if source is None:
            viewed = known_columns(self._table, relation_columns(self._database, name))
            columns = [ColumnBuilder(each.name, each.type, location) for each in viewed]
        else:
            columns = [column.copy(location) for column in source.columns.values()]
            self._copied += [key for key in source.keys if key.indexed and "INDEXES" in wanted]
            if source.incomplete:
                self._table.mark_incomplete(unknowns.unknown_source(self._table))
        for column in columns:
            if "IDENTITY" not in wanted:
                column.auto_increment = None
            if "GENERATED" not in wanted:
                column.generated, column.computed_from = None, ()
            if "DEFAULTS" not in wanted:
                column.default = None
            self._merged(column)


def drop_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.skip_heading("TABLE")
    for item in cursor.split():
        database.drop_table(item.qualified_name(), location)

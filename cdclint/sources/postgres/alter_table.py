"""ALTER TABLE."""

from collections.abc import Callable

from cdclint.model.catalog import AutoIncrement, Identity
from cdclint.sources.postgres import inheritance
from cdclint.sources.postgres.elements import (
    is_constraint,
    read_column,
    read_constraint,
    read_options,
)
from cdclint.sources.postgres.keys import declare, drop_key, find_index
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.tables import ColumnBuilder, KeyKind, Name, TableBuilder
from cdclint.sql.cursor import Cursor

_IGNORED_ACTIONS = frozenset(
    {"OWNER", "ENABLE", "DISABLE", "FORCE", "VALIDATE", "CLUSTER", "RESET", "OF", "NOT", "OPTIONS"}
)
_IGNORED_COLUMN_ACTIONS = frozenset({"SET", "RESET", "DROP", "ADD", "RESTART", "OPTIONS"})


def alter_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.until(("TABLE", "VIEW", "SEQUENCE"))
    is_table = cursor.take().key == "TABLE"
    if cursor.at("ALL", "IN"):
        return
    optional, only = cursor.accept("IF", "EXISTS"), cursor.accept("ONLY")
    name = (cursor.group() if cursor.peek() == "(" else cursor).qualified_name()
    cursor.accept("*")
    table = database.find(name)
    if table is None and _alter_other(database, name, cursor.copy()):
        return
    if is_table and (table := table or database.altered(name, location, optional)):
        apply_actions(database, table, cursor, only)


def apply_actions(
    database: CatalogBuilder, table: TableBuilder, cursor: Cursor, only: bool, noun: str = "COLUMN"
) -> None:
    """ALTER TYPE's `noun` is ATTRIBUTE, which is also a legal name for a column."""
    alteration, actions = _AlterPostgresTable(database, table, only, noun), cursor.split()
    for action in sorted(actions, key=_pass) if len(actions) > 1 else actions:
        with database.reading(table, action):
            alteration.apply(action)
    for key in alteration.keys:
        declare(database, table, key, only)


def _alter_other(database: CatalogBuilder, name: Name, cursor: Cursor) -> bool:
    """ALTER TABLE also takes views, indexes and sequences."""
    if place := database.find_view(name):
        if cursor.accept("RENAME", "TO"):
            database.views[place[0], cursor.name()] = database.views.pop(place)
        elif cursor.accept("SET", "SCHEMA"):
            database.views[cursor.name(), place[1]] = database.views.pop(place)
        return True
    if index := find_index(database, name):
        if cursor.accept("RENAME", "TO"):
            database.name_key(*index, cursor.name())
        return True
    return name[-1].endswith("_seq") and cursor.peek() in ("RENAME", "OWNER", "SET")


def _pass(action: Cursor) -> int:
    """Postgres runs the actions of one statement by kind, and not as they are written."""
    word = action.peek()
    if word == "ALTER":
        word = action.peek(3 if action.peek(1) == "COLUMN" else 2)
        return 0 if word == "DROP" else 2
    return {"DROP": 0, "ADD": 1}.get(word, 3)


class _AlterPostgresTable:
    def __init__(
        self, database: CatalogBuilder, table: TableBuilder, only: bool, noun: str
    ) -> None:
        self._database = database
        self._table = table
        self._only = only
        self._noun = noun
        self.keys: list[DeclaredKey] = []
        """The keys to add last, since they may name columns that later actions add."""

    def apply(self, cursor: Cursor) -> None:
        word = cursor.peek()
        if word in _ACTIONS:
            cursor.skip()
            _ACTIONS[word](self, cursor)
        elif word not in _IGNORED_ACTIONS:
            raise cursor.unexpected("an action such as ADD or DROP")

    def _column(self, cursor: Cursor, optional: bool = False) -> ColumnBuilder | None:
        column = self._database.column(self._table, cursor.name(), cursor.location)
        self._database.refused |= column is None and not optional
        return column

    def _everywhere(self, name: str) -> list[tuple[TableBuilder, ColumnBuilder]]:
        tables = [self._table] if self._only else self._table.family()
        return [(table, column) for table in tables if (column := table.column(name))]

    def add(self, cursor: Cursor) -> None:
        if is_constraint(cursor):
            key = read_constraint(cursor)
            if not key.columns and cursor.accept("USING", "INDEX"):
                self._promote_index(key, cursor.name())
            else:
                self.keys.append(key)
            return
        cursor.accept(self._noun)
        optional = cursor.accept("IF", "NOT", "EXISTS")
        column = read_column(self._database, self._table, cursor)
        if self._database.add_column(self._table, column):
            self.keys += read_options(cursor, column)
            inheritance.pass_down(self._database, self._table, column)
        else:
            self._database.refused |= not optional

    def _promote_index(self, key: DeclaredKey, index_name: str) -> None:
        table, index = self._table, self._table.index(index_name)
        if index is None or (key.kind is KeyKind.PRIMARY and table.primary_key):
            self._database.refused = True
            return
        table.keys.remove(index)
        index.name, index.kind = key.name or index.name, key.kind
        index.constraint, index.deferrable = True, key.deferrable
        self._database.add_key(table, index)
        for column in index.columns if key.kind is KeyKind.PRIMARY else ():
            for member, own in self._everywhere(column.name):
                self._database.set_nullable(member, own, False)

    def drop(self, cursor: Cursor) -> None:
        if cursor.accept("CONSTRAINT"):
            optional = cursor.accept("IF", "EXISTS")
            key = self._database.constraint(self._table, cursor.name(), cursor.location)
            if key:
                drop_key(self._database, self._table, key)
            else:
                self._database.refused |= not optional
            return
        cursor.accept(self._noun)
        location = cursor.location
        if column := self._column(cursor, cursor.accept("IF", "EXISTS")):
            inheritance.drop_column(self._database, self._table, column.name, location, self._only)

    def alter(self, cursor: Cursor) -> None:
        if cursor.accept("CONSTRAINT"):
            return
        cursor.accept(self._noun)
        if found := self._column(cursor):
            for table, column in self._everywhere(found.name):
                self._alter_column(table, column, cursor.copy())

    def _alter_column(self, table: TableBuilder, column: ColumnBuilder, cursor: Cursor) -> None:
        if cursor.accept("TYPE") or cursor.accept("SET", "DATA", "TYPE"):
            location = cursor.location
            self._database.retype(table, column, self._database.read_type(cursor), location)
        elif cursor.at("SET", "NOT", "NULL") or cursor.at("DROP", "NOT", "NULL"):
            self._database.set_nullable(table, column, cursor.peek() == "DROP")
        elif cursor.accept("SET", "DEFAULT"):
            column.default = read_default(cursor, ())
        elif cursor.at("DROP", "DEFAULT"):
            column.default = None
        elif cursor.at("DROP", "EXPRESSION"):
            column.generated, column.computed_from = None, ()
        elif cursor.accept("ADD", "GENERATED") or cursor.accept("SET", "GENERATED"):
            always = cursor.at("ALWAYS")
            column.auto_increment = AutoIncrement.ALWAYS if always else AutoIncrement.BY_DEFAULT
        elif cursor.at("DROP", "IDENTITY"):
            column.auto_increment = None
        elif cursor.peek() not in _IGNORED_COLUMN_ACTIONS:
            raise cursor.unexpected("TYPE, SET or DROP")

    def rename(self, cursor: Cursor) -> None:
        if cursor.accept("TO"):
            self._database.move(self._table, (self._table.schema, cursor.name()), cursor.location)
        elif cursor.accept("CONSTRAINT"):
            key = self._table.constraint(cursor.name())
            cursor.expect("TO")
            if key:
                self._database.name_key(self._table, key, cursor.name())
        else:
            cursor.accept(self._noun)
            self._rename_column(cursor)

    def _rename_column(self, cursor: Cursor) -> None:
        found = self._column(cursor)
        cursor.expect("TO")
        location, name = cursor.location, cursor.name()
        if found is None or self._table.column(name):
            self._database.refused = True
            return
        for table, column in self._everywhere(found.name):
            self._database.rename_column(table, column, name, location)
            table.arrange(table.columns.values())

    def set(self, cursor: Cursor) -> None:
        if cursor.accept("SCHEMA"):
            self._database.move(self._table, (cursor.name(), self._table.name), cursor.location)
        elif word := cursor.accept_any("LOGGED", "UNLOGGED"):
            self._table.unlogged = word == "UNLOGGED"
            self._database.touch(self._table)

    def replica(self, cursor: Cursor) -> None:
        table, location = self._table, cursor.location
        cursor.expect("IDENTITY")
        if cursor.accept("USING", "INDEX"):
            while self.keys:
                declare(self._database, table, self.keys.pop(0), self._only)
            table.identity, table.identity_key = Identity.INDEX, table.index(cursor.name())
        elif word := cursor.accept_any("DEFAULT", "FULL", "NOTHING"):
            table.identity, table.identity_key = Identity(word.lower()), None
        else:
            raise cursor.unexpected("DEFAULT, FULL, NOTHING or USING INDEX")
        table.identity_at = location
        self._database.touch(table, location)

    def attach(self, cursor: Cursor) -> None:
        cursor.expect("PARTITION")
        self._table.partitioned = True
        if child := self._database.altered(cursor.qualified_name(), cursor.location):
            inheritance.adopt(self._database, self._table, child)

    def detach(self, cursor: Cursor) -> None:
        cursor.expect("PARTITION")
        if child := self._database.find(cursor.qualified_name()):
            inheritance.release(self._database, self._table, child)

    def inherit(self, cursor: Cursor) -> None:
        if parent := self._database.altered(cursor.qualified_name(), cursor.location):
            inheritance.adopt(self._database, parent, self._table)

    def no(self, cursor: Cursor) -> None:
        if cursor.accept("INHERIT") and (parent := self._database.find(cursor.qualified_name())):
            inheritance.release(self._database, parent, self._table)


_ACTIONS: dict[str, Callable[[_AlterPostgresTable, Cursor], None]] = {
    "ADD": _AlterPostgresTable.add,
    "DROP": _AlterPostgresTable.drop,
    "ALTER": _AlterPostgresTable.alter,
    "RENAME": _AlterPostgresTable.rename,
    "SET": _AlterPostgresTable.set,
    "REPLICA": _AlterPostgresTable.replica,
    "ATTACH": _AlterPostgresTable.attach,
    "DETACH": _AlterPostgresTable.detach,
    "INHERIT": _AlterPostgresTable.inherit,
    "NO": _AlterPostgresTable.no,
}

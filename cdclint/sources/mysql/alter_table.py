"""ALTER TABLE, whose actions all name the columns as they were before it."""

from collections.abc import Callable
from dataclasses import dataclass

from cdclint.model.location import Location
from cdclint.sources.mysql.elements import is_key, read_column, read_key, read_options
from cdclint.sources.mysql.keys import declare, drop_named
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.namespace import Place
from cdclint.sources.state.tables import INDEXES, ColumnBuilder, KeyKind, TableBuilder
from cdclint.sources.state.values import is_known
from cdclint.sql.cursor import Cursor

_IGNORED_ACTIONS = frozenset(
    """ALGORITHM AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHARACTER CHARSET CHECKSUM COLLATE
    COMMENT COMPRESSION CONVERT DEFAULT DELAY_KEY_WRITE DISABLE DISCARD ENABLE ENCRYPTED ENCRYPTION
    ENGINE FORCE IMPORT KEY_BLOCK_SIZE LOCK MAX_ROWS MIN_ROWS PACK_KEYS PAGE_COMPRESSED REMOVE
    ROW_FORMAT SECONDARY_ENGINE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES TABLESPACE
    STORAGE UPGRADE WITH WITHOUT""".split()  # noqa: SIM905
)
_DROPPED_KINDS = {
    "INDEX": INDEXES,
    "KEY": INDEXES,
    "FOREIGN": (KeyKind.FOREIGN,),
    "CHECK": (KeyKind.CHECK,),
    "CONSTRAINT": (KeyKind.PRIMARY, KeyKind.UNIQUE, KeyKind.FOREIGN, KeyKind.CHECK),
}


def alter_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location = cursor.location
    optional = cursor.skip_heading("TABLE")
    table = database.altered(cursor.qualified_name(), location, optional)
    if table is None:
        return
    if cursor.accept_any("NOWAIT", "WAIT") == "WAIT":
        cursor.take()
    alteration = _AlterMysqlTable(database, table)
    for action in cursor.split():
        # These come last, and have commas of their own.
        if action.at("ORDER", "BY") or "PARTITION" in (action.peek(), action.peek(1)):
            break
        with database.reading(table, action):
            alteration.apply(action)
    with database.reading(table, cursor):
        alteration.finish()


@dataclass(eq=False, repr=False)
class _Placing:
    """Where a column that is added or changed goes."""

    column: ColumnBuilder
    is_new: bool
    optional: bool = False
    first: bool = False
    after: str | None = None


class _AlterMysqlTable:
    def __init__(self, database: CatalogBuilder, table: TableBuilder) -> None:
        self._database = database
        self._table = table
        self._keys: list[DeclaredKey] = []
        self._placings: list[_Placing] = []
        self._renames: list[tuple[ColumnBuilder, str, Location]] = []
        self._destination: tuple[Place, Location] | None = None

    def apply(self, cursor: Cursor) -> None:
        word = cursor.peek()
        if word in _ACTIONS:
            cursor.skip()
            _ACTIONS[word](self, cursor)
        elif word not in _IGNORED_ACTIONS:
            raise cursor.unexpected("an action such as ADD or DROP")

    def _column(self, cursor: Cursor, optional: bool) -> ColumnBuilder | None:
        name = cursor.qualified_name()[-1]
        added = (each.column for each in self._placings if each.column.name.lower() == name.lower())
        column = self._table.column(name) or next(added, None)
        column = column or self._database.column(self._table, name, cursor.location)
        self._database.refused |= column is None and not optional
        return column

    def add(self, cursor: Cursor) -> None:
        if cursor.at("PERIOD", "FOR") or cursor.at("SYSTEM", "VERSIONING"):
            return
        cursor.accept("COLUMN")
        optional = cursor.accept("IF", "NOT", "EXISTS")
        for element in cursor.group().split() if cursor.peek() == "(" else [cursor]:
            if is_key(element):
                self._keys.append(read_key(element))
                continue
            column = read_column(element)
            self._placings.append(placing := _Placing(column, True, optional))
            self._keys += read_options(element, column)
            _read_position(element, placing)

    def change(self, cursor: Cursor) -> None:
        renames = cursor.peek(-1) == "CHANGE"
        cursor.accept("COLUMN")
        optional = cursor.accept("IF", "EXISTS")
        column = self._column(cursor if renames else cursor.copy(), optional)
        if column is None:
            return
        new = read_column(cursor)
        self._renames.append((column, new.name, new.location))
        self._keys += read_options(cursor, new)
        self._database.retype(self._table, column, new.type, new.location)
        self._database.set_nullable(self._table, column, new.nullable)
        column.default, column.generated = new.default, new.generated
        column.auto_increment = new.auto_increment
        self._placings.append(placing := _Placing(column, is_new=False))
        _read_position(cursor, placing)

    def drop(self, cursor: Cursor) -> None:
        if cursor.accept("PRIMARY", "KEY"):
            found = drop_named(self._database, self._table, "PRIMARY", INDEXES)
            self._database.refused |= not found
        elif word := cursor.accept_any(*_DROPPED_KINDS):
            cursor.accept("KEY")
            optional, name = cursor.accept("IF", "EXISTS"), cursor.name()
            if is_known(name) or word == "CONSTRAINT":
                self._database.constraint(self._table, name, cursor.location)
                found = drop_named(self._database, self._table, name, _DROPPED_KINDS[word])
                self._database.refused |= not (found or optional)
        elif not (cursor.at("PERIOD", "FOR") or cursor.at("SYSTEM", "VERSIONING")):
            cursor.accept("COLUMN")
            column = self._column(cursor, cursor.accept("IF", "EXISTS"))
            if column and self._table.column(column.name) is column:
                self._database.drop_column(self._table, column, cursor.location)

    def alter(self, cursor: Cursor) -> None:
        if cursor.peek() in ("INDEX", "CHECK", "CONSTRAINT"):
            return
        cursor.accept("COLUMN")
        column = self._column(cursor, cursor.accept("IF", "EXISTS"))
        if column and cursor.accept("SET", "DEFAULT"):
            column.default = read_default(cursor, ())
        elif column and cursor.accept("DROP", "DEFAULT"):
            column.default = None

    def rename(self, cursor: Cursor) -> None:
        if cursor.accept("COLUMN"):
            column = self._column(cursor, cursor.accept("IF", "EXISTS"))
            cursor.expect("TO")
            self._renames += [(column, cursor.copy().name(), cursor.location)] if column else []
        elif cursor.accept_any("INDEX", "KEY"):
            key = self._table.index(cursor.name())
            cursor.expect("TO")
            if key:
                self._database.name_key(self._table, key, cursor.name())
        else:
            cursor.accept_any("TO", "AS", "=")
            self._destination = self._database.home(cursor.qualified_name()), cursor.location

    def finish(self) -> None:
        self._rename_columns()
        for placing in self._placings:
            self._place(placing)
        self._shorten_keys()
        declare(self._database, self._table, self._keys)
        if self._destination:
            self._database.move(self._table, *self._destination)

    def _rename_columns(self) -> None:
        table, renamed = self._table, [column for column, _, _ in self._renames]
        for column, name, where in self._renames:
            if table.column(name) in (None, *renamed):
                self._database.rename_column(table, column, name, where)
            else:
                self._database.refused = True
        if renamed:
            table.arrange(table.columns.values())

    def _place(self, placing: _Placing) -> None:
        table, column = self._table, placing.column
        if placing.is_new and not self._database.add_column(table, column):
            self._database.refused |= not placing.optional
            return
        anchor = table.column(placing.after) if placing.after else None
        if (placing.first or anchor not in (None, column)) and table.column(column.name) is column:
            others = [each for each in table.columns.values() if each is not column]
            others.insert(others.index(anchor) + 1 if anchor else 0, column)
            table.arrange(others)

    def _shorten_keys(self) -> None:
        """A key loses a dropped column, unless the same statement adds one of that name."""
        table = self._table
        for key in list(table.keys):
            had_columns = bool(key.columns)
            key.columns = list(filter(None, map(self._survivor, key.columns)))
            if had_columns and not key.columns:
                self._database.drop_key(table, key)
            for column in key.columns if key.kind is KeyKind.PRIMARY else ():
                column.nullable = False

    def _survivor(self, column: ColumnBuilder) -> ColumnBuilder | None:
        now = self._table.column(column.name)
        added = any(each.is_new and each.column is now for each in self._placings)
        return now if now is column or added else None


def _read_position(cursor: Cursor, placing: _Placing) -> None:
    placing.first = cursor.accept("FIRST")
    placing.after = cursor.name() if cursor.accept("AFTER") else None


_ACTIONS: dict[str, Callable[[_AlterMysqlTable, Cursor], None]] = {
    "ADD": _AlterMysqlTable.add,
    "CHANGE": _AlterMysqlTable.change,
    "MODIFY": _AlterMysqlTable.change,
    "DROP": _AlterMysqlTable.drop,
    "ALTER": _AlterMysqlTable.alter,
    "RENAME": _AlterMysqlTable.rename,
}

"""The catalog changes that all dialects share, and the marking of tables as incomplete."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import MethodType
from typing import Any, ClassVar

from cdclint.model.catalog import UNNAMED_DATABASE, ChangeDataCapture, Publication
from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.sources.state import unknowns
from cdclint.sources.state.namespace import TEMPORARY, Namespace, Place, is_real
from cdclint.sources.state.tables import (
    ColumnBuilder,
    DeclaredType,
    Key,
    KeyKind,
    Name,
    TableBuilder,
    resolved,
)
from cdclint.sources.state.values import UNKNOWN, Row, Value, could_be, is_known
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import Dialect
from cdclint.sql.headings import seek_subject
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable

_ALTERED = r"(?i)\bTABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?([\w.\"`\[\]]+)"
MOST_COLUMNS = 4096  # The most that any of the servers allows.

Wanted = Callable[[str], str | None]
"""The text that a query requires a column to equal, if any, so that few rows need be made."""


class CatalogBuilder(Namespace):
    """A database under replay. Adding what exists, or dropping what does not, does nothing."""

    dialect: ClassVar[Dialect]
    readers: ClassVar[Mapping[str, Callable[[Any, Cursor], None]]]
    """By command, such as `CREATE TABLE`, `DROP INDEX` or `USE`, the function that applies it."""
    shaping_functions: ClassVar[tuple[str, ...]] = ()
    """The built-in functions that change tables."""

    def __init__(self) -> None:
        super().__init__()
        self.current_database: str | None = None
        """The database above the schemas, which each new table records."""
        self.created_databases: list[str] = []
        self.cdc = ChangeDataCapture()
        self.dropped_tables: dict[str, Location] = {}
        self.unknowns: dict[Unknown, None] = {}
        self.may_have_other_tables = False
        self.awaited: set[Place] = set()
        """What a foreign key names in its own schema, and no migration has created so far."""
        self.changed: list[TableBuilder] = []
        self.unknown: Unknown | None = None
        """Why the statements now being replayed may not really have run, if so."""
        self.refused = False
        """Set by a statement that the server would refuse, for an error handler to see."""

    def reader(self, command: str) -> Callable[[Cursor], None] | None:
        return MethodType(self.readers[command], self) if command in self.readers else None

    @abstractmethod
    def read_type(self, cursor: Cursor) -> DeclaredType: ...

    def system_rows(self, view: Name, wanted: Wanted) -> Iterable[Row] | None:
        """What a view such as `information_schema.columns` holds now, if it is modelled."""
        return None

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        """A function, or a cast, whose result depends on the database."""
        return UNKNOWN

    def new_session(self) -> None:
        """The runner has undone any choice of schema that an earlier file made."""

    def end_file(self) -> None:
        """A later file may run on another connection, so it cannot count on temporary tables."""
        for table in self.changed:
            if table.schema == TEMPORARY:
                self.tables.pop((TEMPORARY, table.name), None)
        self.changed.clear()

    def keep_captured_databases(self, databases: Collection[str]) -> None:
        """Of the tables that share a name, keeps the one in the databases that are captured."""

    def publications(self) -> dict[str, Publication]:
        return {}

    def new_table(self, place: Place, location: Location) -> TableBuilder:
        return TableBuilder(*place, location, self.dialect.ignores_case, self.current_database)

    def can_create(self, place: Place, if_absent: bool = False) -> bool:
        """Whether CREATE makes a new table. IF NOT EXISTS leaves one that may exist incomplete."""
        table = self.tables.get(place)
        if table is None or not table.presumed:
            return table is None
        return not if_absent or table.incomplete in (self.unknown, unknowns.never_created(table))

    def declared(self, place: Place, at: Location, if_absent: bool = False) -> TableBuilder | None:
        """The table for a CREATE to fill, unless there is one already."""
        if self.can_create(place, if_absent):
            return self.new_table(place, at)
        self.refused |= not if_absent
        return None

    def create(self, table: TableBuilder) -> None:
        earlier = self.tables.get((table.schema, table.name))
        if earlier is not None and earlier.columns and earlier.incomplete is not self.unknown:
            table.mark_incomplete(unknowns.altered_first(earlier))
        self.tables[table.schema, table.name] = table
        self.dropped_tables.pop(table.qualified_name, None)
        self.awaited.discard((table.schema, table.name))
        self.touch(table)

    def altered(
        self, name: Name, location: Location, if_exists: bool = False
    ) -> TableBuilder | None:
        """The table that a statement changes. One that no migration creates is presumed."""
        table = self.find(name)
        if table is not None or self.find_view(name):
            return table
        table = self.new_table(self.home(name), location)
        if is_real(table) and (if_exists or table.qualified_name in self.dropped_tables):
            self.refused |= not if_exists
            return None
        table.presumed, table.incomplete = True, unknowns.never_created(table)
        self.tables[table.schema, table.name] = table
        return table

    def drop(self, table: TableBuilder, location: Location) -> None:
        """Its children and partitions go with it."""
        for member in filter(self.holds, list(table.family())):
            self.touch(member)
            if self.unknown is not None:
                member.presumed = True
                continue
            del self.tables[member.schema, member.name]
            if is_real(member):
                self.dropped_tables[member.qualified_name] = location
            while member.parents:
                member.parents.pop().children.remove(member)

    def drop_table(self, name: Name, location: Location) -> None:
        """A name that is only partly known may be that of any table which it fits."""
        if table := self.find(name):
            self.drop(table, location)
        elif not is_known(".".join(name)):
            for table in self._mark_candidates(self.home(name), location):
                table.presumed = True

    def drop_schema(self, name: str, location: Location) -> None:
        for table in self.tables_in(name):
            self.drop(table, location)
        self.views = {place: view for place, view in self.views.items() if place[0] != name}

    def move(self, table: TableBuilder, place: Place, location: Location) -> None:
        if not self.can_create(place):
            self.refused = True
            return
        del self.tables[table.schema, table.name]
        table.former_names += (table.qualified_name,)
        table.schema, table.name = place
        table.renamed_at = location
        self.tables[place] = table
        self.dropped_tables.pop(table.qualified_name, None)
        self.touch(table)

    def touch(self, table: TableBuilder, location: Location | None = None) -> None:
        """Records that the table's shape changed."""
        self.changed.append(table)
        table.incomplete = table.incomplete or self.unknown
        if table.presumed and not is_known(table.qualified_name):
            self._mark_candidates((table.schema, table.name), location or table.location)

    def _mark_candidates(self, place: Place, location: Location) -> list[TableBuilder]:
        name = ".".join(place)
        tables = [table for table in self.tables.values() if could_be(name, table.qualified_name)]
        for table in tables:
            table.mark_incomplete(unknowns.unknown_target(location))
        return tables

    def column(self, table: TableBuilder, name: str, location: Location) -> ColumnBuilder | None:
        """The column that a statement names. An incomplete table is presumed to have it."""
        column = table.column(name)
        if column is None and not is_known(name):
            table.mark_incomplete(unknowns.unknown_column(table, location))
        elif column is None and self._may_have(table, name):
            column = table.columns[table.folded(name)] = ColumnBuilder(name, None, location)
        return column

    def _may_have(self, table: TableBuilder, name: str) -> bool:
        return bool(table.incomplete and not self.unknown and name not in table.dropped_columns)

    def add_column(self, table: TableBuilder, column: ColumnBuilder) -> bool:
        if not is_known(column.name):
            self.column(table, column.name, column.location)
            return False
        if len(table.columns) >= MOST_COLUMNS:
            raise Unreadable(f"it has more than {MOST_COLUMNS:,} columns")
        if table.columns.setdefault(table.folded(column.name), column) is not column:
            return False
        table.dropped_columns.pop(column.name, None)
        self.touch(table, column.location)
        return True

    def drop_column(self, table: TableBuilder, column: ColumnBuilder, location: Location) -> None:
        del table.columns[table.folded(column.name)]
        table.dropped_columns[column.name] = location
        self.touch(table, location)

    def set_nullable(self, table: TableBuilder, column: ColumnBuilder, nullable: bool) -> None:
        if column.nullable != nullable:
            column.nullable = nullable
            self.touch(table)

    def retype(
        self, table: TableBuilder, column: ColumnBuilder, new: DeclaredType, at: Location
    ) -> None:
        if resolved(new) != resolved(column.type):
            column.retyped_at = at
            self.touch(table, at)
        column.type = new

    def rename_column(
        self, table: TableBuilder, column: ColumnBuilder, name: str, at: Location
    ) -> None:
        """The caller arranges the table's columns again, once all its renames are made."""
        if not is_known(name):
            self.column(table, name, at)
        elif name != column.name:
            for other in table.columns.values():
                if column.name in other.computed_from:
                    other.computed_from += (name,)
            column.former_names += (column.name,)
            column.name, column.location = name, at
            self.touch(table, at)

    def constraint(self, table: TableBuilder, name: str, location: Location) -> Key | None:
        if not is_known(name):
            self.touch(table, location)
            table.mark_incomplete(unknowns.unknown_key(table, location))
        return table.constraint(name)

    def add_key(self, table: TableBuilder, key: Key) -> None:
        table.keys.append(key)
        self.name_key(table, key, key.name)
        if key.kind is KeyKind.PRIMARY:
            self.touch(table, key.location)
            for column in key.columns:
                column.nullable = False

    def drop_key(self, table: TableBuilder, key: Key) -> None:
        table.keys.remove(key)
        if key.kind is KeyKind.PRIMARY or key is table.identity_key:
            self.touch(table)

    def note(self, unknown: Unknown, hides_tables: bool = False) -> None:
        self.unknowns[unknown] = None
        self.may_have_other_tables |= hides_tables

    def pass_over(self, location: Location, what: str = "This runs SQL from elsewhere") -> None:
        """Notes a statement whose SQL is not in the files, and so may make any table."""
        self.note(unknowns.not_followed(location, what), hides_tables=True)

    def lose(self, unknown: Unknown, sql: str) -> None:
        """Notes SQL that could not be followed, and marks each table that it names incomplete."""
        self.note(unknown, hides_tables=True)
        for written in re.findall(_ALTERED, sql):
            for table in self.tables_named(written.rpartition(".")[2].strip('"`[]')):
                table.mark_incomplete(unknown)

    def lose_statement(self, statement: Statement, cause: Unreadable) -> None:
        """The table that it seems to be about stays, so that the sinks behind it hear of this."""
        unknown = unknowns.unread_statement(statement, cause)
        with suppress(Unreadable):
            cursor = Cursor.of(statement)
            if unknown.unreadable and seek_subject(cursor, ("TABLE",)):
                name = cursor.qualified_name()
                if table := self.altered(name, statement.location, if_exists=not cursor.at("(")):
                    unknown = table.incomplete = replace(unknown, table=table.qualified_name)
        self.lose(unknown, statement.text)

    def roll_back(self, since: int, location: Location) -> None:
        """The replay cannot undo DDL, so it marks the tables that were changed incomplete."""
        unknown = unknowns.rolled_back(location)
        for table in self.changed[since:]:
            table.incomplete, table.presumed = table.incomplete or unknown, True

    @contextmanager
    def conditionally(self, undecided: bool, location: Location) -> Iterator[None]:
        earlier = self.unknown
        self.unknown = earlier or (unknowns.undecided(location) if undecided else None)
        try:
            yield
        finally:
            self.unknown = earlier

    def reading(self, table: TableBuilder, clause: Cursor) -> "_Reading":
        """Reads one clause. An unreadable one only marks the table incomplete."""
        return _Reading(self, table, clause, clause.position)


@record
class _Reading:
    """Every column is read in one, and `contextmanager` costs three times as much."""

    database: CatalogBuilder
    table: TableBuilder
    clause: Cursor
    start: int

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, cause: BaseException | None, _: object) -> bool:
        if not isinstance(cause, Unreadable):
            return False
        self.clause.position = self.start
        unknown = unknowns.unread_clause(self.table, self.clause, cause)
        self.table.mark_incomplete(unknown)
        self.database.touch(self.table, self.clause.location)
        if is_real(self.table):
            self.database.note(unknown)
        return True


class OneSchemaBuilder(CatalogBuilder):
    """A database whose session has one current schema, and no search path."""

    def __init__(self, default_schema: str | None) -> None:
        super().__init__()
        self._default = default_schema
        self.current = default_schema or UNNAMED_DATABASE

    def search_path(self) -> list[str]:
        return [self.current]

    def new_session(self) -> None:
        self.current = self._default or self.current

"""How SQL Server finds a table: in any letter case, and in one of several databases."""

from collections.abc import Collection

from cdclint.model.catalog import ColumnType
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.state.catalog_builder import OneSchemaBuilder
from cdclint.sources.state.namespace import TEMPORARY, Place
from cdclint.sources.state.tables import ColumnBuilder, Name, TableBuilder
from cdclint.sources.state.values import is_known
from cdclint.sql.dialects import SQL_SERVER
from cdclint.sql.statements import Statement


class SqlServerState(OneSchemaBuilder):
    dialect = SQL_SERVER

    def __init__(self, default_schema: str | None) -> None:
        super().__init__(default_schema or "dbo")
        self._spellings: dict[Place, Place] = {}
        self.schemas = {"dbo": "dbo", self.current.lower(): self.current}
        self.alias_types: dict[str, ColumnType | None] = {}
        self.required_types = {"sysname", "rowversion"}
        """The types whose columns are NOT NULL unless they say otherwise."""
        self.modules: dict[str, tuple[str, Statement]] = {}
        """Each procedure, view, function and trigger by its id, with its `sys.objects.type`."""
        self.ids: dict[Place, str] = {}
        self.names: dict[str, Place] = {}

    def end_file(self) -> None:
        super().end_file()
        self.current_database = None

    def database_of(self, name: Name) -> str | None:
        database = name[-3] if len(name) > 2 else self.current_database
        return database if is_known(database) and (database or "").lower() != "master" else None

    def home(self, name: Name) -> Place:
        """A table whose name another database has taken gets its database before its schema."""
        database = self.database_of(name)
        if name[-1].startswith("#") or (database or "").lower() == "tempdb":
            return TEMPORARY, name[-1].lower()
        schema = name[-2] if len(name) > 1 else self.current
        place = self._spelt((self.schemas.setdefault(schema.lower(), schema), name[-1]))
        if place in self.tables and not _lies_in(self.tables[place], database):
            return self._spelt((f"{database}.{place[0]}", name[-1]))
        return place

    def _spelt(self, place: Place) -> Place:
        if self._spellings.get(_folded(place)) not in self.tables:
            self._spellings[_folded(place)] = place
        return self._spellings[_folded(place)]

    def places(self, name: Name) -> list[Place]:
        return [self.home(name)]

    def tables_named(self, name: str | None) -> list[TableBuilder]:
        return [each for each in super().tables_named(name) if _lies_in(each, self.database_of(()))]

    def id_of(self, place: Place) -> str:
        """A number, but as text, which is what a query of a system view can be narrowed by."""
        number = self.ids.setdefault(_folded(place), str(len(self.ids) + 1))
        self.names[number] = place
        return number

    def move(self, table: TableBuilder, place: Place, location: Location) -> None:
        super().move(table, place, location)
        self._spellings[_folded((table.schema, table.name))] = table.schema, table.name

    def add_column(self, table: TableBuilder, column: ColumnBuilder) -> bool:
        added = super().add_column(table, column)
        if added and self.unknown is None:
            self.leave_uncaptured(table, column.name)
        return added

    def leave_uncaptured(self, table: TableBuilder, column: str) -> None:
        table.capture_instances = [
            replace(each, later=each.later | {column}) for each in table.capture_instances
        ]

    def drop_column(self, table: TableBuilder, column: ColumnBuilder, location: Location) -> None:
        super().drop_column(table, column, location)
        table.keys = [key for key in table.keys if column not in key.columns]
        table.capture_instances = [
            replace(each, dropped=each.dropped | {column.name})
            if each.captures(column.name)
            else each
            for each in table.capture_instances
        ]

    def keep_captured_databases(self, databases: Collection[str]) -> None:
        wanted = {each.lower() for each in databases}
        for place, table in list(self.tables.items()):
            schema = table.schema.removeprefix(f"{table.database}.")
            if schema != table.schema and wanted:
                del self.tables[place]
                if (table.database or "").lower() in wanted:
                    self.tables.pop(self._spelt((schema, table.name)), None)
                    table.schema = schema
                    self.tables[schema, table.name] = table


def _folded(place: Place) -> Place:
    return place[0].lower(), place[1].lower()


def _lies_in(table: TableBuilder, database: str | None) -> bool:
    return not (table.database and database) or table.database.lower() == database.lower()

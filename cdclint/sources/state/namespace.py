"""The objects that the statements so far have left, and how names find them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from cdclint.model.record import record
from cdclint.sources.state.tables import ColumnBuilder, Key, Name, TableBuilder
from cdclint.sources.state.values import UNKNOWN
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement

TEMPORARY = "pg_temp"
"""The schema of temporary tables, which shadow the others and are no part of the catalog."""

Place = tuple[str, str]


@record
class Parameter:
    name: str
    default: Cursor | None = None
    type_name: str = ""
    output: bool = False
    variadic: bool = False


@record
class Routine:
    parameters: tuple[Parameter, ...]
    definition: Cursor
    """The part of CREATE FUNCTION that follows the parameters."""


@dataclass(eq=False, repr=False)
class View:
    """Any relation that is not a table. Its columns are worked out only if a table needs them."""

    definition: Statement | None = None
    columns: list[ColumnBuilder] | None = None
    kind: str = "v"
    """The relation's `pg_class.relkind`."""


class Namespace(ABC):
    def __init__(self) -> None:
        self.tables: dict[Place, TableBuilder] = {}
        self.views: dict[Place, View] = {}
        self.routines: dict[str, list[Routine]] = {}
        self._key_owners: dict[str, dict[TableBuilder, None]] = {}

    @abstractmethod
    def search_path(self) -> list[str]:
        """Where an unqualified name is looked for. New objects go in the first."""

    def home(self, name: Name) -> Place:
        """Where an object of this name would be created."""
        return (name[-2] if len(name) > 1 else self.search_path()[0]), name[-1]

    def places(self, name: Name) -> list[Place]:
        if len(name) > 1:
            return [(name[-2], name[-1])]
        return [(schema, name[0]) for schema in (TEMPORARY, *self.search_path())]

    def find(self, name: Name) -> TableBuilder | None:
        for place in self.places(name):
            if place in self.tables:
                return self.tables[place]
        return None

    def find_view(self, name: Name) -> Place | None:
        return next((place for place in self.places(name) if place in self.views), None)

    def tables_named(self, name: str | None) -> list[TableBuilder]:
        """The tables called `name` in any schema and letter case, or all of them for None."""
        wanted = name and name.lower()
        tables = self.tables.values()
        return [t for t in tables if (name is None or t.name.lower() == wanted) and is_real(t)]

    def tables_in(self, schema: str) -> list[TableBuilder]:
        return [table for table in self.tables.values() if table.schema == schema]

    def key_owners(self, name: str) -> list[TableBuilder]:
        owners = self._key_owners.get(name.lower(), ())
        return [table for table in owners if self.holds(table) and table.named_keys(name)]

    def holds(self, table: TableBuilder) -> bool:
        return self.tables.get((table.schema, table.name)) is table

    def name_key(self, table: TableBuilder, key: Key, name: str) -> None:
        key.name = name
        self._key_owners.setdefault(name.lower(), {})[table] = None


def is_real(table: TableBuilder) -> bool:
    return table.schema != TEMPORARY and UNKNOWN not in table.name and UNKNOWN not in table.schema

"""A constraint or index as a statement declares it, before its columns are looked up."""

from dataclasses import dataclass

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import Key, KeyKind, Name, TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Unreadable

MOST_KEYS = 500


@dataclass(eq=False, repr=False)
class DeclaredKey:
    """A `Key`, with names in place of the columns and the table that it refers to."""

    kind: KeyKind
    location: Location
    name: str = ""
    columns: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    included: tuple[str, ...] = ()
    prefixed: bool = False
    constraint: bool = True
    plain: bool = True
    partial: bool = False
    deferrable: bool = False
    references: Name = ()

    def on(self, database: CatalogBuilder, table: TableBuilder) -> Key | None:
        """The key with its columns looked up in `table`, or None if one is missing."""
        if len(table.keys) >= MOST_KEYS:
            raise Unreadable(f"its table has more than {MOST_KEYS} constraints and indexes")
        found = [database.column(table, name, self.location) for name in self.columns]
        columns = [column for column in found if column is not None]
        if len(columns) < len(found):
            return None
        target = database.find(self.references) if self.references else None
        if self.references and not target and database.home(self.references)[0] == table.schema:
            database.awaited.add(database.home(self.references))
        return Key(
            self.name,
            self.kind,
            columns,
            self.location,
            self.constraint,
            table.columns_named(self.mentioned),
            table.columns_named(self.included),
            self.prefixed,
            self.plain,
            self.partial,
            self.deferrable,
            target,
        )


def copied(key: Key, table: TableBuilder) -> Key:
    columns, mentioned, included = (
        table.columns_named(each.name for each in group)
        for group in (key.columns, key.mentioned, key.included)
    )
    return replace(
        key, name="", columns=columns, mentioned=mentioned, included=included, parent=None
    )


def names_in(expression: Cursor) -> tuple[str, ...]:
    """Every word of an expression that could be a column."""
    cursor, names = expression.copy(), []
    while not cursor.done:
        if cursor.at_name and cursor.peek(1) != "(":
            names.append(cursor.name())
        elif cursor.take().key == "::" and not cursor.done:
            cursor.take()
    return tuple(dict.fromkeys(names))

"""Replays ClickHouse DDL into a warehouse."""

from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Setting, ViewFault, Warehouse
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.clickhouse.alter import alter_table
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.clauses import assignments, skip_cluster, table_name
from cdclint.warehouses.clickhouse.create import Creation
from cdclint.warehouses.clickhouse.forwarding import join_forwarding_tables
from cdclint.warehouses.clickhouse.missing_tables import MissingTables, Removals
from cdclint.warehouses.clickhouse.refusals import engine_faults
from cdclint.warehouses.clickhouse.statements import statements_of
from cdclint.warehouses.clickhouse.views import view_faults
from cdclint.warehouses.ddl.builders import NameIndex
from cdclint.warehouses.ddl.warehouse_builder import Namesakes, WarehouseBuilder
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed
from cdclint.warehouses.registry import Ddl

_OBJECTS = ("TABLE", "VIEW", "DICTIONARY")
_DEFINING = ("ENGINE", "SELECT")
_CHANGE_NO_TABLE = frozenset(
    {
        *("SELECT", "WITH", "(", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "OPTIMIZE", "SYSTEM"),
        *("SET", "SHOW", "DESCRIBE", "DESC", "EXISTS", "EXPLAIN", "CHECK", "KILL", "WATCH"),
        *("GRANT", "REVOKE", "MOVE", "BACKUP", "BEGIN", "COMMIT", "ROLLBACK"),
    }
)


def read_warehouse(ddl: Ddl) -> Warehouse:
    history = _History()
    builder = history.builder
    for script in ddl.scripts():
        for statement in statements_of(script):
            history.run(statement)
        # Each file runs in a session of its own.
        builder.namespace = ()
    join_forwarding_tables(builder)
    warehouse = builder.warehouse()
    queries = {query.name: query for query in warehouse.queries}
    defined = (each for each in builder.queries.values() if isinstance(each, MaterializedView))
    views = [(view, queries[".".join(view.name)]) for view in defined]
    faults = list(view_faults(warehouse, views, ddl.version))
    for table in builder.tables.values():
        faults += engine_faults(table) if isinstance(table, ClickHouseTableBuilder) else ()
    found = list(MissingTables(warehouse, builder, history.removals).of([q for _, q in views]))
    faults += (each for each in found if isinstance(each, ViewFault))
    unknowns = (*warehouse.unknowns, *(each for each in found if isinstance(each, Unknown)))
    return replace(warehouse, view_faults=tuple(faults), unknowns=unknowns, version=ddl.version)


class _History:
    def __init__(self) -> None:
        self.builder = WarehouseBuilder(CLICKHOUSE)
        self.removals = Removals(NameIndex(CLICKHOUSE), NameIndex(CLICKHOUSE))
        self._collections: dict[str, dict[str, Setting]] = {}
        self._removed: dict[Name, Namesakes] = {}

    def run(self, statement: Statement) -> None:
        try:
            self._run(Cursor.of(statement))
        except Unreadable as error:
            reason = f"This statement could not be read ({error}), so it is not checked."
            self.builder.salvage(statement, reason, table_name)

    def _run(self, cursor: Cursor) -> None:
        verb = cursor.peek()
        if verb in ("CREATE", "ALTER") and cursor.peek(1) == "NAMED":
            self._set_collection(cursor)
        elif verb == "UNDROP" or (verb == "ATTACH" and not any(map(cursor.has, _DEFINING))):
            self._restore(cursor)
        elif verb in ("CREATE", "REPLACE", "ATTACH"):
            Creation(cursor, self.builder, self._collections).run()
        elif verb == "ALTER":
            alter_table(cursor, self.builder)
        elif cursor.accept("USE"):
            self.builder.namespace = cursor.qualified_name()[-1:]
        elif cursor.accept_any("DROP", "DETACH"):
            # A table that is merely detached comes back when the server restarts.
            if verb == "DROP" or cursor.has("PERMANENTLY"):
                self._drop(cursor)
        elif cursor.accept_any("RENAME", "EXCHANGE"):
            self._move(cursor, exchange=verb == "EXCHANGE")
        elif verb not in _CHANGE_NO_TABLE:
            raise cursor.unexpected("a ClickHouse statement")

    def _set_collection(self, cursor: Cursor) -> None:
        cursor.skip()
        cursor.expect("NAMED", "COLLECTION")
        _ = cursor.accept("IF", "NOT", "EXISTS") or cursor.accept("IF", "EXISTS")
        settings = self._collections.setdefault(cursor.name(), {})
        skip_cluster(cursor)
        if cursor.accept_any("AS", "SET"):
            settings.update(assignments(cursor.until(("DELETE",)).split()))

    def _drop(self, cursor: Cursor) -> None:
        kind = cursor.accept_any("DATABASE", *_OBJECTS)
        _ = cursor.accept("IF", "EXISTS"), cursor.accept("IF", "EMPTY")
        if kind == "DATABASE":
            names = self._in_database(cursor.name())
        else:
            names = [table_name(part) for part in cursor.split()] if kind else []
        for name in names:
            found = self.builder.find(name), self.builder.find_query(name)
            if any(found):
                self._removed[self.builder.qualify(name)] = found
            self._note_removal(name, cursor)
            self.builder.drop(name)

    def _restore(self, cursor: Cursor) -> None:
        if not any(cursor.seek(kind) for kind in _OBJECTS):
            return
        cursor.accept("IF", "NOT", "EXISTS")
        table, query = self._removed.pop(self.builder.qualify(table_name(cursor)), (None, None))
        if table is not None:
            self.builder.tables[table.name] = table
        if query is not None:
            self.builder.queries[query.name] = query

    def _move(self, cursor: Cursor, exchange: bool) -> None:
        kind = cursor.take().key
        for pair in cursor.split():
            pair.accept("IF", "EXISTS")
            old = pair.qualified_name()
            pair.expect("AND" if exchange else "TO")
            new = pair.qualified_name()
            if exchange:
                self.builder.swap(old, new)
            elif kind == "DATABASE":
                for name in self._in_database(old[0]):
                    self.builder.rename(name, (*new, name[-1]))
            else:
                self._note_removal(old, cursor)
                self.builder.rename(old, new)

    def _note_removal(self, name: Name, cursor: Cursor) -> None:
        if (table := self.builder.find(name)) is not None:
            self.removals.tables[table.name] = cursor.statement.location
        view = self.builder.find_query(name)
        if view is not None and isinstance(view.select, Parsed):
            for source, _ in view.select.tables():
                self.removals.readers[view.resolve(source) or source] = cursor.statement.location

    def _in_database(self, database: str) -> list[Name]:
        names = dict.fromkeys([*self.builder.tables, *self.builder.queries])
        return [name for name in names if name[:-1] == (database,)]

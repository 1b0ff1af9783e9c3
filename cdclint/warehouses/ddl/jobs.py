"""What fills a table again and again: a MERGE, or an INSERT or UPDATE in a task or procedure."""

from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import syntax
from cdclint.warehouses.ddl.builders import QueryBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name


def add_write(builder: WarehouseBuilder, job: Name | None, cursor: Cursor) -> None:
    """Read a statement, which is named for `job` if it lies in one."""
    start = cursor.copy()
    inserts = cursor.take().key == "INSERT"
    overwrites = cursor.accept("OVERWRITE")
    if cursor.peek() in ("ALL", "FIRST"):
        raise cursor.unexpected("one table to insert into")
    cursor.accept("INTO")
    cursor.accept("TABLE")
    target = syntax.table_name(cursor)
    table = builder.find(target)
    columns = tuple(column.name for column in table.columns) if table else ()
    if inserts and cursor.at("(") and cursor.peek(1) not in ("SELECT", "WITH"):
        columns = cursor.names()
    mentioned = syntax.mentioned_tables(cursor.as_statement())
    if all(name[-1] == target[-1] for name in mentioned):
        # It only tidies the table, which something else still fills.
        _note_removal(builder, target, "a statement that tidies it")
        return
    query = cursor if inserts else start
    name = _statements(builder, job or (*target[:-1], f"{target[-1]} (MERGE)"))[-1]
    select = builder.select(query.as_statement(), name)
    builder.add_query(QueryBuilder(name, start.location, target, select, overwrites, columns))


def add_delete(builder: WarehouseBuilder, cursor: Cursor) -> None:
    """Note that a DELETE removes rows from its table. Which rows is not read."""
    cursor.take()
    cursor.accept("FROM")
    _note_removal(builder, syntax.table_name(cursor), "a DELETE statement")


def _note_removal(builder: WarehouseBuilder, name: Name, what: str) -> None:
    if (table := builder.find(name)) is not None:
        table.deleted_from = what


def drop_job(builder: WarehouseBuilder, job: Name) -> None:
    for name in _statements(builder, job)[:-1]:
        builder.drop(name)


def _statements(builder: WarehouseBuilder, job: Name) -> list[Name]:
    """The names of the queries that a job has, and then a name for its next."""
    names = [job]
    while builder.find_query(names[-1]) is not None:
        names.append((*job[:-1], f"{job[-1]} (statement {len(names) + 1})"))
    return names

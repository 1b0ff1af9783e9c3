"""The statements that create, move and drop whole tables and databases."""

from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.model.record import replace
from cdclint.sources.mysql.elements import is_key, read_column, read_key, read_options
from cdclint.sources.mysql.keys import declare
from cdclint.sources.selects import known_columns, query_columns
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder, OneSchemaBuilder
from cdclint.sources.state.keys import DeclaredKey, copied
from cdclint.sources.state.namespace import TEMPORARY
from cdclint.sources.state.tables import TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query, read_select

_STATEMENT_STARTS = ("CREATE", "ALTER", "DROP")


def create_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location, words = cursor.location, cursor.copy().until(("TABLE",))
    optional = cursor.skip_heading("TABLE")
    name = cursor.qualified_name()
    place = (TEMPORARY, name[-1]) if words.has("TEMPORARY") else database.home(name)
    if not database.can_create(place, optional) and not words.has("REPLACE"):
        database.refused |= not optional
        return
    table = database.new_table(place, location)
    with database.reading(table, cursor):
        if cursor.at("(", "LIKE"):
            cursor = cursor.group()
        if cursor.accept("LIKE"):
            _copy(database, table, database.find(cursor.qualified_name()))
        else:
            _read_definition(database, table, cursor)
    database.create(table)


def _copy(database: CatalogBuilder, table: TableBuilder, source: TableBuilder | None) -> None:
    if source is None or source.incomplete:
        table.incomplete = unknowns.unknown_source(table)
    if source is not None:
        table.arrange(column.copy(table.location) for column in source.columns.values())
        for key in source.keys:
            if key.indexed:
                database.add_key(table, replace(copied(key, table), name=key.name))


def _read_definition(database: CatalogBuilder, table: TableBuilder, cursor: Cursor) -> None:
    keys: list[DeclaredKey] = []
    has_elements = not is_query(cursor) and (cursor.peek() == "(" or not _query(cursor.copy()))
    for element in cursor.group().split() if has_elements else ():
        with database.reading(table, element):
            if is_key(element):
                keys.append(read_key(element))
            elif not element.at("PERIOD", "FOR"):
                column = read_column(element)
                database.add_column(table, column)
                keys += read_options(element, column)
    options = cursor.until(_STATEMENT_STARTS)
    if _query(options):
        _add_selected(database, table, options)
    declare(database, table, keys)
    if not cursor.done:
        database.may_have_other_tables = True
        raise cursor.unexpected("a semicolon")


def _query(cursor: Cursor) -> bool:
    """Passes the table's options, and says whether a query comes next."""
    while not cursor.done and (cursor.at("WITH", "SYSTEM") or not is_query(cursor)):
        cursor.skip()
    return not cursor.done


def _add_selected(database: CatalogBuilder, table: TableBuilder, query: Cursor) -> None:
    """Columns that are only declared come first. A declaration overrides the query's column."""
    selected = query_columns(database, read_select(query), table.location)
    for column in known_columns(table, selected):
        declared = table.columns.pop(table.folded(column.name), None)
        database.add_column(table, declared or replace(column, generated=None))


def drop_table(database: OneSchemaBuilder, cursor: Cursor) -> None:
    location, temporary = cursor.location, cursor.peek(1) == "TEMPORARY"
    cursor.skip_heading("TABLE", "TABLES")
    for name in map(Cursor.qualified_name, cursor.split()):
        database.drop_table((TEMPORARY, name[-1]) if temporary else name, location)


def rename_table(database: OneSchemaBuilder, cursor: Cursor) -> None:
    optional = cursor.skip_heading("TABLE", "TABLES")
    for item in cursor.split():
        location, old = item.location, item.qualified_name()
        item.expect("TO")
        new = database.home(item.qualified_name())
        if table := database.altered(old, location, optional):
            database.move(table, new, location)
        elif view := database.find_view(old):
            database.views[new] = database.views.pop(view)


def use(database: OneSchemaBuilder, cursor: Cursor) -> None:
    cursor.take()
    database.current = cursor.name()


def create_database(database: OneSchemaBuilder, cursor: Cursor) -> None:
    """Where nothing else names the database, the tables are taken to go in the first one made."""
    if database.current == UNNAMED_DATABASE and not database.tables:
        cursor.skip_heading("DATABASE", "SCHEMA")
        database.current = cursor.name()


def drop_database(database: OneSchemaBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.skip_heading("DATABASE", "SCHEMA")
    database.drop_schema(cursor.name(), location)

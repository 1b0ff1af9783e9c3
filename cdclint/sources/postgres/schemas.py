"""CREATE, ALTER and DROP SCHEMA."""

from cdclint.sources.postgres.keys import create_index
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.postgres.tables import create_table
from cdclint.sources.postgres.types import move_type, remove_type
from cdclint.sql.cursor import Cursor


def create_schema(database: PostgresState, cursor: Cursor) -> None:
    cursor.skip_heading("SCHEMA")
    cursor.accept("AUTHORIZATION")
    name = cursor.name()
    database.schemas.add(name)
    earlier, database.local_path = database.local_path, [name, *database.search_path()]
    try:
        cursor.until(("CREATE",))
        while cursor.peek() == "CREATE":
            start = cursor.position
            cursor.take()
            cursor.until(("CREATE", "GRANT"))
            element = Cursor.of(cursor.since(start).as_statement())
            if element.has("TABLE"):
                create_table(database, element)
            elif element.has("INDEX"):
                create_index(database, element)
            cursor.until(("CREATE",))
    finally:
        database.local_path = earlier


def alter_schema(database: PostgresState, cursor: Cursor) -> None:
    cursor.seek("SCHEMA")
    old = cursor.name()
    if not cursor.accept("RENAME", "TO"):
        return
    new = cursor.name()
    database.schemas = database.schemas - {old} | {new}
    for table in database.tables_in(old):
        database.move(table, (new, table.name), cursor.location)
    for builder in [each for each in database.types.values() if each.schema == old]:
        move_type(database, builder, (new, builder.name))
    database.views = {
        (new if schema == old else schema, name): view
        for (schema, name), view in database.views.items()
    }
    _republish(database, old, (new,))


def drop_schema(database: PostgresState, cursor: Cursor) -> None:
    location, cascade = cursor.location, cursor.has("CASCADE")
    cursor.skip_heading("SCHEMA")
    for name in [item.name() for item in cursor.split()]:
        if database.tables_in(name) and not cascade:
            database.refused = True
            continue
        database.schemas.discard(name)
        database.drop_schema(name, location)
        for builder in [each for each in database.types.values() if each.schema == name]:
            remove_type(database, builder, location, cascade=True)
        _republish(database, name, ())


def _republish(database: PostgresState, old: str, new: tuple[str, ...]) -> None:
    for builder in database.publication_builders.values():
        if old in builder.settings.schemas:
            others = (schema for schema in builder.settings.schemas if schema != old)
            builder.set_schemas((*others, *new))

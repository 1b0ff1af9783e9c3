"""PostgreSQL as a source."""

from collections.abc import Callable

from cdclint.sources.postgres import built_ins, keys, publications, schemas, session, tables, types
from cdclint.sources.postgres.alter_table import alter_table
from cdclint.sources.postgres.inheritance import drop_function
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.postgres.system_views import system_rows
from cdclint.sources.postgres.type_names import read_type
from cdclint.sources.selects import create_view, drop_view
from cdclint.sql.cursor import Cursor

_READERS: dict[str, Callable[[PostgresState, Cursor], None]] = {
    "CREATE TABLE": tables.create_table,
    "SELECT INTO": tables.select_into,
    "ALTER TABLE": alter_table,
    "DROP TABLE": tables.drop_table,
    "DROP FUNCTION": drop_function,
    "CREATE INDEX": keys.create_index,
    "ALTER INDEX": keys.alter_index,
    "DROP INDEX": keys.drop_index,
    "CREATE VIEW": create_view,
    "ALTER VIEW": alter_table,
    "DROP VIEW": drop_view,
    "CREATE SEQUENCE": tables.create_other_relation,
    "CREATE FOREIGN": tables.create_other_relation,
    "CREATE TYPE": types.create_type,
    "CREATE DOMAIN": types.create_type,
    "ALTER TYPE": types.alter_type,
    "ALTER DOMAIN": types.alter_type,
    "DROP TYPE": types.drop_type,
    "DROP DOMAIN": types.drop_type,
    "DROP EXTENSION": types.drop_extension,
    "CREATE SCHEMA": schemas.create_schema,
    "ALTER SCHEMA": schemas.alter_schema,
    "DROP SCHEMA": schemas.drop_schema,
    "SET": session.set_setting,
    "RESET": session.set_setting,
    **dict.fromkeys(("BEGIN", "START", "SAVEPOINT"), session.begin),
    **dict.fromkeys(("COMMIT", "END"), session.commit),
    **dict.fromkeys(("ROLLBACK", "ABORT"), session.roll_back),
    "CREATE PUBLICATION": publications.create_publication,
    "ALTER PUBLICATION": publications.alter_publication,
    "DROP PUBLICATION": publications.drop_publication,
}


class _Postgres(PostgresState):
    readers = _READERS
    shaping_functions = built_ins.SHAPING
    read_type = read_type
    system_rows = system_rows
    call_built_in = built_ins.call


open_database = _Postgres

"""PostgreSQL as a source."""

from collections.abc import Callable

from cdclint.sources.postgres import built_ins, drops, keys, publications, schemas, session, types
from cdclint.sources.postgres.alter_table import alter_table
from cdclint.sources.postgres.create_table import create_other_relation, create_table, select_into
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.postgres.system_views import system_rows
from cdclint.sources.postgres.type_names import read_type
from cdclint.sources.selects import create_view, drop_view
from cdclint.sql.cursor import Cursor

_READERS: dict[str, Callable[[PostgresState, Cursor], None]] = {
    "CREATE TABLE": create_table,
    "SELECT INTO": select_into,
    "ALTER TABLE": alter_table,
    "DROP TABLE": drops.drop_table,
    "DROP FUNCTION": drops.drop_function,
    "CREATE INDEX": keys.create_index,
    "ALTER INDEX": keys.alter_index,
    "DROP INDEX": keys.drop_index,
    "CREATE VIEW": create_view,
    "ALTER VIEW": alter_table,
    "DROP VIEW": drop_view,
    "CREATE SEQUENCE": create_other_relation,
    "CREATE FOREIGN": create_other_relation,
    "CREATE TYPE": types.create_type,
    "CREATE DOMAIN": types.create_type,
    "ALTER TYPE": types.alter_type,
    "ALTER DOMAIN": types.alter_type,
    "DROP TYPE": drops.drop_type,
    "DROP DOMAIN": drops.drop_type,
    "DROP EXTENSION": drops.drop_extension,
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

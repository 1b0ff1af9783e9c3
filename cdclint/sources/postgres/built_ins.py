"""The functions of Postgres and its extensions that read or change the catalog."""

from itertools import takewhile

from cdclint.model.catalog import ColumnType
from cdclint.model.location import Location
from cdclint.sources.postgres.keys import find_index
from cdclint.sources.postgres.session import set_search_path
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.postgres.system_views import oid, plain_type
from cdclint.sources.postgres.type_names import CORE_TYPES
from cdclint.sources.state.tables import ColumnBuilder, resolved
from cdclint.sources.state.values import UNKNOWN, Value, as_text, is_known, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement

_OF_EXTENSIONS = ("addgeometrycolumn", "create_hypertable", "create_parent")
SHAPING = ("set_config", *_OF_EXTENSIONS)


def call(database: PostgresState, name: str, arguments: list[Value], location: Location) -> Value:
    texts = [as_text(value) for value in arguments]

    def read(index: int) -> Cursor:
        return Cursor.of(Statement(texts[index], location, database.dialect, built=True))

    if name == "current_schema":
        return database.search_path()[0]
    if name == "format_type" and len(arguments) == 2:
        return arguments[1] or arguments[0]
    if name == "set_config" and len(texts) == 3 and texts[0].lower() == "search_path":
        set_search_path(database, [i.name() for i in read(1).split()], bool(truth(arguments[2])))
    elif name in _OF_EXTENSIONS:
        _extension_call(database, name, arguments, location)
    elif len(texts) == 1 and is_known(texts[0]) and name.removeprefix("to_") in _LOOK_UPS:
        found = _LOOK_UPS[name.removeprefix("to_")](database, read(0))
        return found or (None if name.startswith("to_") else arguments[0])
    elif name == "regclass" and arguments:
        return arguments[0]
    elif name == "pg_table_is_visible" and texts and is_known(texts[0]):
        return (texts[0].rpartition(".")[0].strip('"') or "public") in database.search_path()
    return UNKNOWN


def _relation(database: PostgresState, cursor: Cursor) -> str | None:
    name = cursor.qualified_name()
    if table := database.find(name):
        return oid(table.schema, table.name)
    if index := find_index(database, name):
        return oid(index[0].schema, index[1].name)
    place = database.find_view(name)
    return oid(*place) if place else None


def _type(database: PostgresState, cursor: Cursor) -> str | None:
    """A name that no migration defines may be built in, or may be missing."""
    defined = database.find_type(cursor.copy().qualified_name())
    type_ = resolved(database.read_type(cursor))
    return plain_type(type_) if type_ and (defined or type_.name in CORE_TYPES) else None


def _schema(database: PostgresState, cursor: Cursor) -> str | None:
    name = cursor.name()
    return name if name in database.schemas else None


_LOOK_UPS = {"regclass": _relation, "regtype": _type, "regnamespace": _schema}


def _extension_call(
    database: PostgresState, name: str, arguments: list[Value], location: Location
) -> None:
    """PostGIS adds a column; TimescaleDB and pg_partman make tables as rows arrive."""
    names = [as_text(value) for value in takewhile(lambda v: isinstance(v, str), arguments)]
    if name != "addgeometrycolumn" or len(names) < 2:
        what = f"{name}() belongs to an extension"
        database.pass_over(location, what)
    elif table := database.altered(tuple(filter(None, names[:-1])) or (UNKNOWN,), location):
        geometry = ColumnType("geometry", "geometry")
        database.add_column(table, ColumnBuilder(names[-1], geometry, location))

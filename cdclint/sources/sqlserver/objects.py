"""Databases, schemas, alias types and modules, and the moving and renaming of objects."""

import re
from collections.abc import Mapping

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.namespace import Place, View
from cdclint.sources.state.tables import Name, resolved
from cdclint.sources.state.values import Value, as_text
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement

MODULES = {"PROC": "P", "PROCEDURE": "P", "VIEW": "V", "FUNCTION": "FN", "TRIGGER": "TR"}
"""The objects whose definition is a whole batch, with their `sys.objects.type`."""
_PART = re.compile(r'\[((?>[^]]|\]\])*+)\]|"([^"]*+)"|([^.]++)|(?<=\.)(?=\.)')
_MODULE_NAME = re.compile(
    rf'\b(?:{"|".join(MODULES)})\b\s*+((?>\[[^]]*+\]|"[^"]*+"|[\w.#\ufdd0])++)', re.IGNORECASE
)


def name_in(value: Value) -> Name:
    """The parts of a name that is given as a string."""
    parts = ("".join(part).replace("]]", "]") for part in _PART.findall(as_text(value).strip()))
    return tuple(part or "dbo" for part in parts) or ("",)


def use(database: SqlServerState, cursor: Cursor) -> None:
    cursor.take()
    database.current_database = database.database_of((cursor.name(), "", ""))


def create_database(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("DATABASE")
    database.created_databases.append(cursor.name())


def create_schema(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("SCHEMA")
    name = cursor.name()
    database.schemas[name.lower()] = name


def transfer(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("SCHEMA")
    location, schema = cursor.location, cursor.name()
    cursor.expect("TRANSFER")
    cursor.accept("OBJECT", "::")
    name = cursor.qualified_name()
    if table := database.find(name):
        database.move(table, database.home((schema, table.name)), location)
    else:
        _move_module(database, database.home(name), database.home((schema, name[-1])))


def _move_module(database: SqlServerState, old: Place, new: Place) -> None:
    if module := database.modules.pop(database.id_of(old), None):
        database.modules[database.id_of(new)] = module
    if view := database.views.pop(old, None):
        database.views[new] = view


def create_type(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("TYPE")
    name = cursor.qualified_name()[-1].lower()
    base = resolved(database.read_type(cursor)) if cursor.accept("FROM") else None
    database.alias_types[name] = base and replace(base, domain=name)
    if cursor.at("NOT", "NULL"):
        database.required_types.add(name)


def drop_type(database: SqlServerState, cursor: Cursor) -> None:
    cursor.skip_heading("TYPE")
    name = cursor.qualified_name()[-1].lower()
    database.alias_types.pop(name, None)
    database.required_types.discard(name)


def define_module(database: SqlServerState, kind: str, batch: Statement) -> None:
    """Most of a history is modules, so one is tokenized only when it is used."""
    if named := _MODULE_NAME.search(batch.text):
        place = database.home(name_in(named[1]))
        rest = replace(batch, text=batch.text[named.end() :])
        database.modules[database.id_of(place)] = MODULES[kind], rest
        if kind == "VIEW":
            database.views[place] = View(rest)


def drop_module(database: SqlServerState, cursor: Cursor) -> None:
    cursor.skip_heading(*MODULES)
    for item in cursor.split():
        place = database.home(item.qualified_name())
        database.modules.pop(database.id_of(place), None)
        database.views.pop(place, None)


def rename(database: SqlServerState, arguments: Mapping[str, Value], at: Location) -> None:
    """`sp_rename`. The new name is taken as it stands, with any brackets or dots."""
    name, new = name_in(arguments.get("objname")), as_text(arguments.get("newname"))
    kind = as_text(arguments.get("objtype")).upper()
    owner = database.find(name[:-1]) if name[:-1] and kind != "OBJECT" else None
    if kind in ("", "OBJECT") and (table := database.find(name)):
        database.move(table, (table.schema, new), at)
    elif kind == "COLUMN" or (not kind and owner and owner.column(name[-1])):
        table = database.altered(name[:-1], at) if name[:-1] else None
        column = table and database.column(table, name[-1], at)
        if table and column and table.column(new) in (None, column):
            database.rename_column(table, column, new, at)
            table.arrange(table.columns.values())
            database.leave_uncaptured(table, new)
    elif database.id_of(place := database.home(name)) in database.modules:
        _move_module(database, place, (place[0], new))
    else:
        for table in [owner] if owner else database.key_owners(name[-1]):
            for key in table.named_keys(name[-1]):
                database.name_key(table, key, new)

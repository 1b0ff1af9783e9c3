"""The functions with which T-SQL asks after objects, and puts their names into SQL."""

from cdclint.model.location import Location
from cdclint.sources.procedural.functions import apply
from cdclint.sources.sqlserver.objects import name_in
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.system_views import TYPES, column_rows, object_rows
from cdclint.sources.state.values import THIS_DATABASE, UNKNOWN, Value, as_text, is_known

_COLUMN_PROPERTIES = {
    "columnid": "column_id",
    "allowsnull": "is_nullable",
    "isidentity": "is_identity",
    "iscomputed": "is_computed",
}


def call_function(
    database: SqlServerState, name: str, arguments: list[Value], location: Location
) -> Value:
    texts = [as_text(each) for each in arguments]
    match name, arguments:
        case "isnull" | "len", _:
            return apply("coalesce" if name == "isnull" else "length", arguments)
        case "convert", [_, value, *_]:
            return value
        case "db_name", []:
            return database.current_database or THIS_DATABASE
        case "schema_name" | "schema_id", []:
            default = database.search_path()[0]
            return default if name == "schema_name" else database.id_of(("", default))
        case "quotename", [str(text), *quote]:
            first, last = ("[", "]") if quote in ([], ["["], ["]"]) else (texts[1], texts[1])
            return f"{first}{text.replace(last, last * 2)}{last}"
        case "char" | "nchar", [int(code)] if 0 < code < 128:
            return chr(code)
    return _ask(database, name, texts) if texts and all(map(is_known, texts)) else UNKNOWN


def _ask(database: SqlServerState, function: str, texts: list[str]) -> Value:
    place = database.names.get(texts[0])
    match function, [text.lower() for text in texts]:
        case "object_id", [_, *kind]:
            name = name_in(texts[0])
            number = database.id_of(database.home(name))
            for row in object_rows(database, number, name[-1]):
                if row["object_id"] == number and kind in ([], [as_text(row["type"]).lower()]):
                    return UNKNOWN if UNKNOWN in row else number
            return None
        case "object_name" | "schema_name" | "type_name" | "object_schema_name", _:
            return place and place[function != "object_schema_name"]
        case "schema_id", [schema]:
            spelt = database.schemas.get(schema)
            return None if spelt is None else database.id_of(("", spelt))
        case "type_id", [type_]:
            name = name_in(type_)
            exists = name[-1] in database.alias_types or len(name) == 1
            return database.id_of((TYPES, name[-1])) if exists else None
        case "objectproperty", [_, "isusertable" | "istable"]:
            return int(place in database.tables)
        case "col_length", [_, column]:
            return _of_column(database, database.home(name_in(texts[0])), column, "max_length")
        case "columnproperty", [_, column, wanted]:
            return _of_column(database, place, column, _COLUMN_PROPERTIES.get(wanted, ""))
    return UNKNOWN


def _of_column(
    database: SqlServerState, place: tuple[str, str] | None, column: str, fact: str
) -> Value:
    table = database.tables.get(place) if place else None
    for row in column_rows(database, table, column) if table else ():
        return row.get(fact, UNKNOWN)
    return UNKNOWN if table and table.incomplete else None

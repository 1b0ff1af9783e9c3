"""The columns of a Laravel blueprint, as its grammars for Postgres and MySQL write them."""

import re
from collections.abc import Callable

from cdclint.model.record import replace
from cdclint.sources.orm.editor import ColumnSpec, SchemaEditor
from cdclint.sources.orm.values import Symbol, names, sized, text
from cdclint.sources.state.values import UNKNOWN

_INTEGER = "autoincrement unsigned"
# By method: the type in Postgres and in MySQL, and the parameters after the column's name.
_TYPES = {
    "string": ("varchar(255)", "length"),
    "char": ("char(255)", "length"),
    "tinytext": ("varchar(255)|tinytext", ""),
    "text": ("text", ""),
    "mediumtext": ("text|mediumtext", ""),
    "longtext": ("text|longtext", ""),
    "integer": ("integer", _INTEGER),
    "tinyinteger": ("smallint|tinyint", _INTEGER),
    "smallinteger": ("smallint", _INTEGER),
    "mediuminteger": ("integer|mediumint", _INTEGER),
    "biginteger": ("bigint", _INTEGER),
    "float": ("double precision", "bits"),
    "double": ("double precision", ""),
    "decimal": ("decimal", "total places"),
    "boolean": ("boolean|tinyint(1)", ""),
    "enum": ("varchar(255)|enum", "allowed"),
    "set": ("set", "allowed"),
    "json": ("json", ""),
    "jsonb": ("jsonb|json", ""),
    "date": ("date", ""),
    "datetime": ("timestamp|datetime", "precision"),
    "datetimetz": ("timestamptz|datetime", "precision"),
    "time": ("time", "precision"),
    "timetz": ("timetz|time", "precision"),
    "timestamp": ("timestamp", "precision"),
    "timestamptz": ("timestamptz|timestamp", "precision"),
    "year": ("integer|year", ""),
    "binary": ("bytea|blob", "bytes fixed"),
    "uuid": ("uuid|char(36)", ""),
    "ulid": ("char(26)", "length"),
    "ipaddress": ("inet|varchar(45)", ""),
    "macaddress": ("macaddr|varchar(17)", ""),
    "vector": ("vector", "length"),
    "tsvector": ("tsvector", ""),
    "geometry": ("geometry", ""),
    "geography": ("geography|geometry", ""),
    "foreignidfor": (UNKNOWN, ""),  # The model's class says which.
    "rawcolumn": (UNKNOWN, "definition"),
    **{
        shape: (f"geography|{shape}", "")
        for shape in (f"{n}{s}" for n in ("", "multi") for s in ("point", "linestring", "polygon"))
    },
}
_NUMBERED: dict[str, object] = {"autoincrement": True, "unsigned": True}
_DELETED_AT = {"column": "deleted_at", "nullable": True}
# The methods that call another, with these options.
_SHORTHANDS: dict[str, tuple[str, dict[str, object]]] = {
    "id": ("biginteger", {"column": "id", **_NUMBERED}),
    "integerincrements": ("integer", _NUMBERED),
    **{
        f"{size}increments": (f"{size}integer", _NUMBERED)
        for size in ("", "tiny", "small", "medium", "big")
    },
    "foreignid": ("biginteger", {"unsigned": True}),
    "foreignuuid": ("uuid", {}),
    "foreignulid": ("ulid", {}),
    "uuid": ("uuid", {"column": "uuid"}),
    "ulid": ("ulid", {"column": "ulid"}),
    "ipaddress": ("ipaddress", {"column": "ip_address"}),
    "macaddress": ("macaddress", {"column": "mac_address"}),
    "softdeletes": ("timestamp", _DELETED_AT),
    "softdeletestz": ("timestamptz", _DELETED_AT),
    "softdeletesdatetime": ("datetime", _DELETED_AT),
    "remembertoken": ("string", {"column": "remember_token", "length": 100, "nullable": True}),
}
_STAMPS = ["created_at", "updated_at"]
_FLOAT_BITS_SINCE = 11


def _foreign_key(command: Symbol) -> list[str]:
    """Eloquent's name for it: `BlogPost::class` gives `blog_post_id`."""
    model, column = command.argument(0, "model"), command.argument(1, "column")
    name = model.path[0] if isinstance(model, Symbol) else text(model).rpartition("\\")[2]
    return names(column or re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower() + "_id")


def _listed(command: Symbol) -> list[str]:
    return [name for each in command.values for name in names(each)]


DROPPED: dict[str, Callable[[Symbol], list[str]]] = {
    **dict.fromkeys(("dropcolumn", "dropconstrainedforeignid"), _listed),
    **dict.fromkeys(("dropforeignidfor", "dropconstrainedforeignidfor"), _foreign_key),
    **dict.fromkeys(("droptimestamps", "droptimestampstz"), lambda _: _STAMPS),
    **{f"dropsoftdeletes{tz}": lambda c: _listed(c) or ["deleted_at"] for tz in ("", "tz")},
    "dropremembertoken": lambda _: ["remember_token"],
    "dropmorphs": lambda c: [f"{name}_{end}" for name in _listed(c)[:1] for end in ("type", "id")],
}
"""By command, the columns that it drops."""


def declared_columns(command: Symbol) -> list[Symbol]:
    """Each under its type's method, with its name, arguments and modifiers as options."""
    method = command.name.lower()
    modifiers = {key[2:]: value for key, value in command.members.items() if key.startswith("->")}

    def column(type_: str, options: dict[str, object]) -> Symbol:
        return replace(command, path=(type_,), options=options | modifiers)

    if stamps := re.fullmatch(r"(?:nullable)?(timestamp|datetime)s(tz)?", method):
        options = command.given("precision") | {"nullable": True}
        return [column(stamps[1] + (stamps[2] or ""), options | {"column": n}) for n in _STAMPS]
    if morphs := re.fullmatch(r"(nullable)?(?:numeric|(u[ul]id))?morphs", method):
        name, nullable = text(command.argument(0, "name")), bool(morphs[1])
        id_ = {"column": f"{name}_id", "nullable": nullable, "unsigned": not morphs[2]}
        type_ = column("string", {"column": f"{name}_type", "nullable": nullable})
        return [type_, column(morphs[2] or "biginteger", id_)]
    if method == "foreignidfor":
        return [column(method, {"column": _foreign_key(command)[0]})]
    if method == "addcolumn":
        given = command.given("type column parameters")
        return [column(text(given.get("type")).lower(), given)]
    usual: dict[str, object] = {"unsigned": True} if method.startswith("unsigned") else {}
    method, usual = _SHORTHANDS.get(method, (method.removeprefix("unsigned"), usual))
    if method not in _TYPES:
        return []
    given = command.given(f"column {_TYPES[method][1]}")
    return [column(method, usual | {key.lower(): value for key, value in given.items()})]


def column_spec(editor: SchemaEditor, column: Symbol, version: int) -> ColumnSpec:
    options = column.options
    spec = ColumnSpec(text(options.get("column")), column.location, _type(editor, column, version))
    computed = options.get("storedas") or options.get("virtualas")
    spec.computed, spec.stored = computed and raw_sql(computed), "storedas" in options
    # MySQL's grammar leaves a generated column nullable.
    spec.nullable = bool(options.get("nullable", computed and editor.spelling.places_columns))
    default = options.get("default")
    spec.default = raw_sql(default) if isinstance(default, Symbol) else editor.literal(default)
    if options.get("usecurrent"):
        spec.default = "CURRENT_TIMESTAMP"
    if options.get("generatedas"):
        spec.numbering = "ALWAYS" if options.get("always") else "BY DEFAULT"
    else:
        spec.numbering = "SERIAL" if options.get("autoincrement") else ""
    if options.get("after") or options.get("first"):
        spec.after = text(options.get("after", ""))
    return spec


def raw_sql(expression: object) -> str:
    """Of a string, or of one in `DB::raw()`."""
    return text(expression.first if isinstance(expression, Symbol) else expression)


def _type(editor: SchemaEditor, column: Symbol, version: int) -> str:
    choices, parameters = _TYPES.get(column.name, (UNKNOWN, ""))
    options, sql = column.options, editor.pick(choices)
    if sql in ("enum", "set"):
        return f"{sql}({editor.literal(names(options.get('allowed')))})"
    if parameters == "precision":
        return sized(sql, options.get("precision", 0))
    if parameters == "length" and options.get("length"):
        return sized(sql.partition("(")[0], options["length"])
    if sql == "blob" and options.get("bytes", options.get("length")):
        kind = "binary" if options.get("fixed") else "varbinary"
        return sized(kind, options.get("bytes", options.get("length")))
    if sql == "decimal":
        sql = sized(sql, options.get("total", 8), options.get("places", 2))
    elif column.name == "float" and version >= _FLOAT_BITS_SINCE:
        sql = sized("float", options.get("bits", options.get("precision", 53)))
    is_unsigned = options.get("unsigned") and editor.spelling.places_columns
    return text(options.get("definition", sql)) + " unsigned" * bool(is_unsigned)

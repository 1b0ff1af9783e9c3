"""SQLAlchemy's columns and types, as it compiles them for Postgres and MySQL."""

from cdclint.sources.orm.editor import ColumnSpec, SchemaEditor
from cdclint.sources.orm.values import Symbol, names, sized, text
from cdclint.sources.state.values import UNKNOWN

# By class: the type in Postgres and in MySQL, and the parameters that give its sizes.
_TYPES = {
    **dict.fromkeys(("Integer", "INTEGER", "INT"), ("integer", "")),
    **dict.fromkeys(("BigInteger", "BIGINT"), ("bigint", "")),
    **dict.fromkeys(("SmallInteger", "SMALLINT"), ("smallint", "")),
    **dict.fromkeys(("String", "Unicode", "VARCHAR", "NVARCHAR"), ("varchar", "length")),
    **dict.fromkeys(("CHAR", "NCHAR"), ("char", "length")),
    **dict.fromkeys(("Text", "UnicodeText", "TEXT"), ("text", "")),
    **dict.fromkeys(("Numeric", "NUMERIC", "DECIMAL"), ("numeric", "precision scale")),
    **dict.fromkeys(("Float", "FLOAT"), ("float", "precision")),
    **dict.fromkeys(("Double", "DOUBLE", "DOUBLE_PRECISION"), ("double precision", "")),
    **dict.fromkeys(("Boolean", "BOOLEAN"), ("boolean", "")),
    **dict.fromkeys(("Date", "DATE"), ("date", "")),
    **dict.fromkeys(("LargeBinary", "Binary", "PickleType"), ("bytea|blob", "")),
    **dict.fromkeys(("Uuid", "UUID", "GUID"), ("uuid|char(32)", "")),
    **{name: (name.lower(), "length") for name in ("BINARY", "VARBINARY", "BIT")},
    **{
        name: (name.lower(), "")
        for name in """JSON JSONB REAL BYTEA CITEXT HSTORE INET CIDR MACADDR MACADDR8 MONEY OID
        INTERVAL TSVECTOR TSQUERY JSONPATH REGCLASS INT4RANGE INT8RANGE NUMRANGE DATERANGE TSRANGE
        TSTZRANGE INT4MULTIRANGE INT8MULTIRANGE NUMMULTIRANGE DATEMULTIRANGE TSMULTIRANGE
        TSTZMULTIRANGE MEDIUMINT YEAR TINYTEXT MEDIUMTEXT LONGTEXT BLOB TINYBLOB MEDIUMBLOB LONGBLOB
        Geometry Geography CIText""".split()  # noqa: SIM905
    },
    **{name: (name.lower(), "dim") for name in ("Vector", "VECTOR", "HALFVEC", "SPARSEVEC")},
    "TINYINT": ("tinyint", "display_width"),
    "Interval": ("interval|datetime", ""),
    "AutoString": ("varchar|varchar(255)", "length"),
    "UUIDType": ("uuid|binary(16)", ""),
    "EmailType": ("varchar(255)", "length"),
    "JSONType": ("json|text", ""),
}
_TEMPORAL = {"DateTime": "timestamp|datetime", "DATETIME": "datetime", "TIMESTAMP": "timestamp"}
_TEMPORAL |= dict.fromkeys(("Time", "TIME"), "time")
_LIBRARIES = ("sqlalchemy", "sqlmodel", "sqlalchemy_utils", "pgvector", "geoalchemy2", "citext")
_SQL_TEXT = ("text", "literal_column", "DDL")
_DEEPEST = 8


def column_type(editor: SchemaEditor, type_: object, depth: int = 0) -> str:
    if not isinstance(type_, Symbol) or depth > _DEEPEST:
        return UNKNOWN
    if inner := _stands_for(editor, type_):
        return column_type(editor, inner, depth + 1)
    name = type_.name
    if type_.path[0] not in _LIBRARIES:
        return UNKNOWN
    if name == "ARRAY":
        return column_type(editor, type_.argument(0, "item_type"), depth + 1) + "[]"
    if name in ("Enum", "ENUM"):
        return enum_type(editor, type_)
    if name == "SET":
        return f"set({editor.literal(names(type_.arguments))})"
    if name in _TEMPORAL:
        given = type_.given("timezone precision")
        zoned = editor.pick(" with time zone| ") if given.get("timezone") is True else ""
        return sized(editor.pick(_TEMPORAL[name]), given.get("precision", given.get("fsp"))) + zoned
    choices, parameters = _TYPES.get(name, (UNKNOWN, ""))
    given, sql = type_.given(parameters), editor.pick(choices)
    if sizes := list(filter(None, map(given.get, parameters.split()))):
        sql = sized(sql.partition("(")[0], *sizes)
    return sql + " unsigned" * (given.get("unsigned") is True)


def _stands_for(editor: SchemaEditor, type_: Symbol) -> object:
    """The type behind a variant, a wrapper or a class of the project's own."""
    if type_.name == "with_variant":
        dialects = [*type_.arguments[1:], type_.options.get("dialect_name")]
        is_chosen = editor.pick("postgresql|mysql") in dialects
        return type_.arguments[0] if is_chosen and type_.arguments else type_.owner
    if type_.name == "as_mutable":
        return type_.argument(0, "sqltype")
    if type_.base is None or {"load_dialect_impl", "get_col_spec"} & type_.members.keys():
        return None
    behind = type_.members.get("impl", type_.base)
    if not isinstance(behind, Symbol) or behind.called:
        return behind
    return Symbol(behind.path, type_.location, None, True, type_.arguments, type_.options)


def enum_name(enum: Symbol) -> tuple[str, ...]:
    source = enum.first
    name = enum.options.get("name") or (source.name.lower() if isinstance(source, Symbol) else None)
    return (*names(enum.options.get("schema")), text(name))


def enum_type(editor: SchemaEditor, enum: Symbol) -> str:
    labels = names(enum.arguments)
    if isinstance(source := enum.first, Symbol) and source.base:
        by_value = "values_callable" in enum.options
        labels = [text(value) if by_value else name for name, value in source.members.items()]
    if enum.options.get("native_enum") is False:
        longest = None if UNKNOWN in labels else max(map(len, labels), default=None)
        return sized("varchar", enum.options.get("length", longest))
    # Labels that only running would tell leave it an enum still.
    return editor.enum_type(enum_name(enum), [each for each in labels if UNKNOWN not in each])


def sql_text(clause: object) -> str:
    """Of a string, or of one in `text()`, whatever is bound to it afterwards."""
    while isinstance(clause, Symbol):
        clause = clause.argument(0, "text") if clause.name in _SQL_TEXT else clause.owner
    return text(clause)


def server_default(editor: SchemaEditor, value: object) -> str | None:
    if not isinstance(value, Symbol):
        return editor.literal(value)
    if value.name in _SQL_TEXT:
        return sql_text(value)
    if value.name in ("true", "false", "null"):
        return value.name
    return None if value.name == "FetchedValue" else f"{editor.quoted(value.name)}()"


def column_spec(editor: SchemaEditor, column: object) -> ColumnSpec:
    if not isinstance(column, Symbol) or column.name != "Column":
        return ColumnSpec(UNKNOWN, editor.location)
    given = column.given("name type_")
    is_key = given.get("primary_key") is True
    spec = ColumnSpec(text(given.get("name")), column.location)
    spec.type = column_type(editor, given.get("type_"))
    spec.nullable = given.get("nullable", not is_key) is not False
    spec.default = server_default(editor, given.get("server_default"))
    for item in (each for each in column.arguments if isinstance(each, Symbol)):
        if item.name == "Identity":
            spec.numbering = "ALWAYS" if item.options.get("always") is True else "BY DEFAULT"
        elif item.name == "Computed":
            options = item.given("sqltext persisted")
            spec.computed = sql_text(options.get("sqltext"))
            spec.stored = options.get("persisted", editor.spelling.has_serials) is True
    return spec

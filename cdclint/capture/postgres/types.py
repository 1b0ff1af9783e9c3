"""The Connect type of each Postgres type, and the types that Debezium leaves out."""

import re

from cdclint.capture import schemas
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import ALWAYS, Span, since
from cdclint.model.catalog import Column, ColumnType, Default, TypeKind
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Field, Schema, Step
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

_SHAPES = {
    **dict.fromkeys(("lseg", "box", "path", "polygon"), schemas.GEOMETRY),
    "line": Schema(
        ConnectType.STRUCT,
        "io.debezium.data.geometry.Line",
        tuple(Field(name, schemas.FLOAT64, optional=False) for name in "abc"),
    ),
    "circle": Schema(
        ConnectType.STRUCT,
        "io.debezium.data.geometry.Circle",
        (
            Field("center", schemas.POINT, optional=False),
            Field("radius", schemas.FLOAT64, optional=False),
        ),
    ),
}
_ARRIVALS = {
    **{f"{name}[]": since(1, 2) for name in ("json", "jsonb", "timestamp", "timestamptz")},
    "oid[]": since(1, 5),
    "bytea[]": since(2, 2),
    "isbn": since(2, 3),
    **dict.fromkeys(("vector", "halfvec", "sparsevec"), since(3, 0)),
    "tsvector": since(3, 3),
    **dict.fromkeys(_SHAPES, since(3, 7)),
}
_TIME_ARRAYS_BY_MODE = since(3, 1)

_TEXT = (
    "text", "varchar", "bpchar", "char", "name", "citext", "isbn", "inet", "cidr", "macaddr",
    "macaddr8", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange",
)  # fmt: skip
_SPARSE_VECTOR = (
    Field("dimensions", schemas.INT16, optional=False),
    Field(
        "vector", Schema(ConnectType.MAP, elements=(schemas.INT16, schemas.FLOAT64)), optional=False
    ),
)
_FIXED = {
    **dict.fromkeys(_TEXT, schemas.STRING),
    **_SHAPES,
    "bool": schemas.BOOLEAN,
    "int2": schemas.INT16,
    "int4": schemas.INT32,
    "int8": schemas.INT64,
    "oid": schemas.INT64,
    "float4": schemas.FLOAT32,
    "float8": schemas.FLOAT64,
    "json": schemas.JSON,
    "jsonb": schemas.JSON,
    "uuid": schemas.UUID,
    "xml": schemas.XML,
    "ltree": Schema(ConnectType.STRING, "io.debezium.data.Ltree"),
    "tsvector": Schema(ConnectType.STRING, "io.debezium.data.Tsvector"),
    "int2vector": schemas.array(schemas.INT16),
    "oidvector": schemas.array(schemas.INT64),
    "point": schemas.POINT,
    "geometry": schemas.GEOMETRY,
    "geography": replace(schemas.GEOMETRY, logical="io.debezium.data.geometry.Geography"),
    "vector": Schema(
        ConnectType.ARRAY, "io.debezium.data.DoubleVector", elements=(schemas.FLOAT64,)
    ),
    "halfvec": schemas.FLOAT_VECTOR,
    "sparsevec": Schema(ConnectType.STRUCT, "io.debezium.data.SparseVector", _SPARSE_VECTOR),
}
_HSTORES = {
    "json": schemas.JSON,
    "map": Schema(ConnectType.MAP, elements=(schemas.STRING, schemas.STRING)),
    None: UNKNOWN_TYPE,
}

_UNSUPPORTED = re.compile(
    r"\w+multirange|reg(class|proc|procedure|oper|operator|type|role|namespace|config|dictionary"
    r"|collation)|tsquery|pg_lsn|jsonpath|xid|xid8|cid|tid"
    r"|txid_snapshot|pg_snapshot|cube|seg|earth|lquery|ltxtquery|isbn13|ismn|ismn13|issn|issn13"
    r"|ean13|upc|aclitem|refcursor"
)
_NEVER_IN_ARRAYS = ("interval", "money", "xml", "point", "name", "varbit", "refcursor")
_WITH_DEFAULTS = (
    "bit", "varbit", "bool", "bpchar", "varchar", "text", "numeric", "float4", "float8", "int2",
    "int4", "int8", "json", "jsonb", "xml", "uuid", "date", "time", "timestamp", "timestamptz",
    "interval",
)  # fmt: skip
_OPTION = "include.unknown.datatypes"


def type_changes(column_type: ColumnType) -> Span:
    """The releases that give this type the Connect type that the latest one does."""
    if column_type.dimensions and column_type.name == "time":
        return _TIME_ARRAYS_BY_MODE
    return _arrival(column_type)


def _arrival(column_type: ColumnType) -> Span:
    if column_type.kind is not TypeKind.BUILT_IN:
        return ALWAYS
    element = _ARRIVALS.get(column_type.name, ALWAYS)
    return _ARRIVALS.get(f"{column_type.name}[]", element) if column_type.dimensions else element


def keeps_default(default: Default, column_type: ColumnType) -> bool:
    """Whether a default reaches the schema. `now()` and the like do, as 0, "" or the epoch."""
    if column_type.dimensions or column_type.domain or default.sql.lower().startswith("null"):
        return False
    if column_type.kind is TypeKind.ENUM:
        return default.constant
    arithmetic = not default.constant and re.match(r"\(*-?[0-9]", default.sql)
    return column_type.name in _WITH_DEFAULTS and not arithmetic


def _is_unsupported(column_type: ColumnType) -> bool:
    if column_type.array_of_domain and column_type.kind is not TypeKind.ENUM:
        return True
    if column_type.kind in (TypeKind.COMPOSITE, TypeKind.RANGE):
        return True
    return column_type.kind is TypeKind.BUILT_IN and bool(_UNSUPPORTED.fullmatch(column_type.name))


class PostgresTypes:
    def __init__(self, options: SourceOptions) -> None:
        self._options = options
        self._modal = modal = schemas.ModalTypes(options)
        self._sends_unknown = options.mode(_OPTION)
        digits = options.text("money.fraction.digits", "2") or ""
        plain = _FIXED | {
            "bytea": modal.binary,
            "date": modal.date,
            "money": modal.decimal(int(digits)) if re.fullmatch("[0-9]", digits) else UNKNOWN_TYPE,
            "timestamptz": modal.zoned_timestamp,
            "timetz": modal.unless_structured(
                Schema(ConnectType.STRING, "io.debezium.time.ZonedTime")
            ),
            "interval": modal.interval(options),
            "hstore": _HSTORES[options.mode("hstore.handling.mode")],
        }
        self._plain = {
            name: schema
            for name, schema in plain.items()
            if _ARRIVALS.get(name, ALWAYS).covers(options.release)
        }
        self._noted: set[str] = set()

    def schema(self, column: Column, column_type: ColumnType, captured: bool) -> Schema | Step:
        name, is_array = column_type.name, column_type.dimensions > 0
        if name in self._plain and not is_array and column_type.kind is TypeKind.BUILT_IN:
            return self._plain[name]
        arrived = _arrival(column_type).covers(self._options.release)
        unfinished = name in _NEVER_IN_ARRAYS or (f"{name}[]" in _ARRIVALS and not arrived)
        if is_array and unfinished and not column_type.array_of_domain:
            return self._left_out(column, column_type, f"make {column.name} text[] or jsonb")
        if not arrived or _is_unsupported(column_type):
            return self._unsupported(column, column_type)
        if is_array and name in _SHAPES and captured:
            reason = f"Debezium sends null for {column.name}, whatever the {name}[] holds."
            self._options.note(Unknown(column.typed_at, reason))
        element = self._element(column_type)
        if element is None:
            if captured:
                self._note_undefined(column, column_type)
            return UNKNOWN_TYPE
        # Debezium takes an array of bits for one value.
        return schemas.array(element) if is_array and name != "bit" else element

    def _element(self, column_type: ColumnType) -> Schema | None:
        if column_type.kind is TypeKind.ENUM:
            return schemas.ENUM
        arguments = column_type.arguments
        match column_type.name:
            case "numeric":
                return self._modal.decimal((*arguments, 0)[1] if arguments else None)
            case "timestamp":
                return self._modal.timestamp(arguments[0] if arguments else 6)
            case "time" if not type_changes(column_type).covers(self._options.release):
                return schemas.MICRO_TIME
            case "time":
                return self._modal.time(arguments[0] if arguments else 6)
            case "bit":
                return schemas.BITS if arguments > (1,) else schemas.BOOLEAN
            case "varbit":
                return schemas.BOOLEAN if arguments == (1,) else schemas.BITS
        return self._plain.get(column_type.name)

    def _unsupported(self, column: Column, column_type: ColumnType) -> Schema | Step:
        if self._sends_unknown is None:
            return UNKNOWN_TYPE
        if self._sends_unknown == "true":
            binary = self._modal.binary
            return schemas.array(binary) if column_type.dimensions else binary
        fix = f"set {_OPTION} to true to get its text as bytes, or make {column.name} text or jsonb"
        return self._left_out(column, column_type, fix)

    def _left_out(self, column: Column, column_type: ColumnType, fix: str) -> Step:
        effect = "is one that Debezium leaves out"
        if not (arrival := _arrival(column_type)).covers(self._options.release):
            effect += f" before {arrival.first}"
        return Step(column.typed_at, f"its type {column_type.sql}", effect, fix)

    def _note_undefined(self, column: Column, column_type: ColumnType) -> None:
        if column_type.name not in self._noted:
            self._noted.add(column_type.name)
            reason = (
                f"No migration defines the type {column_type.name}, so what Debezium sends for"
                f" {column.name} and other columns of that type is not checked."
            )
            self._options.note(Unknown(column.location, reason))

"""The Connect type of each Postgres type, and the types that Debezium leaves out."""

import re
from dataclasses import replace

from cdclint.capture import schemas
from cdclint.capture.options import Options
from cdclint.model.catalog import Column, ColumnType, Default, TypeKind
from cdclint.model.message import UNKNOWN_TYPE, Field, Schema, Step
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

CHANGED_TYPES = {
    "isbn": Version(2, 3),
    "vector": Version(3, 0),
    "halfvec": Version(3, 0),
    "sparsevec": Version(3, 0),
    "tsvector": Version(3, 3),
}

_TEXT = (
    "text", "varchar", "bpchar", "char", "name", "citext", "isbn", "inet", "cidr", "macaddr",
    "macaddr8", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange",
)  # fmt: skip
_SPARSE_VECTOR = (
    Field("dimensions", schemas.INT16, optional=False),
    Field("vector", Schema("map", elements=(schemas.INT16, schemas.FLOAT64)), optional=False),
)
_FIXED = {
    **dict.fromkeys(_TEXT, schemas.STRING),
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
    "xml": Schema("string", "io.debezium.data.Xml"),
    "ltree": Schema("string", "io.debezium.data.Ltree"),
    "tsvector": Schema("string", "io.debezium.data.Tsvector"),
    "point": schemas.POINT,
    "geometry": schemas.GEOMETRY,
    "geography": replace(schemas.GEOMETRY, logical="io.debezium.data.geometry.Geography"),
    "vector": Schema("array", "io.debezium.data.DoubleVector", elements=(schemas.FLOAT64,)),
    "halfvec": schemas.FLOAT_VECTOR,
    "sparsevec": Schema("struct", "io.debezium.data.SparseVector", _SPARSE_VECTOR),
}
_INTERVALS = {
    "numeric": Schema("int64", "io.debezium.time.MicroDuration"),
    "string": Schema("string", "io.debezium.time.Interval"),
    None: UNKNOWN_TYPE,
}
_HSTORES = {
    "json": schemas.JSON,
    "map": Schema("map", elements=(schemas.STRING, schemas.STRING)),
    None: UNKNOWN_TYPE,
}

_UNSUPPORTED = re.compile(
    r"\w+multirange|reg(class|proc|procedure|oper|operator|type|role|namespace|config|dictionary"
    r"|collation)|tsquery|line|lseg|box|path|polygon|circle|pg_lsn|jsonpath|xid|xid8|cid|tid"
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


def keeps_default(default: Default, column_type: ColumnType) -> bool:
    """A call such as `now()` is kept too, as a zero, an empty string or the epoch."""
    if column_type.dimensions or column_type.domain or default.sql.lower().startswith("null"):
        return False
    if column_type.kind is TypeKind.ENUM:
        return default.constant
    return column_type.name in _WITH_DEFAULTS


class PostgresTypes:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._modal = modal = schemas.ModalTypes(options)
        self._sends_unknown = options.mode(_OPTION)
        self._too_new = {name for name, first in CHANGED_TYPES.items() if options.release < first}
        digits = options.text("money.fraction.digits", "2") or ""
        self._plain = _FIXED | {
            "bytea": modal.binary,
            "date": modal.date,
            "money": modal.decimal(int(digits)) if re.fullmatch("[0-9]", digits) else UNKNOWN_TYPE,
            "timestamptz": modal.unless_structured(schemas.ZONED_TIMESTAMP),
            "timetz": modal.unless_structured(Schema("string", "io.debezium.time.ZonedTime")),
            "interval": modal.unless_structured(_INTERVALS[options.mode("interval.handling.mode")]),
            "hstore": _HSTORES[options.mode("hstore.handling.mode")],
        }
        self._noted: set[str] = set()

    def schema(self, column: Column, column_type: ColumnType, captured: bool) -> Schema | Step:
        name, is_array = column_type.name, column_type.dimensions > 0
        if is_array and name in _NEVER_IN_ARRAYS and not column_type.array_of_domain:
            return self._left_out(column, column_type, f"make {column.name} text[] or jsonb")
        if self._is_unsupported(column_type):
            return self._unsupported(column, column_type)
        element = self._element(column_type)
        if element is None:
            if captured:
                self._note_undefined(column, column_type)
            return UNKNOWN_TYPE
        # Debezium takes an array of bits for one value.
        return Schema("array", elements=(element,)) if is_array and name != "bit" else element

    def _is_unsupported(self, column_type: ColumnType) -> bool:
        if column_type.array_of_domain or column_type.kind in (TypeKind.COMPOSITE, TypeKind.RANGE):
            return True
        name = column_type.name
        if column_type.kind is TypeKind.ENUM or (name in self._plain and name not in self._too_new):
            return False
        return name in self._too_new or _UNSUPPORTED.fullmatch(name) is not None

    def _element(self, column_type: ColumnType) -> Schema | None:
        if column_type.kind is TypeKind.ENUM:
            return schemas.ENUM
        arguments = column_type.arguments
        match column_type.name:
            case "numeric":
                return self._modal.decimal((*arguments, 0)[1] if arguments else None)
            case "timestamp":
                return self._modal.timestamp(arguments[0] if arguments else 6)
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
            return Schema("array", elements=(binary,)) if column_type.dimensions else binary
        fix = f"set {_OPTION} to true to get its text as bytes, or make {column.name} text or jsonb"
        return self._left_out(column, column_type, fix)

    def _left_out(self, column: Column, column_type: ColumnType, fix: str) -> Step:
        effect = "is one that Debezium leaves out"
        if column_type.name in self._too_new:
            effect += f" before {CHANGED_TYPES[column_type.name]}"
        where = column.retyped_at or column.location
        return Step(where, f"its type {column_type.sql}", effect, fix)

    def _note_undefined(self, column: Column, column_type: ColumnType) -> None:
        if column_type.name not in self._noted:
            self._noted.add(column_type.name)
            reason = (
                f"No migration defines the type {column_type.name}, so what Debezium sends for"
                f" {column.name} and other columns of that type is not checked."
            )
            self._options.note(Unknown(column.location, reason))

"""Reads the name of a type, and spells it as MySQL 8 does."""

from functools import lru_cache

from cdclint.model.catalog import ColumnType, TypeKind
from cdclint.model.record import replace
from cdclint.sources.state.values import is_known
from cdclint.sql.cursor import Cursor
from cdclint.sql.quoting import literal

_INTEGERS = ("tinyint", "smallint", "mediumint", "int", "bigint")
_ALIASES = {
    "int1": "tinyint",
    "int2": "smallint",
    "int3": "mediumint",
    "middleint": "mediumint",
    "int4": "int",
    "integer": "int",
    "int8": "bigint",
    "dec": "decimal",
    "fixed": "decimal",
    "numeric": "decimal",
    "float4": "float",
    "float8": "double",
    "real": "double",
    "character": "char",
    "nchar": "char",
    "nvarchar": "varchar",
    "varcharacter": "varchar",
    "geometrycollection": "geomcollection",
}
_SIZES = (("tiny", 2**8), ("", 2**16), ("medium", 2**24))
_BYTES_A_CHARACTER = 4
_FLOAT_BITS = 24
_BOOLEAN = ColumnType("tinyint(1)", "tinyint", (1,))


def read_type(cursor: Cursor) -> ColumnType | None:
    name = _type_name(cursor)
    if name in ("bool", "boolean"):
        return _BOOLEAN
    if name in ("enum", "set"):
        members = tuple(_label(item) for item in cursor.group().split())
        labels = ",".join(map(literal, members))
        kind = TypeKind.ENUM if name == "enum" else TypeKind.BUILT_IN
        return ColumnType(f"{name}({labels})", name, kind=kind, members=members)
    texts = [item.text for item in cursor.items()]
    arguments = tuple(int(text) for text in texts if text.isdecimal() and len(text) < 12)
    unsigned = name == "serial"
    while word := cursor.accept_any("UNSIGNED", "SIGNED", "ZEROFILL"):
        unsigned |= word != "SIGNED"
    name = "bigint" if name == "serial" else name
    return _normal(name, arguments, unsigned) if is_known(name) else None


def as_binary(type_: ColumnType) -> ColumnType:
    """What `CHARACTER SET binary` makes of a text type."""
    if not type_.name.endswith(("char", "text")):
        return type_
    name = type_.name.replace("char", "binary").replace("text", "blob")
    return replace(type_, name=name, sql=type_.sql.replace(type_.name, name))


def _type_name(cursor: Cursor) -> str:
    cursor.accept("NATIONAL")
    name = cursor.name().lower()
    name = _ALIASES.get(name, name)
    if name == "double":
        cursor.accept("PRECISION")
    elif name == "char" and cursor.accept_any("VARYING", "VARCHAR"):
        return "varchar"
    elif name == "long":
        is_binary = cursor.accept_any("VARBINARY", "VARCHAR") == "VARBINARY"
        return "mediumblob" if is_binary else "mediumtext"
    return name


def _label(item: Cursor) -> str:
    item.position += max(item.size - 1, 0)  # Past a prefix such as _utf8mb4.
    return item.string().rstrip(" ")


@lru_cache(maxsize=1024)
def _normal(name: str, arguments: tuple[int, ...], unsigned: bool) -> ColumnType:
    if name in _INTEGERS:
        arguments = (1,) if (name, arguments, unsigned) == ("tinyint", (1,), False) else ()
    elif name == "decimal":
        arguments = (*(arguments or (10,)), 0)[:2]
    elif name == "float" and len(arguments) == 1:
        name, arguments = "float" if arguments[0] <= _FLOAT_BITS else "double", ()
    elif name in ("char", "binary", "bit"):
        arguments = arguments or (1,)
    elif name in ("text", "blob") and arguments:
        size = arguments[0] * (_BYTES_A_CHARACTER if name == "text" else 1)
        prefix = next((prefix for prefix, limit in _SIZES if size < limit), "long")
        name, arguments = prefix + name, ()
    elif name == "year" or (name in ("time", "datetime", "timestamp") and arguments == (0,)):
        arguments = ()
    brackets = f"({','.join(map(str, arguments))})" if arguments else ""
    return ColumnType(name + brackets + " unsigned" * unsigned, name, arguments, unsigned=unsigned)

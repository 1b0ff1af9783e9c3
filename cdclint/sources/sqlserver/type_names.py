"""Reads the name of a type, and spells it as SQL Server does."""

from collections.abc import Mapping

from cdclint.model.catalog import ColumnType
from cdclint.sources.state.values import is_known
from cdclint.sql.cursor import Cursor

_ALIASES = {"integer": "int", "dec": "decimal", "character": "char", "timestamp": "rowversion"}
_DEFAULT_ARGUMENTS = {
    **dict.fromkeys(("char", "varchar", "nchar", "nvarchar", "binary", "varbinary"), (1,)),
    **dict.fromkeys(("datetime2", "datetimeoffset", "time"), (7,)),
    **dict.fromkeys(("decimal", "numeric"), (18, 0)),
}
_REAL_BITS = 24


def read_type(cursor: Cursor, alias_types: Mapping[str, ColumnType | None]) -> ColumnType | None:
    national = "n" * cursor.accept("NATIONAL")
    name = cursor.qualified_name()[-1].lower()
    if name in alias_types or not is_known(name):
        return alias_types.get(name)
    name = national + "var" * cursor.accept("VARYING") + _ALIASES.get(name, name)
    name = "float" if cursor.accept("PRECISION") else name
    texts = [item.peek() for item in cursor.items()]
    if texts == ["MAX"]:
        return ColumnType(f"{name}(max)", name)
    if name == "sysname":
        return ColumnType("nvarchar(128)", "nvarchar", (128,), domain=name)
    arguments = tuple(int(text) for text in texts if text.isdecimal() and len(text) < 12)
    if name == "float":
        name, arguments = "real" if arguments and arguments[0] <= _REAL_BITS else name, ()
    arguments += _DEFAULT_ARGUMENTS.get(name, ())[len(arguments) :]
    brackets = f"({','.join(map(str, arguments))})" if arguments else ""
    return ColumnType("timestamp" if name == "rowversion" else name + brackets, name, arguments)

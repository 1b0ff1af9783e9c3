"""Whether a warehouse's type is the one that the DDL gave, however the server spells it."""

import re

from cdclint.model.warehouse import SinkType

_NAMES = {
    "clickhouse": {"enum8": "enum", "enum16": "enum", "binary": "fixedstring"},
    "snowflake": {
        **dict.fromkeys(("tinyint", "smallint", "int", "bigint"), "number"),
        **dict.fromkeys(("timestamp", "datetime"), "timestamp_ntz"),
        "float": "double",
        "char": "varchar",
        "varbinary": "binary",
    },
}
_DECIMAL_DIGITS = {"decimal32": 9, "decimal64": 18, "decimal128": 38, "decimal256": 76}
# What the server writes for arguments that were left out.
_DEFAULT_ARGUMENTS = {
    "clickhouse": {"decimal": (10, 0), "datetime64": (3,)},
    "snowflake": {
        "number": (38, 0),
        **dict.fromkeys(("time", "timestamp_ntz", "timestamp_ltz", "timestamp_tz"), (9,)),
    },
}
# The longest that Snowflake allows, or once did.
_UNBOUNDED = ((8388608,), (16777216,), (67108864,), (134217728,))
_LENGTH_IGNORED = {("clickhouse", "string")}
_TIME_ZONE = re.compile(r"'([^']*)'")


def same_type(dialect: str, declared: SinkType | None, running: SinkType | None) -> bool:
    if declared is None or running is None or declared == running:
        return True
    members = zip(declared.members, running.members, strict=False)
    return (
        _meaning(dialect, declared) == _meaning(dialect, running)
        and all(same_type(dialect, first.type, second.type) for first, second in members)
        and same_type(dialect, declared.element, running.element)
    )


def _meaning(dialect: str, type_: SinkType) -> object:
    name, arguments = _NAMES.get(dialect, {}).get(type_.name, type_.name), type_.arguments
    if name in _DECIMAL_DIGITS:
        name, arguments = "decimal", (_DECIMAL_DIGITS[name], *arguments)
    elif type_.name == "char" and not arguments:
        arguments = (1,)
    elif arguments in _UNBOUNDED or (dialect, name) in _LENGTH_IGNORED:
        arguments = ()
    arguments += _DEFAULT_ARGUMENTS.get(dialect, {}).get(name, ())[len(arguments) :]
    zone = _TIME_ZONE.findall(type_.sql) if name.startswith("datetime") else []
    members = [each.name for each in type_.members]
    return name, arguments, type_.nullable, type_.unsigned, set(type_.labels), members, zone

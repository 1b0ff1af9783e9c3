"""Columns of every type that is compared, with values that lie close together.

No two values of a column are equal in any of its sink types, and a column whose sink has no NULL
has no value that equals the type's default.
"""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Typed:
    name: str
    values: tuple[str, ...]
    """As SQL, for either source."""
    source: dict[str, str]
    sink: dict[str, str]
    """For ClickHouse, the Kafka table's type, and the view's expression where it has one."""


def typed(name, values, postgres, mysql, clickhouse, in_postgres=None, in_mysql=None):
    """A type of "" leaves the column out there, and None takes that of the source."""
    sinks = (
        postgres if in_postgres is None else in_postgres,
        mysql if in_mysql is None else in_mysql,
    )
    return Typed(
        name,
        (*values.split(" | "), "NULL"),
        {"postgres": postgres, "mysql": mysql},
        {"clickhouse": clickhouse, "postgres": sinks[0], "mysql": sinks[1]},
    )


_TEXTS = "'a' | 'A' | 'a ' | 'it''s \"so\"' | 'ñ😀' | 'null' | '1.0' | '1'"
_MICROS = "'2024-03-10 02:30:00.000001' | '2024-03-10 02:30:00.000002' | '2024-11-03 01:30:00'"
_OLD = f"{_MICROS} | '1969-12-31 23:59:59.999999' | '1901-01-01 00:00:00.5'"
_COARSE = "'2024-03-10 02:30:00.999999' | '2024-03-10 02:30:03.0004' | '2024-06-01 12:00:00.4996'"
_DAYS = "'2024-02-29' | '2024-03-01' | '1969-12-31' | '2100-01-01'"
_TIMES = "'00:00:01' | '12:34:56.789012' | '12:34:56.789013' | '23:59:59'"
_MONEY = "1 | 10 | 100 | 0.1 | -0.1 | 19.99 | 19.98 | 12345678901234.56"
_UUIDS = "'00000000-0000-0000-0000-000000000001' | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"
_FROM_MICROS = "Nullable(Int64); fromUnixTimestamp64Micro({}, 'Asia/Kolkata')"
_PARSED = "Nullable(String); parseDateTime64BestEffortOrNull({}, 6)"
_BYTES = {"postgres": "decode('{}', 'hex')", "mysql": "unhex('{}')"}

COLUMNS = [
    typed("small", "0 | 1 | -1 | 32767", "smallint", "smallint", "Nullable(Int16)"),
    typed(
        "big",
        "0 | 9223372036854775807 | 9223372036854775806 | -9223372036854775807",
        *("bigint", "bigint", "Nullable(Int64)"),
    ),
    typed("not_null", "1 | -1 | 7", "int", "int", "Int32"),
    typed("year", "1999 | 2000", "", "year", "Nullable(UInt16)", "int", "int"),
    typed("padded", "1 | 20", "", "int(5) zerofill", "Nullable(UInt32)", "bigint", "bigint"),
    typed(
        "amount",
        f"0 | {_MONEY}",
        *("numeric(16,2)", "decimal(16,2)", "Nullable(Decimal(20, 4))"),
        *("numeric(20,4)", "decimal(20,4)"),
    ),
    typed("amount_text", _MONEY, "numeric(16,2)", "decimal(16,2)", "String"),
    typed(
        "any_scale",
        "0.123456 | 0.1236 | -7.00009 | 100",
        *("numeric", "", "Nullable(Decimal(20, 4))", "numeric(20,4)", "decimal(20,4)"),
    ),
    typed(
        "ratio",
        "0 | 0.1 | 0.30000000000000004 | 0.3000000001 | 1e20 | 1e-7 | -123456.789e100",
        *("float8", "double", "Nullable(Float64)"),
    ),
    typed("single", "0 | 0.1 | 3.14159265 | 3.1417 | 1e20", "float4", "float", "Nullable(Float32)"),
    typed("widened", "0.1 | 1.1 | 16777216", "float4", "float", "Float64", "float8", "double"),
    typed("narrowed", "0.1 | 0.100001 | 1e30", "float8", "double", "Float32", "float4", "float"),
    typed("flag", "true | false", "boolean", "", "Nullable(Bool)", "boolean", "boolean"),
    typed("tiny_flag", "true | false", "", "boolean", "Nullable(UInt8)", "smallint", "boolean"),
    typed("one_bit", "b'1' | b'0'", "bit(1)", "bit(1)", "Nullable(UInt8)", "boolean", "boolean"),
    typed("words", f"'' | {_TEXTS}", "text", "varchar(40)", "Nullable(String)"),
    typed("words_not_null", _TEXTS, "text", "text", "LowCardinality(String)"),
    typed("latin", "'é' | 'e'", "", "varchar(9) CHARSET latin1", "String", "text", "text"),
    typed("code", "'a' | 'A' | ' a' | 'abcde'", "char(5)", "char(5)", "String", "text", "text"),
    typed("fixed", "'a' | 'abc'", "varchar(3)", "varchar(3)", "FixedString(3)", "char(3)"),
    typed("uid", _UUIDS, "uuid", "char(36)", "UUID", "", "char(36)"),
    typed("uid_text", _UUIDS, "uuid", "", "Nullable(String)", "uuid", "varchar(36)"),
    typed(
        "mood",
        "'sad' | 'ok'",
        *("mood", "enum('sad','ok')", "Nullable(Enum8('ok' = 1, 'sad' = 2))", "text", "text"),
    ),
    typed("options", "'a' | 'a,b'", "", "set('a','b')", "String", "text", "set('a','b')"),
    typed("address", "'10.0.0.1' | '10.0.0.1/8'", "inet", "", "String", "text", "text"),
    typed(
        "document",
        """'{"b": 1, "a": [1.5, "x"]}' | '{"b": true, "a": [1.5, "x"]}' | '{"a": "x y"}' | '[]'""",
        *("jsonb", "json", "Nullable(String)"),
    ),
    typed("numbers", "'{1,2}' | '{2,1}' | '{1,NULL}'", "int[]", "", "Array(Int32)", "int[]", ""),
    typed(
        "tags",
        """'{a,b}' | '{"a,b"}' | '{"a/\\"ñ"}'""",
        *("text[]", "", "Array(String)", "text[]", ""),
    ),
    typed("blob", "00ff | 00fe | 41 | " + "ab" * 90, "bytea", "blob", "Nullable(String)"),
    typed("raw", "00ff | 41", "bytea", "varbinary(9)", "String; base64Decode({})"),
    typed("day", _DAYS, "date", "date", "Nullable(Int32); toDate32('1970-01-01') + {}"),
    typed("day_count", _DAYS, "date", "date", "Int32"),
    typed("clock", _TIMES, "time", "time(6)", "Nullable(Int64)"),
    typed("wall", _OLD, "timestamp", "datetime(6)", _FROM_MICROS),
    typed("wall_count", _OLD, "timestamp", "datetime(6)", "Int64"),
    typed("wall_text", _OLD, "timestamp", "datetime(6)", "String"),
    typed(
        "wall_millis",
        _COARSE,
        *("timestamp(3)", "datetime(3)", "Nullable(Int64)"),
    ),
    typed(
        "coarse",
        _COARSE,
        *("timestamp", "datetime(6)", "Int64; toDateTime(intDiv({}, 1000000))"),
        *("timestamp(0)", "datetime"),
    ),
    typed("instant", _MICROS, "timestamptz", "timestamp(6) NULL", _PARSED),
    typed("instant_text", _MICROS, "timestamptz", "timestamp(6) NULL", "String"),
    typed(
        "instant_millis",
        _COARSE,
        *("timestamptz", "timestamp(6) NULL", "Nullable(DateTime64(3, 'America/New_York'))"),
        *("timestamptz(3)", "timestamp(3) NULL"),
    ),
]


def literal(column, value, source):
    is_bytes = column.name in ("blob", "raw") and value != "NULL"
    return _BYTES[source].format(value) if is_bytes else value

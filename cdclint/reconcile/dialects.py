"""Each database's SQL for the text that is compared, and for its hash.

Equal texts must mean equal values. The converse is only wanted: a value that two databases spell
differently makes its row travel, and is then found equal.
"""

from collections.abc import Callable, Mapping, Sequence

from sqlglot import exp

from cdclint.model.record import record
from cdclint.model.warehouse import SinkTable

_SEPARATOR = "\x1f"
_MOST_JOINED = 90
_ISO = "'^[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]"
_STANDARD = {
    "integer": "{0:text}",
    "ordinal": "{0:text}",
    "label": "{0:text}",
    "padded": "{0:text}",
    "uuid": "{0:text}",
    "lower": "LOWER({0})",
    "exactly": "{0}",
    "unpadded": "RTRIM({0}, ' ')",
    "trimmed": "CASE WHEN {0} LIKE '%.%' AND LOWER({0}) NOT LIKE '%e%'"
    " THEN RTRIM(RTRIM({0}, '0'), '.') ELSE {0} END",
    "decimal": "{0:text trimmed}",
    "truth": "CASE LOWER({0}) WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE {0} END",
    "double": "{0:text}",
    "single": "{0:text}",
    "datetime": "{0:timestamp}",
    "timestamptz": "{0:timestamp}",
    "modulo": "ABS(MOD({0}, {1}))",
    "sum": "SUM({0})",
    "join": "CONCAT_WS({1}, {0})",
    "moment": "'{1}'",
    "zoned_moment": "'{1}'",
    "number": "CAST({0} AS DECIMAL(38, 9))",
}
_POSTGRES = {
    "text": "CAST({0} AS text)",
    # A cast of inet would add the netmask.
    "label": "CASE WHEN {0} IS NOT NULL THEN CONCAT({0}) END",
    "decimal": "TRIM_SCALE({0}::numeric)::text",
    "double": "{0}::float8::text",
    "single": "CASE WHEN ABS({0}::float8) BETWEEN 1e-37 AND 3e38 THEN {0}::float4::float8"
    " ELSE {0}::float8 END::text",
    "boolean": "{0}::int::text",
    "bit": "{0}::text",
    "nonzero": "({0} <> 0)::int::text",
    "hex": "ENCODE({0}, 'hex')",
    "base64": "REPLACE(ENCODE({0}, 'base64'), CHR(10), '')",
    "array": "TO_JSON({0})::text",
    "timestamp": "TRUNC(EXTRACT(EPOCH FROM {0})::numeric * 1000000)",
    "date": "{0:timestamp}",
    "time": "{0:timestamp}",
    "iso_timestamp": f"TRUNC(EXTRACT(EPOCH FROM CASE WHEN {{0}} ~ {_ISO}.*(Z|[+-][0-9:]+)$'"
    " THEN {0}::timestamptz END)::numeric * 1000000)",
    "iso_date": f"TRUNC(EXTRACT(EPOCH FROM SUBSTRING({{0}}, {_ISO}')::date)::numeric * 1000000)",
    "iso_time": "TRUNC(EXTRACT(EPOCH FROM SUBSTRING({0}, '^[0-9][0-9]:[0-9:.]+')::time)::numeric"
    " * 1000000)",
    # A quotient keeps only some 16 digits.
    "floor": "FLOOR(({0}) * 1.000000000000 / {1}) * {2}",
    "cut": "TRUNC({0}::numeric, {1})",
    "round": "ROUND({0}::numeric, {1})",
    "instant": "TO_TIMESTAMP(0) + {0} * INTERVAL '1 microsecond'",
    "number": "CAST({0} AS numeric)",
    "modulo": "ABS({0} % {1})",
    "hash": "('x' || SUBSTR(MD5({0}), 1, 15))::bit(60)::bigint",
    "moment": "'{1}+00'",
    "zoned_moment": "'{1}+00'",
    "new_id": "MD5(RANDOM()::text)",
    "own_hash": 'HASHTEXTEXTENDED({0} COLLATE "C", 0)',
}
_MYSQL = {
    "text": "CAST({0} AS CHAR CHARACTER SET utf8mb4)",
    "exactly": "CAST({0} AS BINARY)",
    # Adding 0 drops ZEROFILL, and makes a number of YEAR and BIT.
    "integer": "CAST({0} + 0 AS CHAR)",
    "ordinal": "{0:integer}",
    "bit": "{0:integer}",
    "decimal": "{0:integer trimmed}",
    "unpadded": "RTRIM({0})",
    "trimmed": "IF({0} LIKE '%.%' AND LOWER({0}) NOT LIKE '%e%',"
    " TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {0})), {0})",
    "double": "CAST(CAST({0} AS DOUBLE) AS CHAR)",
    "single": "CAST(CAST(IF(ABS({0}) < 3e38, CAST({0} AS FLOAT), {0}) AS DOUBLE) AS CHAR)",
    "nonzero": "CAST({0} <> 0 AS CHAR)",
    "hex": "LOWER(HEX({0}))",
    "base64": "REPLACE(TO_BASE64({0}), CHAR(10 USING utf8mb4), '')",
    "datetime": "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0})",
    "date": "{0:datetime}",
    "timestamp": "CAST(NULLIF(UNIX_TIMESTAMP({0}), 0) * 1000000 AS SIGNED)",
    "time": "(TIME_TO_SEC({0}) DIV 1 * 1000000 + IF({0} < 0, -1, 1) * MICROSECOND({0}))",
    "iso_timestamp": "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', REPLACE({0}, 'Z', ''))",
    "iso_date": "{0:iso_timestamp}",
    "iso_time": "TIMESTAMPDIFF(MICROSECOND, '1970-01-01',"
    " CONCAT('1970-01-01 ', REPLACE({0}, 'Z', '')))",
    "floor": "FLOOR(CAST({0} AS DECIMAL(40, 12)) / {1}) * {2}",
    "cut": "TRUNCATE({0}, {1})",
    "round": "ROUND({0}, {1})",
    "instant": "TIMESTAMPADD(MICROSECOND, {0}, TIMESTAMP '1970-01-01 00:00:00')",
    "zoned_moment": "FROM_UNIXTIME(GREATEST({0}, 0) * 0.000001)",
    "new_id": "UUID()",
    "hash": "CAST(CONV(SUBSTR(MD5({0}), 1, 15), 16, 10) AS UNSIGNED)",
}
_CLICKHOUSE = {
    "text": "toString({0})",
    "join": "concatWithSeparator({1}, {0})",
    "unpadded": "trimRight({0})",
    "trimmed": "replaceRegexpOne({0}, '^(-?[0-9]+)(?:[.]0*|([.][0-9]*[1-9])0*)$', '\\\\1\\\\2')",
    "double": "toString(toFloat64({0}))",
    "single": "toString(toFloat64(toFloat32({0})))",
    "hex": "lower(hex({0}))",
    "array": "toJSONString({0})",
    "timestamp": "toUnixTimestamp64Micro(toDateTime64({0}, 6))",
    "date": "(toInt64(toInt32({0})) * 86400000000)",
    "time": "toInt64(toDecimal64(toTime64({0}, 6), 6) * 1000000)",
    "iso_timestamp": "toUnixTimestamp64Micro(parseDateTime64BestEffortOrNull({0}, 6, 'UTC'))",
    "iso_date": "(toInt64(toInt32(toDate32OrNull(substring({0}, 1, 10)))) * 86400000000)",
    "iso_time": "toUnixTimestamp64Micro(parseDateTime64BestEffortOrNull("
    "concat('1970-01-01T', {0}), 6, 'UTC'))",
    "instant": "fromUnixTimestamp64Micro(toInt64({0}), 'UTC')",
    "moment": "{0:instant}",
    "zoned_moment": "{0:instant}",
    "number": "toDecimal128OrNull(toString({0}), 9)",
    "modulo": "abs({0} % {1})",
    "hash": "bitShiftRight(halfMD5(assumeNotNull({0})), 4)",
    "sum": "toString(sum(toUInt128({0})))",
}
_SNOWFLAKE = {
    "text": "CAST({0} AS VARCHAR)",
    "hex": "HEX_ENCODE({0}, 0)",
    "array": "TO_JSON({0})",
    "timestamp": "DATE_PART(EPOCH_MICROSECOND, {0})",
    "date": "DATEDIFF(DAY, CAST('1970-01-01' AS DATE), {0}) * 86400000000",
    "time": "DATEDIFF(MICROSECOND, CAST('00:00:00' AS TIME), {0})",
    "iso_timestamp": "DATE_PART(EPOCH_MICROSECOND, TRY_CAST({0} AS TIMESTAMP_TZ))",
    "iso_date": "DATEDIFF(DAY, CAST('1970-01-01' AS DATE), TRY_TO_DATE(LEFT({0}, 10)))"
    " * 86400000000",
    "iso_time": "DATEDIFF(MICROSECOND, CAST('00:00:00' AS TIME), TRY_TO_TIME(RTRIM({0}, 'Z')))",
    "instant": "TO_TIMESTAMP_NTZ({0}, 6)",
    "zoned_moment": "'{1} +00:00'",
    "hash": "TO_NUMBER(SUBSTR(MD5({0}), 1, 15), 'XXXXXXXXXXXXXXX')",
}
_BIGQUERY = {
    "text": "CAST({0} AS STRING)",
    "hex": "TO_HEX({0})",
    "join": "ARRAY_TO_STRING([{0}], {1})",
    "array": "TO_JSON_STRING({0})",
    "timestamp": "UNIX_MICROS(CAST({0} AS TIMESTAMP))",
    "date": "{0:timestamp}",
    "time": "TIME_DIFF({0}, TIME '00:00:00', MICROSECOND)",
    "iso_timestamp": "UNIX_MICROS(SAFE_CAST({0} AS TIMESTAMP))",
    "iso_date": "UNIX_MICROS(SAFE_CAST(LEFT({0}, 10) AS TIMESTAMP))",
    "iso_time": "UNIX_MICROS(SAFE_CAST(CONCAT('1970-01-01T', {0}) AS TIMESTAMP))",
    "instant": "TIMESTAMP_MICROS(CAST({0} AS INT64))",
    "number": "SAFE_CAST({0} AS BIGNUMERIC)",
    "hash": "CAST(CONCAT('0x', SUBSTR(TO_HEX(MD5({0})), 1, 15)) AS INT64)",
    "sum": "SUM(CAST({0} AS BIGNUMERIC))",
}


def _postgres_string(text: str) -> str:
    # No text in Postgres holds a NUL, so a key with one is made to match nothing.
    spelt = (
        c if c.isprintable() and c not in "\\'" else f"\\U{ord(c) or 0xFFFF:08x}" for c in text
    )
    return f"E'{''.join(spelt)}'"


@record
class SqlWriter:
    dialect: str
    templates: Mapping[str, str]
    escaped_string: Callable[[str], str] | None = None
    """Writes text with a backslash or a control character, whatever the session's settings."""
    escapes_names: bool = False
    """A name stands in backticks, and a backslash escapes in it."""
    rounds: bool = True
    """A column rounds the digits that it cannot hold, and does not cut them."""
    time_digits: int = 6
    """The decimal places of a time type that declares none."""
    singles: tuple[str, ...] = ("float32", "float4")
    """The names of the 32-bit floating-point types."""
    wall_clocks: tuple[str, ...] = ("datetime", "timestamp_ntz")
    """The names of the timestamp types that are in no time zone."""
    rewrites_json: bool = False
    """Its JSON type drops nulls and guesses at types."""
    has_zero_dates: bool = False
    single_tolerance: float = 2**-23
    """How far off a 32-bit float of this source may arrive."""
    row_stamp: str = ""
    """The system column that changes whenever a row is written."""
    own_rows: str = ""
    """What keeps the rows of inheriting tables out of a query."""
    doubles_backslashes: bool = False
    enforces_keys: bool = False

    def apply(self, template: str, sql: str, *others: object) -> str:
        found = self.templates.get(template) or _STANDARD[template]
        return found.format(_Argument(self, sql), *others)

    def through(self, templates: tuple[str, ...], sql: str) -> str:
        for template in templates:
            sql = self.apply(template, sql)
        return sql

    def name(self, *parts: str) -> str:
        if self.escapes_names:
            escaped = (part.replace("\\", "\\\\").replace("`", "\\`") for part in parts)
            return ".".join(f"`{part}`" for part in escaped)
        return ".".join(exp.to_identifier(part, quoted=True).sql(self.dialect) for part in parts)

    def table(self, table: SinkTable) -> str:
        return self.name(*table.qualifiers, table.bare_name)

    def string(self, text: str) -> str:
        if self.escaped_string and ("\\" in text or not text.isprintable()):
            return self.escaped_string(text)
        return exp.Literal.string(text).sql(self.dialect)

    def joined(self, texts: Sequence[str]) -> str:
        """Postgres takes at most 100 arguments."""
        if len(texts) > _MOST_JOINED:
            starts = range(0, len(texts), _MOST_JOINED)
            return self.joined([self.joined(texts[at : at + _MOST_JOINED]) for at in starts])
        listed = ", ".join(texts)
        return self.apply("join", listed, self.string(_SEPARATOR)) if texts[1:] else listed


@record
class _Argument:
    """In a template, `{0:text trimmed}` is the argument put through those other templates."""

    writer: SqlWriter
    sql: str

    def __format__(self, templates: str) -> str:
        return self.writer.through(tuple(templates.split()), self.sql)


WRITERS = {
    writer.dialect: writer
    for writer in (
        SqlWriter(
            "postgres",
            _POSTGRES,
            _postgres_string,
            row_stamp="xmin",
            own_rows="ONLY ",
            enforces_keys=True,
        ),
        SqlWriter(
            "mysql",
            _MYSQL,
            lambda text: f"_utf8mb4 X'{text.encode().hex()}'",
            time_digits=0,
            singles=("float",),
            has_zero_dates=True,
            single_tolerance=1e-5,  # A snapshot gets six digits of a FLOAT.
            doubles_backslashes=True,
            enforces_keys=True,
        ),
        SqlWriter(
            "clickhouse",
            _CLICKHOUSE,
            lambda text: f"unhex('{text.encode().hex()}')",
            escapes_names=True,
            rounds=False,
            time_digits=0,
            wall_clocks=(),
            rewrites_json=True,
        ),
        SqlWriter("snowflake", _SNOWFLAKE),
        SqlWriter("bigquery", _BIGQUERY, escapes_names=True),
    )
}

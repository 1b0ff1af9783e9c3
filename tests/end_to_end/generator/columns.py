"""The kinds of column that a generated table can have."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Kind(NamedTuple):
    """A type's name in each system, None where it is not used there, and its nth value."""

    names: str
    postgres: str | None
    mysql: str | None
    clickhouse: str | None
    iceberg: str
    value: Callable[[int], object]


def _moment(digits, zone=""):
    return lambda n: f"2024-06-{n % 28 + 1:02} 12:30:{n % 60:02}.{'123456'[:digits]}{zone}"


KINDS = {
    "smallint": Kind("floor rank_no", "smallint", "smallint", "Int16", "int", lambda n: 300 + n),
    "int": Kind("quantity stock", "integer", "int", "Int32", "int", lambda n: 70_000 + n),
    "bigint": Kind("account_id views", "bigint", "bigint", "Int64", "bigint", lambda n: 2**33 + n),
    "boolean": Kind("paid active", "boolean", "boolean", "Bool", "boolean", lambda n: n % 3 > 0),
    "double": Kind(
        "weight score", "double precision", "double", "Float64", "double", lambda n: n + 0.25
    ),
    "decimal": Kind(
        "total price",
        "numeric(12,2)",
        "decimal(12,2)",
        "Decimal(12, 2)",
        "decimal(12,2)",
        lambda n: f"{120 + n}.25",
    ),
    "text": Kind(
        "status city", "varchar(40)", "varchar(40)", "String", "string", lambda n: f"née {n}"
    ),
    "uuid": Kind(
        "token device",
        "uuid",
        None,
        "UUID",
        "string",
        lambda n: f"{n:08}-1111-4111-8111-111111111111",
    ),
    "json": Kind("extras labels", "jsonb", None, "String", "string", lambda n: f'{{"n": {n}}}'),
    "date": Kind(
        "due_on born_on", "date", "date", "Date32", "date", lambda n: f"2024-07-{n % 28 + 1:02}"
    ),
    "time": Kind("opens_at", "time", None, None, "time", lambda n: f"12:30:{n % 60:02}.123456"),
    "millis": Kind(
        "seen_at sent_at",
        "timestamp(3)",
        "datetime(3)",
        "DateTime64(3, 'UTC')",
        "timestamp(6)",
        _moment(3),
    ),
    "micros": Kind(
        "placed_at ended_at",
        "timestamp",
        "datetime(6)",
        "DateTime64(6, 'UTC')",
        "timestamp(6)",
        _moment(6),
    ),
    "zoned": Kind(
        "paid_at left_at",
        "timestamptz",
        "timestamp(6)",
        "DateTime64(6, 'UTC')",
        "timestamp(6) with time zone",
        _moment(6, "+00:00"),
    ),
    "bytes": Kind("digest", "bytea", None, None, "varbinary", lambda n: f"\\x01ff{n:02x}"),
}

RETYPES = {
    "smallint": ("int", "text"),
    "int": ("bigint", "decimal", "text", "date", "uuid"),
    "bigint": ("int", "uuid", "text"),
    "boolean": ("text",),
    "double": ("int", "decimal"),
    "decimal": ("double", "int"),
    "text": ("int", "json", "uuid"),
    "uuid": ("text", "bigint"),
    "json": ("text",),
    "date": ("micros", "zoned"),
    "millis": ("micros", "zoned", "date"),
    "micros": ("millis", "zoned", "date"),
    "zoned": ("micros", "date"),
}
"""What each kind might be changed to, on one side only."""


@dataclass
class Column:
    name: str
    kind: str
    nullable: bool = False


@dataclass
class Table:
    name: str
    key: list[Column]
    others: list[Column]

    @property
    def columns(self):
        return self.key + self.others

    @property
    def key_names(self):
        return ", ".join(column.name for column in self.key)


def retypes(columns, dialect):
    """Each column, with each other kind that `dialect` has for it."""
    return [
        (column, kind)
        for column in columns
        for kind in RETYPES.get(column.kind, ())
        if getattr(KINDS[kind], dialect)
    ]

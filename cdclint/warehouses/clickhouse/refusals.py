"""Finds the MergeTree tables whose engine or key ClickHouse refuses."""

import re
from collections.abc import Iterator

from cdclint.model.location import Location
from cdclint.model.warehouse import DefaultKind, ViewFault
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder
from cdclint.warehouses.ddl.builders import SinkTableBuilder

_NOT_A_COLUMN = re.compile(
    r"true|false|null|inf|nan|.*[${].*|((nano|micro|milli)?second|minute|hour|day|week|month|year)s?",
    re.IGNORECASE,
)
_NO_VERSION = re.compile(r"(fixed)?string|text|varchar|uuid|decimal\d*|enum\d*")
_FLAG_TYPES = {"is_deleted": ("UInt8", "Bool"), "sign": ("Int8",)}
_NUMBER_OR_TEXT = re.compile(r"U?Int\d+|Float\d+|Bool|String")


def engine_faults(table: ClickHouseTableBuilder) -> Iterator[ViewFault]:
    engine = table.storage
    # Without ORDER BY, the arguments are those of the old syntax.
    if engine.family is None or table.incomplete or not table.columns or not engine.keys:
        return
    at, columns = engine.location or table.location, {each.name: each for each in table.columns}
    roles = engine.column_roles
    arguments = engine.named_arguments if engine.family == "summing" else tuple(roles.values())
    clauses = {"engine": (arguments, at)}
    clauses |= {name: (key.columns, key.location) for name, key in engine.keys.items()}
    for clause, (names, location) in clauses.items():
        for name in names:
            is_column = name in columns or name.partition(".")[0] in columns
            if is_column or _NOT_A_COLUMN.fullmatch(name):
                continue
            problem = f"The {clause} of {table.full_name} names {name}, which the table lacks"
            yield _fault(table, name, location, problem, f"add {name}, or name another column")
    for role, name in roles.items():
        column = columns.get(name)
        if column is None or column.type is None or column.default_kind is DefaultKind.EPHEMERAL:
            continue
        sql, wanted = column.type.sql, _FLAG_TYPES.get(role)
        if wanted:
            wrong = bool(_NUMBER_OR_TEXT.fullmatch(sql)) and sql not in wanted
        else:
            wrong = bool(_NO_VERSION.fullmatch(column.type.name))
        if wrong or column.type.nullable:
            problem = f"The engine of {table.full_name} cannot take a {sql} as its {role} column"
            fix = f"make {name} {wanted[0] if wanted else 'UInt64 or DateTime64'}"
            yield _fault(table, name, column.location, problem, fix)
    yield from _nullable_key(table)


def _nullable_key(table: ClickHouseTableBuilder) -> Iterator[ViewFault]:
    """Only a warning, because the server's own config may allow it."""
    key = table.storage.keys.get("ORDER BY")
    if key is None or "allow_nullable_key" in table.storage.settings:
        return
    for column in table.columns:
        if column.name in key.plain and column.type and column.type.sql.startswith("Nullable"):
            problem = f"The ORDER BY of {table.full_name} holds {column.name}, which is Nullable"
            fix = f"take Nullable off {column.name}, or add SETTINGS allow_nullable_key = 1"
            yield _fault(table, column.name, key.location, problem, fix, proven=False)


def _fault(
    table: SinkTableBuilder, column: str, at: Location, problem: str, fix: str, proven: bool = True
) -> ViewFault:
    message = f"{problem}.\nClickHouse refuses the statement that leaves it so."
    return ViewFault("", table.full_name, column, at, message, fix, proven)

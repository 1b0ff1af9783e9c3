"""Source values, and how to tell whether ClickHouse has kept one."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from tests.support.clickhouse import RefusedError

INSTANT = "2024-06-15 12:30:45.123456000"
TYPES = [
    *("Int16", "Int32", "Int64", "UInt64", "Float64", "Decimal(38, 2)", "Nullable(Decimal(38, 2))"),
    *("String", "UUID", "Date", "Date32", "DateTime", "Nullable(DateTime)"),
    *("DateTime64(3)", "DateTime64(6)", "DateTime64(9)", "Array(Int32)", "Map(String, Int32)"),
]


@dataclass(frozen=True)
class Sample:
    source_type: str
    wire: object
    time: str = ""
    number: str = ""
    options: dict = field(default_factory=dict)
    skips: str = ""
    """The types that cdclint gives no verdict on."""


def outcome_of(warehouse, sample, query):
    """`right`, `refused` or `wrong`; or None where there is no right answer to compare with."""
    try:
        [row] = warehouse.rows(f"SELECT toString(y) AS text, toTypeName(y) AS type FROM ({query})")
    except RefusedError:
        return "refused"
    return {True: "right", False: "wrong"}.get(_is_right(sample, row["text"], row["type"]))


def allowed_by(finding):
    """The outcomes that bear a finding out. Information is about some values only."""
    if finding is None:
        return {"right", None}
    if finding.severity != "error":
        return {"right", "wrong", "refused", None}
    if "with no error" in finding.message:
        return {"wrong", None}
    return {"refused", "wrong"} if "is wrong or" in finding.message else {"refused"}


def _is_right(sample, text, type_name):
    if text in (None, "", "[]", "{}") or text.startswith("00000000-"):
        return False
    if "Date" in type_name:
        return sample.time.startswith(text) if sample.time else None
    if re.search("Int|Float|Decimal", type_name) and text[0] not in "[{(":
        number = sample.number or str(sample.wire)
        return (
            bool(re.fullmatch(r"[\d.]+", number))
            and abs(Decimal(text) / Decimal(number) - 1) < 1e-9
        )
    return True

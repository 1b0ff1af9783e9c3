"""Every wire value into every type, by cdclint and by whichever ClickHouse is installed."""

import json
import re

import pytest

from tests.sinks.clickhouse.pipeline import KAFKA, lint
from tests.sinks.clickhouse.samples import INSTANT, TYPES, Sample, allowed_by, outcome_of

AS_TEXT = {"decimal.handling.mode": "string"}
AS_DOUBLE = {"decimal.handling.mode": "double"}
AS_ISO = {"time.precision.mode": "isostring"}


SAMPLES = {
    "integer": Sample("integer", 70000, skips="Nullable.Date"),
    "double": Sample("double precision", 1.5, skips="Date"),
    "boolean": Sample("boolean", True, number="1", skips="Date|Float"),
    "uuid": Sample("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
    "jsonb": Sample("jsonb", '{"a": 1}'),
    "array": Sample("integer[]", [1, 2]),
    "base64 decimal": Sample("numeric(10, 2)", "MDk=", number="123.45"),
    "variable decimal": Sample(
        "numeric", {"scale": 2, "value": "MDk="}, number="123.45", skips="Map"
    ),
    "decimal string": Sample("numeric(10, 2)", "123.45", options=AS_TEXT),
    "decimal double": Sample("numeric(10, 2)", 123.5, options=AS_DOUBLE, skips="Date"),
    "days": Sample("date", 19889, "2024-06-15 00:00:00.000000000"),
    "millis": Sample("timestamp(3)", 1718454645123, "2024-06-15 12:30:45.123000000"),
    "micros": Sample("timestamp", 1718454645123456, INSTANT),
    "nanos": Sample(
        "timestamp", 1718454645123456000, INSTANT, options={"time.precision.mode": "nanoseconds"}
    ),
    "zoned": Sample("timestamptz", "2024-06-15T12:30:45.123456Z", INSTANT),
    "iso date": Sample("date", "2024-06-15Z", "2024-06-15 00:00:00.000000000", options=AS_ISO),
}
FUNCTIONS = {
    "String": [
        *("toDecimal64(x, 2)", "toDecimal64OrZero(x, 2)", "toFloat64OrNull(x)", "toInt64(x)"),
        *("toDate(x)", "toDateTime(x)", "toDateTime64(x, 6)", "toDateTime64OrNull(x, 6)"),
        *("parseDateTimeBestEffort(x)", "parseDateTime64BestEffort(x, 6)"),
        *("toDateTimeOrDefault(x)", "toDateTime64OrDefault(x, 6)", "toDateTimeOrZero(x)"),
        *("parseDateTime64BestEffortOrNull(x, 3)", "fromUnixTimestamp64Micro(toInt64(x))"),
    ],
    "Int64": [
        *("toDate(x)", "toDate32(x)", "toDateTime(x)", "toDateTime64(x, 3)", "toDateTime64(x, 6)"),
        *("fromUnixTimestamp(x)", "fromUnixTimestamp64Milli(x)", "fromUnixTimestamp64Micro(x)"),
        *("toDateTime(x / 1000)", "toDateTime(intDiv(x, 1000000))", "toDateTime64(x / 1e3, 0)"),
        *("toDateTime(x * 86400)", "fromUnixTimestamp64Micro(x * 1000)", "toDate(x / 1000000)"),
        *("addDays(toDate('1970-01-01'), x)", "toDate('1970-01-01') + x"),
    ],
}


def ways(sample):
    """Each is a Kafka column's type, or None for the whole message, and a view's expression."""
    types = [each for each in TYPES if not (sample.skips and re.search(sample.skips, each))]
    holder = {str: "String", int: "Int64", float: "Float64"}.get(type(sample.wire))
    yield from ((each, "x") for each in types)
    yield from ((None, f"JSONExtract(raw, 'x', '{each}')") for each in types)
    yield from ((None, f"JSONExtract{each}(raw, 'x')") for each in ("Int", "Float", "String"))
    simple = ("Int", "Float", "String")
    yield from ((None, f"simpleJSONExtract{each}(raw, 'x')") for each in simple)
    if holder:
        yield from ((holder, f"CAST(x AS {each})") for each in types)
    functions = FUNCTIONS.get(holder, ())
    if sample.time or "numeric" in sample.source_type:
        yield from ((holder, each) for each in functions if sample.time or "Best" not in each)
    if sample.time and holder != "String":
        yield from (("String", each) for each in FUNCTIONS["String"] if "Date" in each)


def queue(name, column_type):
    if column_type is None:
        return f"CREATE TABLE {name} (raw String) {KAFKA.replace('JSONEachRow', 'JSONAsString')};"
    return f"CREATE TABLE {name} (x {column_type}) {KAFKA};"


def said(folder, sample, all_ways, version):
    """The finding about each way. Each has one line of DDL."""
    ddl = "\n".join(
        f"{queue(f'k{n}', column_type)} CREATE MATERIALIZED VIEW v{n} ENGINE = Log AS"
        f" SELECT {expression} AS y FROM k{n};"
        for n, (column_type, expression) in enumerate(all_ways)
    )
    findings = lint(folder, ddl, f"x {sample.source_type} NOT NULL", sample.options, None, version)
    # Nanoseconds bring a warning about deletes, which is no matter of types.
    findings = [each for each in findings if "fails at the first delete" not in each.message]
    assert {finding.rule for finding in findings} <= {"sink-column-type"}
    return {all_ways[finding.line - 1]: finding for finding in findings}


def seen(warehouse, sample, column_type, expression):
    message = json.dumps({"x": sample.wire}, separators=(",", ":"))
    given = f"JSONEachRow, 'x {column_type}'" if column_type else "JSONAsString, 'raw String'"
    query = f"SELECT {expression} AS y FROM format({given}, $${message}$$)"
    return outcome_of(warehouse, sample, query)


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_verdicts_match_clickhouse(warehouse, tmp_path, sample):
    all_ways = list(ways(sample))
    findings = said(tmp_path, sample, all_ways, warehouse.version)
    disagreements = []
    for way in all_ways:
        finding, outcome = findings.get(way), seen(warehouse, sample, *way)
        if outcome not in allowed_by(finding):
            disagreements.append(f"{way}: {outcome}, but {finding and finding.message}")
    assert not disagreements, "\n".join(disagreements)


@pytest.mark.parametrize("name", ["days", "millis", "micros", "nanos", "zoned", "iso date"])
def test_the_fix_for_a_time_keeps_every_digit(warehouse, tmp_path, name):
    sample = SAMPLES[name]
    [finding] = said(tmp_path, sample, [("UUID", "x")], warehouse.version).values()
    way = re.fullmatch(
        r"read it as (\S+), convert that in a view with (.+), and store .*", finding.fix
    )
    assert not said(tmp_path, sample, [way.groups()], None)
    message = json.dumps({"x": sample.wire})
    [row] = warehouse.rows(
        f"SELECT toString(toDateTime64({way[2]}, 9)) AS y"
        f" FROM format(JSONEachRow, 'x {way[1]}', $${message}$$)"
    )
    assert row["y"] == sample.time

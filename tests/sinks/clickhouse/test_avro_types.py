"""Avro values into ClickHouse types. The Avro format shares its reader with AvroConfluent."""

import importlib.util
from decimal import Decimal

import pytest

from tests.sinks.clickhouse.pipeline import AVRO, KAFKA, lint
from tests.sinks.clickhouse.samples import INSTANT, TYPES, Sample, allowed_by, outcome_of
from tests.support.systems import require

CONNECT = {"time.precision.mode": "connect"}
DAY, MILLIS = "2024-06-15 00:00:00.000000000", "2024-06-15 12:30:45.123000000"
SAMPLES = {
    "integer": ("int", Sample("integer", 7000)),
    "micros": ("long", Sample("timestamp", 1718454645123456, INSTANT)),
    "days": ("int", Sample("date", 19889, DAY)),
    "zoned": ("string", Sample("timestamptz", "2024-06-15T12:30:45.123456Z", INSTANT)),
    "uuid": ("string", Sample("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")),
    "decimal": (
        {"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": 2},
        Sample("numeric(38, 2)", Decimal("123.45")),
    ),
    "decimal string": (
        "string",
        Sample("numeric(38, 2)", "123.45", options={"decimal.handling.mode": "string"}),
    ),
    "connect date": (
        {"type": "int", "logicalType": "date"},
        Sample("date", 19889, DAY, options=CONNECT),
    ),
    "connect timestamp": (
        {"type": "long", "logicalType": "timestamp-millis"},
        Sample("timestamp", 1718454645123, MILLIS, options=CONNECT),
    ),
}


@pytest.mark.parametrize(("avro_type", "sample"), SAMPLES.values(), ids=SAMPLES)
def test_verdicts_match_clickhouse(warehouse, tmp_path, avro_type, sample):
    require(importlib.util.find_spec("fastavro"), "fastavro")
    import fastavro

    path = tmp_path / "message.avro"
    with path.open("wb") as file:
        schema = {"type": "record", "name": "Value", "fields": [{"name": "x", "type": avro_type}]}
        fastavro.writer(file, schema, [{"x": sample.wire}])
    engine = KAFKA.replace("JSONEachRow", "AvroConfluent")
    types = [*TYPES, "Decimal(18, 2)", "Decimal(38, 4)"]
    ddl = "\n".join(f"CREATE TABLE k{n} (x {each}) {engine};" for n, each in enumerate(types))
    columns = f"x {sample.source_type} NOT NULL"
    findings = lint(tmp_path, ddl, columns, AVRO | sample.options, version=warehouse.version)
    by_type = {types[finding.line - 1]: finding for finding in findings}
    disagreements = []
    for each in types:
        seen = outcome_of(warehouse, sample, f"SELECT x AS y FROM file('{path}', Avro, 'x {each}')")
        if seen not in allowed_by(finding := by_type.get(each)):
            disagreements.append(f"{each}: {seen}, but {finding and finding.message}")
    assert not disagreements, "\n".join(disagreements)

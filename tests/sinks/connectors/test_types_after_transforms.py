"""A transform takes a value's logical type away, and not its meaning."""

import pytest

from tests.connect.pipeline import chain
from tests.sinks.connectors.pipeline import Case, check

ICEBERG = {
    "connector.class": "org.apache.iceberg.connect.IcebergSinkConnector",
    "iceberg.tables": "orders",
}
CONVERT = "TimestampConverter$Value field=v"
PARSE = "format=yyyy-MM-dd'T'HH:mm:ss"


@pytest.mark.parametrize(
    ("source_type", "transform", "column", "words"),
    [
        ("timestamp", "Cast$Value spec=v:int64", "timestamp", "epoch microseconds"),
        ("timestamp(3)", "Cast$Value spec=v:int64", "timestamp", ""),
        ("timestamp", f"{CONVERT} target.type=unix", "timestamp", "epoch microseconds"),
        ("timestamptz", f"{CONVERT} target.type=unix {PARSE}", "timestamp", ""),
        (
            "timestamptz",
            f"{CONVERT} target.type=unix {PARSE} unix.precision=seconds",
            "timestamp",
            "epoch seconds",
        ),
        ("timestamptz", f"{CONVERT} target.type=Date format=yyyy-MM-dd", "date", ""),
        (
            "timestamptz",
            f"{CONVERT} target.type=Timestamp format=yyyy-MM-dd",
            "timestamp",
            "nothing reads the time",
        ),
        ("timestamp(3)", f"{CONVERT} target.type=string {PARSE}'Z'", "date", "ISO 8601"),
        ("timestamp(3)", f"{CONVERT} target.type=string format=yyyy-MM-dd", "date", ""),
        ("timestamp(3)", f"{CONVERT} target.type=string format=yyyy-mm-dd", "string", "the minute"),
        ("timestamp(3)", f"{CONVERT} target.type=string {PARSE}.SSSSSS", "string", ".000045"),
    ],
)
def test_a_converted_value_in_a_column(tmp_path, source_type, transform, column, words):
    ddl = f"CREATE TABLE orders (id bigint, v {column}) USING iceberg;"
    expected = [f"error sink-column-type: {words}"] * bool(words)
    case = Case("", ddl, chain(transform), expected, columns=f"v {source_type}")
    check(case, tmp_path, "iceberg", ICEBERG)

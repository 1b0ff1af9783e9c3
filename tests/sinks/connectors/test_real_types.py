"""Each source type into each family of column, by cdclint and by the real sink and server."""

from contextlib import contextmanager
from itertools import product

import pytest

from tests.sinks.connectors.pipeline import PLAIN, SCHEMAS, Case, lint
from tests.sinks.connectors.samples import BY_MODES, ENUM
from tests.support.java import class_path, java_process
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server

_EVERYWHERE = ("int", "bigint", "decimal(30,2)", "boolean", "date", "time", "timestamp")
COLUMNS = {
    "postgres": (
        *_EVERYWHERE,
        "double precision",
        "text",
        "bytea",
        "uuid",
        "jsonb",
        "int[]",
        "mood",
    ),
    "mysql": (*_EVERYWHERE, "double", "text", "blob", "json"),
    "iceberg": (*_EVERYWHERE, "timestamp_ntz", "double", "string", "binary", "uuid", "array<int>"),
}
SINKS = {
    "by_confluent_setters": "io.confluent.connect.jdbc.JdbcSinkConnector",
    "by_debezium": "io.debezium.connector.jdbc.JdbcSinkConnector",
    "by_iceberg": "org.apache.iceberg.connect.IcebergSinkConnector",
}
TABLE = {"table.name.format": "orders", "iceberg.tables": "orders"}


@contextmanager
def writers(*profiles):
    with java_process([*class_path(*profiles), *class_path("kafka")]) as pool:
        from tests.sinks.connectors import writers

        yield lambda name, *arguments: pool.submit(getattr(writers, name), *arguments).result()


@pytest.fixture(scope="module")
def jdbc():
    with writers("jdbc-sink", "drivers") as write:
        yield write


@contextmanager
def database(dialect, parameters):
    with (mysql_server if dialect == "mysql" else postgres_server)() as server:
        server.create_database("copy")
        scheme = "mysql" if dialect == "mysql" else "postgresql"
        yield f"jdbc:{scheme}://{server.host}:{server.port}/copy?user={server.user}{parameters}"


def findings(folder, dialect, sink, converters, modes, pairs):
    """What cdclint says of each pair of a sample and a column type, or an empty string."""
    columns = ", ".join(f"c{number} {column}" for number, (_, column) in enumerate(pairs))
    case = Case(
        "",
        f"{ENUM * (dialect == 'postgres')} CREATE TABLE orders (id bigint, {columns});",
        source=dict(zip(("time.precision.mode", "decimal.handling.mode"), modes, strict=True)),
        columns=", ".join(f"c{n} {sample.source_type}" for n, (sample, _) in enumerate(pairs)),
        before=ENUM,
        converters=converters,
    )
    found = lint(case, folder, dialect, sink | TABLE)
    return [next((text for text in found if f".c{n} gets" in text), "") for n in range(len(pairs))]


def disagreements(folder, dialect, sink, converters, write):
    """An error needs a refusal or a wrong value, and either of those needs a finding."""
    for modes, samples in BY_MODES.items():
        pairs = list(product(samples, COLUMNS[dialect]))
        landed = write([(column, each.message(converters is SCHEMAS)) for each, column in pairs])
        said = findings(folder, dialect, sink, converters, modes, pairs)
        for (sample, column), text, finding in zip(pairs, landed, said, strict=True):
            is_right = text is not None and sample.is_kept_by(column, text)
            if finding.startswith("error"):
                agrees = not is_right and (text is not None) == ("with no error" in finding)
            else:
                agrees = is_right or bool(finding)
            if not agrees:
                yield f"{modes[0]} {sample.source_type} into {column} gives {text!r}: {finding}"


@pytest.mark.parametrize("writer", ["by_confluent_setters", "by_debezium"])
@pytest.mark.parametrize(
    ("dialect", "parameters"),
    [("postgres", ""), ("postgres", "&stringtype=unspecified"), ("mysql", "&useSSL=false")],
)
def test_jdbc_sinks(writer, dialect, parameters, jdbc, tmp_path):
    with database(dialect, parameters) as url:
        sink = {"connector.class": SINKS[writer], "connection.url": url}
        found = list(
            disagreements(tmp_path, dialect, sink, SCHEMAS, lambda each: jdbc(writer, url, each))
        )
    assert not found, "\n".join(found)


def test_iceberg_sink(tmp_path):
    sink = {"connector.class": SINKS["by_iceberg"]}
    with writers("iceberg-sink") as write:
        found = [
            f"schemas={converters is SCHEMAS} {each}"
            for converters in (SCHEMAS, PLAIN)
            for each in disagreements(
                tmp_path, "iceberg", sink, converters, lambda each: write("by_iceberg", each)
            )
        ]
    assert not found, "\n".join(found)

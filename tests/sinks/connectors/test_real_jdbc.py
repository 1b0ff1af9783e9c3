"""The JDBC sink's type verdicts, against real servers and their drivers."""

from contextlib import contextmanager
from itertools import product

import pytest

from tests.sinks.connectors.pipeline import Case, lint
from tests.sinks.connectors.test_jdbc import CONFLUENT
from tests.support.java import class_path, java_process
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server

ALWAYS = {
    "bigint": ("Long", 5),
    "boolean": ("Boolean", True),
    "double precision": ("Double", 1.5),
    "timestamptz": ("String", "2024-06-15T12:30:45.123456Z"),
}
BY_MODES = {
    ("adaptive", "precise"): {
        **ALWAYS,
        "timestamp": ("Long", 1718454645123456),
        "timestamp(3)": ("Long", 1718454645123),
        "date": ("Int", 19889),
        "time": ("Long", 45045123456),
        "numeric(10,2)": ("BigDecimal", "12.50"),
    },
    ("connect", "string"): {
        "timestamp": ("Timestamp", "2024-06-15 12:30:45.123"),
        "date": ("Date", "2024-06-15"),
        "numeric(10,2)": ("String", "12.50"),
    },
}
COLUMNS = ("numeric(30,2)", "double precision", "text", "date", "time", "timestamp")


@pytest.fixture(scope="module")
def refusals():
    with java_process(class_path("drivers")) as pool:
        from tests.sinks.connectors import binding

        yield lambda *arguments: pool.submit(binding.refusals, *arguments).result()


@contextmanager
def database(dialect, parameters):
    with (mysql_server if dialect == "mysql" else postgres_server)() as server:
        server.create_database("copy")
        scheme = "mysql" if dialect == "mysql" else "postgresql"
        yield f"jdbc:{scheme}://{server.host}:{server.port}/copy?user={server.user}{parameters}"


def predicted(folder, dialect, url, modes, pairs):
    case = Case(
        "",
        "CREATE TABLE orders (id bigint PRIMARY KEY, {});".format(
            ", ".join(f"c{number} {column}" for number, (_, column) in enumerate(pairs))
        ),
        {"connection.url": url},
        source=dict(zip(("time.precision.mode", "decimal.handling.mode"), modes, strict=True)),
        columns=", ".join(f"c{number} {source}" for number, (source, _) in enumerate(pairs)),
    )
    errors = [text for text in lint(case, folder, dialect, CONFLUENT) if text.startswith("error")]
    return {pair for n, pair in enumerate(pairs) if any(f".c{n} gets" in text for text in errors)}


@pytest.mark.parametrize(
    ("dialect", "parameters"),
    [("postgres", ""), ("postgres", "&stringtype=unspecified"), ("mysql", "&useSSL=false")],
)
def test_an_error_is_raised_exactly_where_the_server_refuses(
    dialect, parameters, refusals, tmp_path
):
    with database(dialect, parameters) as url:
        for modes, values in BY_MODES.items():
            pairs = list(product(values, COLUMNS))
            outcomes = refusals(url, [(column, *values[source]) for source, column in pairs])
            refused = {pair for pair, outcome in zip(pairs, outcomes, strict=True) if outcome}
            assert predicted(tmp_path, dialect, url, modes, pairs) == refused

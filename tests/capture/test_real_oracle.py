"""Holds Oracle's model to Debezium's own DDL parser, value converters and config validation."""

from itertools import product

import pytest

from cdclint.model.capture import FaultKind
from cdclint.model.files import SourceFile
from cdclint.model.message import Event
from cdclint.output.topics import type_name
from cdclint.sql.dialects import ORACLE
from cdclint.sql.statements import split
from tests.capture.inline import captured, row_of
from tests.sources.test_oracle import SCRIPTS
from tests.support.java import bundled_debezium, java_process

CONFIG = {
    "connector.class": "io.debezium.connector.oracle.OracleConnector",
    "database.hostname": "127.0.0.1",
    "database.user": "dbz",
    "database.dbname": "ORCL",
    "topic.prefix": "app",
    "schema.include.list": "SHOP",
    "lob.enabled": "true",
}
TIMES = "adaptive adaptive_time_microseconds connect isostring microseconds nanoseconds"
MODES = [
    *({"time.precision.mode": each} for each in TIMES.split()),
    *({"binary.handling.mode": each} for each in ("base64", "base64-url-safe", "hex")),
    {"interval.handling.mode": "string"},
    *(
        {"decimal.handling.mode": mode, "legacy.decimal.handling.strategy": legacy}
        for mode, legacy in product(("precise", "string", "double"), ("false", "true"))
    ),
]
OPTIONS = """
    log.mining.strategy=hybrid log.mining.strategy=online_catalog log.mining.strategy=online
    log.mining.include.redo.sql=true log.mining.buffer.deferred.transaction.start=true
    signal.data.collection=SHOP.SIGNALS signal.data.collection=ORCL.SHOP.SIGNALS
    snapshot.mode=schema_only snapshot.mode=no_data snapshot.mode=never snapshot.mode=always
    snapshot.mode=recovery snapshot.mode=when_needed snapshot.mode=initial_only
    snapshot.locking.mode=none snapshot.locking.mode=minimal interval.handling.mode=text
    database.connection.adapter=LogMiner database.connection.adapter=goldengate lob.enabled=yes
    time.precision.mode=adaptive decimal.handling.mode=float schema.exclude.list=HR
    database.include.list=ORCL
"""


@pytest.fixture(scope="module")
def debezium():
    with java_process(bundled_debezium()) as pool:
        from tests.support.debezium import oracle

        yield lambda name, *arguments: pool.submit(getattr(oracle, name), *arguments).result()


def described(field):
    scale = None if field.schema.scale is None else str(field.schema.scale)
    return type_name(field.schema), scale, field.optional, field.has_default


@pytest.mark.parametrize(
    ("script", "mode"), [("alterations", {}), *(("types", mode) for mode in MODES)], ids=str
)
def test_columns_and_keys_are_debeziums(script, mode, debezium):
    sql = (SCRIPTS / f"{script}.sql").read_text("utf-8")
    statements = [each.text for each in split(SourceFile(script, sql), ORACLE)]
    capture = captured(mode, sql, base=CONFIG)
    theirs = debezium("tables", statements, CONFIG | mode)
    assert {each.table.name for each in capture.streams} == theirs.keys()
    for table in (each.table for each in capture.streams):
        key, columns = theirs[table.name]
        fields = row_of(capture, Event.INSERT, table=table.name).fields
        assert {each.name: described(each) for each in fields} == columns
        assert list(table.primary_key) == key


def test_the_source_block_is_debeziums(debezium):
    capture = captured({}, "create table orders (id date);", base=CONFIG)
    fields = row_of(capture, Event.INSERT, "source", "ORDERS").fields
    assert {f.name: type_name(f.schema) for f in fields} == debezium("source_block", CONFIG)


@pytest.mark.parametrize("option", OPTIONS.split())
def test_a_config_is_refused_when_debezium_refuses_it(option, debezium):
    options = dict([option.split("=")])
    faults = captured(options, "create table orders (id date);", base=CONFIG).faults
    refused = any(fault.kind is FaultKind.REFUSED for fault in faults)
    assert refused != debezium("is_valid", CONFIG | options)

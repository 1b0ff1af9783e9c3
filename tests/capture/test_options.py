"""Options that are refused or ignored. The recordings hold those seen on real Debezium."""

import pytest

from cdclint.capture.kinds import capture as predict
from cdclint.connect.config import read_connectors
from cdclint.model.capture import FaultKind
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.message import Event
from cdclint.model.version import Version
from tests.capture.inline import MYSQL, captured, only_fault, row_of, source_of, stream_of


@pytest.mark.parametrize(
    ("options", "version", "fix"),
    [
        ({"decimal.handling.mode": "strng"}, "3.6", "set decimal.handling.mode to string"),
        ({"snapshot.mode": "never"}, "3.3", "set snapshot.mode to no_data"),
        ({"snapshot.mode": "no_data"}, "2.5", "set snapshot.mode to never"),
        ({"plugin.name": "wal2json"}, "2.0", "set plugin.name to pgoutput"),
        ({"max.batch.size": "10000"}, "3.6", "set max.queue.size to 40000"),
        (
            {"connector.class": "io.debezium.connector.postgres.PostgresConnector"},
            "3.6",
            "set connector.class to io.debezium.connector.postgresql.PostgresConnector",
        ),
        ({}, "1.9", "rename topic.prefix to database.server.name"),
        (
            {"topic.prefix": None, "database.server.name": "app"},
            "2.0",
            "rename database.server.name to topic.prefix",
        ),
    ],
)
def test_a_refusal_says_what_to_write(options, version, fix):
    capture = captured(options, version=version)
    fault = only_fault(capture, FaultKind.REFUSED)
    assert (fault.fix, fault.proven) == (fix, True)
    assert stream_of(capture).topic == "app.public.orders"


@pytest.mark.parametrize(
    ("options", "version"),
    [({"publication.name": "my-pub"}, "3.6"), ({"decimal.handling.mode": "future"}, "4.0")],
)
def test_a_refusal_that_the_files_do_not_prove(options, version):
    assert not only_fault(captured(options, version=version), FaultKind.REFUSED).proven


@pytest.mark.parametrize(
    ("key", "value", "version", "fix"),
    [
        ("table.whitelist", "public.orders", "2.0", "rename table.whitelist to table.include.list"),
        ("table.inclde.list", "public.orders", "3.6", "to table.include.list"),
        ("tables.include.list", "public.orders", "3.6", "to table.include.list"),
        ("column_exclude_list", "public.orders.ssn", "3.6", "to column.exclude.list"),
        ("Decimal.Handling.Mode", "string", "3.6", "to decimal.handling.mode"),
        ("sanitize.field.names", "true", "2.2", "field.name.adjustment.mode=avro"),
        ("publish.via.partition.root", "true", "3.1", "upgrade to Debezium 3.2"),
        ("delete.handling.mode", "rewrite", "3.1", "transforms.<alias>.delete.handling.mode"),
        ("after.state.only", "true", "3.6", "ExtractNewRecordState"),
        ("column.mask.with.chars", "public.orders.note", "3.6", "column.mask.with.<N>.chars"),
        ("database.include.list", "appdb", "3.6", "remove database.include.list"),
        ("database.exclude.list", "public", "3.6", "to schema.exclude.list"),
        ("message.key.columns", "orders:id", "3.6", "schema.table:column"),
        ("replica.identity.autoset.values", "public.orders:full", "3.6", "upper case"),
        ("replica.identity.autoset.values", "public.orders:INDEX gone", "3.6", "use FULL"),
        ("replica.identity.autoset.values", "orders:FULL", "3.6", "schema.table"),
    ],
)
def test_an_ignored_option_gets_the_right_spelling(key, value, version, fix):
    fault = only_fault(captured({key: value}, version=version), FaultKind.OPTION_IGNORED)
    assert fix in fault.fix


@pytest.mark.parametrize(
    "options",
    [
        {"database.server.name": "app"},
        {"table.whitelist": "public.orders", "table.include.list": "public.orders"},
        {"decimal.handling.mod": "precise"},
        {"database.history.kafka.topic": "history", "heartbeat.interval.ms": "${BEAT}"},
        {"topic.creation.default.partitions": "1", "tasks.max": "3", "database.port": "<port>"},
        {"database.include.list": "appdb", "schema.include.list": "public"},
    ],
)
def test_an_option_that_changes_nothing_is_passed_over(options):
    capture = captured(options)
    assert (capture.faults, capture.unknowns) == ((), ())


@pytest.mark.parametrize(
    ("options", "version"),
    [
        ({"decimal.handling.mode": "${MODE}"}, "3.6"),
        ({"converters": "own", "own.type": "com.example.Converter"}, "3.6"),
    ],
)
def test_a_type_that_the_files_do_not_settle_is_unknown(options, version):
    capture = captured(options, version=version)
    assert row_of(capture, Event.INSERT).field("total").schema.kind == "unknown"
    assert (capture.faults, len(capture.unknowns)) == ((), 1)


def test_structured_times_are_accepted_and_not_modelled():
    sql = "CREATE TABLE orders (id int PRIMARY KEY, at timestamptz, day date);"
    capture = captured({"time.precision.mode": "structured"}, sql, "3.7")
    kinds = [field.schema.kind for field in row_of(capture, Event.INSERT).fields]
    assert (kinds, capture.faults) == (["int32", "unknown", "unknown"], ())


def test_the_connectors_own_avro_converter_adjusts_field_names():
    options = {
        "value.converter": "io.confluent.connect.avro.AvroConverter",
        "value.converter.schema.registry.url": "http://registry",
    }
    row = row_of(captured(options, 'CREATE TABLE orders ("unit price" int);'), Event.INSERT)
    assert [field.name for field in row.fields] == ["unit_price"]


def test_mariadb_has_types_of_its_own():
    mariadb = MYSQL | {"connector.class": "io.debezium.connector.mariadb.MariaDbConnector"}
    sql = "CREATE TABLE shop.orders (id uuid PRIMARY KEY, doc json);"
    fields = row_of(captured({}, sql, base=mariadb), Event.INSERT).fields
    assert [field.schema.logical for field in fields] == ["io.debezium.data.Uuid", None]


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("OracleCdcSource", "OracleCdcSource"),
        ("io.debezium.connector.db2.Db2Connector", "Db2"),
        ("io.debezium.connector.mongodb.MongoDbConnector", "MongoDB"),
        ("org.apache.kafka.connect.file.FileStreamSourceConnector", "FileStreamSourceConnector"),
    ],
)
def test_other_connectors_are_refused_by_name(name, product):
    with pytest.raises(InputError, match=f"connector.json:2: .*{product} is not supported"):
        captured({"connector.class": name})


@pytest.mark.parametrize(
    ("path", "text", "fixes"),
    [
        ("a.json", '{"config": {"topic.prefix": "a"}, "transforms": "u"}', ["move it into config"]),
        ("a.json", '{"config": {"topic.prefix": "a"}, "tombstones.on.delete": true}', []),
        ("a.json", '{"config": {"topic.prefix": "a"}, "tasks.max": 1}', []),
        (
            "application.properties",
            "debezium.source.topic.prefix=a\ndebezium.column.exclude.list=public.orders.ssn",
            ["name it debezium.source.column.exclude.list"],
        ),
    ],
)
def test_an_option_in_the_wrong_place_is_reported_if_it_matters(path, text, fixes):
    (connector,) = read_connectors(SourceFile(path, text), {})
    result = predict(source_of({}).catalog, connector, None, Version(3, 6))
    assert [fault.fix for fault in result.faults] == fixes


def test_debezium_server_may_get_its_prefix_from_the_environment():
    file = SourceFile("application.properties", "debezium.source.plugin.name=pgoutput")
    (connector,) = read_connectors(file, {})
    result = predict(source_of({}).catalog, connector, None, Version(3, 6))
    assert not only_fault(result, FaultKind.REFUSED).proven

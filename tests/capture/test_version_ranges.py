"""Which releases a config may be meant for, when none is stated."""

import pytest

from cdclint.engine.analysis import debezium_releases
from cdclint.model.message import Event
from tests.capture.inline import MYSQL, SHOP, captured, row_of, source_of, stream_of

LEGACY = {"topic.prefix": None, "database.server.name": "app"}
UNWRAP = {"transforms": "u", "transforms.u.type": "io.debezium.transforms.ExtractNewRecordState"}
ACCENTED = "CREATE TABLE orders (id int PRIMARY KEY, größe int); CREATE TABLE café (id int);"


@pytest.mark.parametrize(
    ("options", "sql", "labels"),
    [
        ({}, SHOP, ["2.0 and later"]),
        (LEGACY, SHOP, ["1.0 to 1.9"]),
        (LEGACY | {"table.include.list": "public.orders"}, SHOP, ["1.3 to 1.9"]),
        (LEGACY | {"table.include.list": "a.b", "topic.delimiter": "-"}, SHOP, ["1.3 to 1.9"]),
        ({"database.server.name": "app"}, SHOP, ["1.0 and later"]),
        ({"snapshot.mode": "never"}, SHOP, ["2.0 to 3.2"]),
        ({"time.precision.mode": "isostring"}, SHOP, ["3.1 and later"]),
        ({"sanitize.field.names": "true"}, SHOP, ["2.0 to 2.1", "2.2 and later"]),
        (UNWRAP, SHOP, ["3.2 and later", "2.0 to 3.1"]),
        (
            UNWRAP | {"transforms.u.delete.handling.mode": "rewrite"},
            SHOP,
            ["2.0 to 3.1", "3.2 and later"],
        ),
        (UNWRAP | {"transforms.u.delete.tombstone.handling.mode": "drop"}, SHOP, ["2.5 and later"]),
        ({}, "CREATE TABLE orders (words tsvector);", ["3.3 and later", "2.0 to 3.2"]),
        ({}, ACCENTED, ["3.4 and later", "2.0 to 3.3"]),
    ],
)
def test_the_likeliest_era_comes_first(options, sql, labels):
    assert [
        str(releases) for releases in debezium_releases(source_of(options, sql, None))
    ] == labels


def test_a_stated_version_is_the_only_era():
    assert [
        str(releases) for releases in debezium_releases(source_of(UNWRAP, version="2.4.1.Final"))
    ] == ["2.4"]


def test_debezium_1_reads_the_old_names_and_sends_a_smaller_envelope():
    capture = captured(LEGACY | {"table.whitelist": "public.orders"}, version=None)
    envelope = stream_of(capture).typical.value.schema
    assert (capture.faults, stream_of(capture, "bg_jobs").excluded.name) == ((), "table.whitelist")
    assert (envelope.field("ts_ms") is not None, envelope.field("ts_us")) == (True, None)


@pytest.mark.parametrize(("version", "kind"), [("1.9", "float64"), ("2.0", "float32")])
def test_a_mysql_float_narrowed_in_2_0(version, kind):
    sql = "CREATE TABLE shop.orders (ratio float);"
    capture = captured({"database.server.name": "app"}, sql, version, MYSQL)
    assert row_of(capture, Event.INSERT).field("ratio").schema.kind == kind


@pytest.mark.parametrize(("version", "garbled"), [("3.3", True), ("3.4", False)])
def test_names_outside_ascii_stream_from_3_4(version, garbled):
    capture = captured({}, ACCENTED, version)
    assert row_of(capture, Event.SNAPSHOT).field("größe") is not None
    assert (row_of(capture, Event.INSERT).field("größe") is None) == garbled
    assert (Event.INSERT in stream_of(capture, "café").lost) == garbled

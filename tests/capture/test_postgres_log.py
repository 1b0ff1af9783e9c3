"""What the recordings cannot show: the cause of each loss, fillers, and what is not known."""

import pytest

from cdclint.model.capture import FaultKind
from cdclint.model.message import Availability, Event
from tests.capture.inline import SHOP, captured, only_fault, row_of, stream_of

PUBLISH = "CREATE PUBLICATION dbz_publication FOR TABLE"


def fills(schema):
    return {
        field.name: field.availability
        for field in schema.fields
        if field.availability is not Availability.REAL
    }


@pytest.mark.parametrize(
    ("sql", "fix"),
    [
        (f"{SHOP} {PUBLISH} bg_jobs;", "ALTER PUBLICATION dbz_publication ADD TABLE public.orders"),
        ("CREATE UNLOGGED TABLE orders (id int);", "ALTER TABLE public.orders SET LOGGED"),
        (
            f"{SHOP} {PUBLISH} orders WITH (publish = 'delete');",
            "ALTER PUBLICATION dbz_publication SET (publish = 'delete, insert, update')",
        ),
        (
            f"CREATE TABLE orders (id int) PARTITION BY HASH (id); {PUBLISH} orders;",
            "ALTER PUBLICATION dbz_publication SET (publish_via_partition_root = true)",
        ),
    ],
)
def test_the_fix_for_lost_inserts_is_a_migration_that_restores_them(sql, fix):
    assert stream_of(captured({}, sql)).lost[Event.INSERT].fix == f"add a migration: {fix}"
    assert Event.INSERT in stream_of(captured({}, f"{sql} {fix};")).records


def test_a_delete_has_fillers_outside_the_identity():
    before = row_of(captured({}), Event.DELETE, "before")
    assert fills(before) == dict.fromkeys(("total", "note", "ssn"), Availability.FILLER)


def test_an_identity_on_another_index_leaves_a_filler_in_the_key():
    sql = (
        "CREATE TABLE orders (id int PRIMARY KEY, code int NOT NULL UNIQUE);"
        "ALTER TABLE orders REPLICA IDENTITY USING INDEX orders_code_key;"
    )
    records = stream_of(captured({}, sql)).records
    assert fills(records[Event.TOMBSTONE].key.schema) == {"id": Availability.FILLER}
    assert fills(records[Event.UPDATE].key.schema) == {}


def test_an_excluded_key_column_is_a_filler_in_the_snapshot_only():
    records = stream_of(captured({"column.exclude.list": "public.orders.id"})).records
    assert fills(records[Event.SNAPSHOT].key.schema) == {"id": Availability.FILLER}
    assert fills(records[Event.INSERT].key.schema) == {}


def test_only_values_that_can_be_large_get_a_placeholder():
    sql = "CREATE TABLE orders (id int PRIMARY KEY, code varchar(20), body text, tags int[]);"
    after = row_of(captured({}, sql), Event.UPDATE)
    assert fills(after) == dict.fromkeys(("body", "tags"), Availability.PLACEHOLDER)


def test_a_column_list_without_the_key_makes_postgres_reject_writes():
    capture = captured({}, f"{SHOP} {PUBLISH} orders (note), bg_jobs;")
    assert only_fault(capture, FaultKind.WRITES_REJECTED).table == "public.orders"


@pytest.mark.parametrize(
    ("options", "sql", "reason"),
    [
        ({"publication.autocreate.mode": "disabled"}, SHOP, "no migration creates the publication"),
        ({}, f"{SHOP} {PUBLISH} orders WHERE (id > 9);", "only the rows of public.orders"),
        ({}, "CREATE TABLE orders (id int PRIMARY KEY, a made_elsewhere);", "defines the type"),
    ],
)
def test_what_the_files_do_not_settle_is_one_note(options, sql, reason):
    capture = captured(options, sql)
    (unknown,) = capture.unknowns
    assert reason in unknown.reason
    assert (capture.faults, stream_of(capture).lost) == ((), {})


def test_decoderbufs_reads_no_publication():
    options = {"plugin.name": None, "publication.name": "dbz_publication"}
    capture = captured(options, f"{SHOP} {PUBLISH} bg_jobs;")
    assert only_fault(capture, FaultKind.OPTION_IGNORED).fix == "set plugin.name to pgoutput"
    assert stream_of(capture).lost == {}

"""Masks and exclusions that leave a value readable."""

import pytest

from cdclint.model.capture import FaultKind
from tests.capture.inline import SHOP, captured, only_fault

MASK, EXCLUDE = "column.mask.with.8.chars", "column.exclude.list"
PARTITIONED = """
CREATE TABLE events (id int PRIMARY KEY, note text) PARTITION BY HASH (id);
CREATE TABLE events_0 PARTITION OF events FOR VALUES WITH (MODULUS 1, REMAINDER 0);
"""
REMOVED_LATER = {
    "transforms": "unwrap,drop",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    "transforms.drop.type": "org.apache.kafka.connect.transforms.ReplaceField$Value",
    "transforms.drop.exclude": "ssn",
}


@pytest.mark.parametrize(
    ("options", "sql", "column", "why"),
    [
        ({MASK: "public.orders.ssn"}, SHOP, "ssn", "it is bigint"),
        ({MASK: "orders.note"}, SHOP, "note", "it lacks the schema"),
        ({EXCLUDE: "orders.ssn"}, SHOP, "ssn", "it lacks the schema"),
        ({EXCLUDE: "public.orders.id"}, SHOP, "id", "part of the record's key"),
        ({EXCLUDE: "public.events.note"}, PARTITIONED, "note", "it names the parent"),
        (
            {EXCLUDE: "public.orders.ssn"},
            f"{SHOP} ALTER TABLE orders RENAME ssn TO tax_id;",
            "tax_id",
            "has its old name",
        ),
        (
            {MASK: "public.orders.note", "column.truncate.to.9.chars": "public.orders.note"},
            SHOP,
            "note",
            "only that is applied",
        ),
    ],
)
def test_a_value_that_is_still_streamed(options, sql, column, why):
    fault = only_fault(captured(options, sql), FaultKind.MASK_INEFFECTIVE)
    assert fault.column == column
    assert why in fault.message


@pytest.mark.parametrize(
    "options",
    [
        {MASK: "public.orders.note"},
        {EXCLUDE: "public.orders.ssn"},
        {EXCLUDE: r".*\.password"},
        {MASK: "public.orders.ssn", EXCLUDE: "public.orders.ssn"},
        {MASK: "public.orders.ssn", "table.exclude.list": "public.orders"},
        {MASK: "public.orders.ssn"} | REMOVED_LATER,
    ],
)
def test_a_value_that_is_hidden(options):
    assert captured(options).faults == ()


def test_a_salt_is_never_shown():
    capture = captured({"column.mask.hash.v2.SHA-9.with.salt.hunter2": "public.orders.(ssn|note)"})
    assert {fault.kind for fault in capture.faults} == {
        FaultKind.REFUSED,
        FaultKind.MASK_INEFFECTIVE,
    }
    assert "hunter2" not in repr((capture.faults, capture.unknowns, capture.streams))

"""The JDBC source, against what Confluent's and Aiven's were seen to do on Postgres and MySQL."""

import json

import pytest

from cdclint.model.capture import FaultKind
from cdclint.model.errors import InputError
from cdclint.output.topics import type_name
from tests.capture.inline import captured, only_fault, stream_of
from tests.support.polling import FOLDER, configs

OBSERVED = json.loads((FOLDER / "observed.json").read_text("utf-8"))
URLS = {"postgres": "jdbc:postgresql://db:5432/shop?ssl=true", "mysql": "jdbc:mysql://db/shop"}
JDBC = {"connector.class": "JdbcSourceConnector", "mode": "bulk", "topic.prefix": "db-"}


def polled(options, database="postgres"):
    sql = (FOLDER / f"{database}.sql").read_text("utf-8")
    return captured(options, sql, base=JDBC | {"connection.url": URLS[database]})


def topics(capture):
    return {
        each.topic: {f.name: type_name(f.schema) for f in each.typical.value.schema.fields}
        for each in capture.streams
        if not each.excluded
    }


@pytest.mark.parametrize("scenario", list(configs()), ids=lambda each: each[0])
def test_it_sends_or_refuses_as_the_connector_did(scenario):
    name, database, config = scenario
    capture = polled(config, database)
    refused = any(fault.kind is FaultKind.REFUSED for fault in capture.faults)
    assert refused == isinstance(OBSERVED[name], str)
    assert refused or topics(capture) == OBSERVED[name]


def test_an_unvalidated_nullable_timestamp_is_a_warning():
    options = {"mode": "timestamp", "timestamp.column.name": "updated_at"}
    options |= {"table.whitelist": "orders", "validate.non.null": "false"}
    assert not only_fault(polled(options), FaultKind.SOURCE_NOT_READY).proven


def test_best_fit_corrupts_a_bare_numeric():
    capture = polled({"table.whitelist": "orders", "numeric.mapping": "best_fit"})
    assert only_fault(capture, FaultKind.VALUE_CORRUPTED).column == "total"


def test_an_entry_in_another_case_matches_nothing():
    fault = only_fault(polled({"table.whitelist": "ORDERS"}), FaultKind.TABLE_ENTRY_UNMATCHED)
    assert "write orders" in fault.fix


@pytest.mark.parametrize(
    "options",
    [
        {"table.whitelist": "${TABLES}"},
        {"query": "SELECT id FROM orders UNION SELECT id FROM orders"},
        {"query": "SELECT * FROM a_view"},
        {"query": "SELECT id, id + buyer FROM orders"},
        {"query.masked": "SELECT 'secret"},
    ],
)
def test_what_cannot_be_followed_is_one_note(options):
    capture = polled(options)
    (note,) = capture.unknowns
    assert not capture.faults
    assert "secret" not in note.reason


def test_an_expression_has_no_type_and_a_column_keeps_its_own():
    query = (
        "SELECT o.id nr, code + 1 AS next, lower(ref) ref, b.* FROM orders AS o, public.buyers b"
    )
    assert topics(polled({"query": query})) == {
        "db-": {"nr": "int64", "next": "unknown", "ref": "unknown", "id": "int32", "name": "string"}
    }


def test_a_cast_is_named_after_its_column():
    capture = polled({"query": "SELECT id, code::text FROM orders"})
    assert topics(capture) == {"db-": {"id": "int64", "code": "unknown"}}


def test_transforms_make_the_key():
    kinds = {"key": "ValueToKey", "id": "ExtractField$Key"}
    options = {
        f"transforms.{k}.type": f"org.apache.kafka.connect.transforms.{v}" for k, v in kinds.items()
    }
    options |= {"transforms": "key,id", "transforms.key.fields": "id", "transforms.id.field": "id"}
    key = stream_of(polled(options | {"table.whitelist": "orders"})).typical.key
    assert key.origin.column.name == "id"


def test_confluent_clouds_takes_its_mode_from_its_columns():
    options = {"connector.class": "PostgresSource", "mode": None, "connection.url": None}
    options |= {"table.whitelist": "orders", "incrementing.column.name": "id"}
    assert "update" in stream_of(polled(options)).lost


def test_another_database_is_refused_without_its_url():
    with pytest.raises(InputError, match="db2 is not supported") as error:
        polled({"connection.url": "jdbc:db2://db/shop:password=secret"})
    assert "secret" not in str(error.value)

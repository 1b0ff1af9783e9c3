"""What the real Kafka engine does with a delete that has no row: `null`, or a tombstone."""

import pytest

from tests.sinks.clickhouse.pipeline import lint, verdicts
from tests.support.kafka import kafka_broker
from tests.support.systems import wait_for

MODES = {"tombstone": "null", "delete-to-tombstone": None}
"""What each mode of the unwrap sends for a delete."""
TABLES = {
    "JSONEachRow": ("id Int64", ""),
    "JSON": ("id Int64", ""),
    "JSONAsString": ("id String", ""),
    "JSONAsObject": ("id JSON", ""),
    "LineAsString": ("id String", ""),
    "JSONEachRow, skipping": ("id Int64", ", kafka_skip_broken_messages = 1"),
    "JSONEachRow, streaming errors": ("id Int64", ", kafka_handle_error_mode = 'stream'"),
}


@pytest.fixture(scope="module")
def broker():
    with kafka_broker() as started:
        yield started


def queue(table, address, topic):
    columns, settings = TABLES[table]
    return (
        f"CREATE TABLE queue ({columns}) ENGINE = Kafka('{address}', '{topic}', '{topic}',"
        f" '{table.partition(',')[0]}') SETTINGS kafka_flush_interval_ms = 200{settings}"
    )


def stops(broker, warehouse, table, delete):
    """Whether the row after the delete never lands."""
    topic = warehouse.name
    broker.create_topic(topic)
    broker.produce(topic, [("1", '{"id": 1}'), ("1", delete), ("2", '{"id": 2}')])
    warehouse.run(queue(table, broker.address, topic))
    warehouse.run(
        "CREATE MATERIALIZED VIEW log ENGINE = Memory AS SELECT toString(id) AS text FROM queue"
    )

    def outcome():
        if warehouse.rows("SELECT text FROM log WHERE text LIKE '%2%'"):
            return "landed"
        return "stopped" * len(
            warehouse.rows(
                "SELECT 1 FROM system.kafka_consumers WHERE database = currentDatabase()"
                " AND arrayExists(text -> text LIKE '%while parsing%', exceptions.text)"
            )
        )

    try:
        return wait_for(outcome, "the Kafka table") != "landed"
    finally:
        warehouse.drop()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("table", TABLES)
def test_an_error_is_raised_just_where_the_table_stops(tmp_path, broker, warehouse, table, mode):
    source = {"transforms.unwrap.delete.tombstone.handling.mode": mode}
    found = verdicts(
        lint(tmp_path, queue(table, "kafka:9092", "shop.public.orders"), source=source)
    )

    assert ("error deletes-lost" in found) == stops(broker, warehouse, table, MODES[mode])

"""What a sink is told where its source polls."""

import json

import pytest

SETTINGS = 'migrations = "db"\nconnector = "connector.json"\nsink = "warehouse"\n'
POLLING = {
    "connector.class": "io.confluent.connect.jdbc.JdbcSourceConnector",
    "connection.url": "jdbc:postgresql://db/cover",
    "incrementing.column.name": "id",
    "timestamp.column.name": "at",
    "topic.prefix": "ins-",
    "value.converter": "org.apache.kafka.connect.json.JsonConverter",
    "value.converter.schemas.enable": "false",
}
SINK = """
CREATE TABLE queue (id Int64, {0} String) ENGINE = Kafka('k:92', 'ins-claims', 'g', 'JSONEachRow');
CREATE TABLE claims (id Int64, {0} String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW claims_mv TO claims AS SELECT id, {0} FROM queue;
"""


def finding(folder, rule, column, mode="timestamp", read=None):
    table = f"CREATE TABLE claims (id bigint PRIMARY KEY, at timestamp NOT NULL, {column} text);"
    folder.write("db/1.sql", table)
    folder.write("connector.json", json.dumps(POLLING | {"mode": mode}))
    folder.write("warehouse/1.sql", SINK.format(read or column))
    folder.write("cdclint.toml", SETTINGS)
    (found,) = (each for each in folder.findings() if each["rule"] == rule)
    return found


@pytest.mark.parametrize(
    ("column", "mode", "severity"),
    [
        ("deleted_at", "timestamp", "info"),
        ("is_deleted", "timestamp+incrementing", "info"),
        ("del_flag", "timestamp", "info"),
        ("deleted_at", "incrementing", "warning"),
        ("can_delete", "timestamp", "warning"),
        ("items_removed_count", "timestamp", "warning"),
    ],
)
def test_only_a_mark_that_arrives_excuses_lost_deletes(empty, column, mode, severity):
    assert finding(empty, "deletes-lost", column, mode)["severity"] == severity


@pytest.mark.parametrize("read", ["__deleted", "__op"])
def test_a_fix_names_no_unwrap(empty, read):
    assert finding(empty, "sink-column-unknown", "note", read=read)["fix"].startswith("remove it")

"""Faults of a real broker, with a real worker, Debezium on Postgres, and embedded ClickHouse."""

import json
import shlex
import subprocess
from contextlib import suppress

import pytest

from tests.health.pipeline import (
    JDBC_SINK,
    MYSQL,
    ORDERS,
    POSTGRES,
    TABLES,
    USERS,
    impacted,
    kafka_table,
    repair,
)
from tests.support.clickhouse import RefusedError, clickhouse, statements
from tests.support.connect import connect_worker
from tests.support.java import class_path, java_command
from tests.support.kafka import kafka_broker
from tests.support.postgres import postgres_server
from tests.support.stand_ins import ClickHouseOverHttp, http_server
from tests.support.systems import wait_for


@pytest.fixture(scope="module")
def broker():
    with kafka_broker() as running:
        yield running


@pytest.fixture
def from_files(pipeline, broker):
    pipeline.arguments = {
        "migrations": pipeline.file("tables.sql", TABLES),
        "kafka_url": broker.address,
    }


def commit(broker, group, topic, offset):
    from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition

    offsets = ConsumerGroupTopicPartitions(group, [TopicPartition(topic, 0, offset)])
    broker.admin.alter_consumer_group_offsets([offsets])[group].result()


def delete_before(broker, topic, offset):
    from confluent_kafka import TopicPartition

    for future in broker.admin.delete_records([TopicPartition(topic, 0, offset)]).values():
        future.result()


def test_a_pipeline_fails_in_each_part_and_is_repaired_as_printed(broker, pipeline):
    with (
        postgres_server() as server,
        server.connect() as connection,
        connect_worker(broker, ("debezium", "jdbc-sink")) as worker,
    ):
        sql = connection.execute
        sql(f"{TABLES} INSERT INTO orders VALUES (1); INSERT INTO users VALUES (1)")
        sql("CREATE SCHEMA copy; CREATE TABLE copy.orders (id int PRIMARY KEY CHECK (id < 10))")
        login = {"hostname": server.host, "port": server.port, "user": "postgres"}
        source = POSTGRES | {f"database.{key}": str(value) for key, value in login.items()}
        source |= {"database.dbname": "postgres", "schema.include.list": "public"}
        sink = JDBC_SINK | {
            "connection.url": f"jdbc:postgresql://{server.host}:{server.port}/postgres",
            "connection.username": "postgres",
            "connection.password": "hunter22",
            "topics": "shop.public.orders",
            "collection.name.format": "copy.orders",
            "insert.mode": "upsert",
            "primary.key.mode": "record_key",
            "flush.max.retries": "0",
        }
        ddl = pipeline.file("copy.sql", "CREATE TABLE copy.orders (id int PRIMARY KEY)")
        pipeline.arguments = {
            "sinks": f"postgres:{ddl}",
            "source_url": server.dsn(),
            "connect_url": worker.url,
            "kafka_url": broker.address,
        }

        def settle(*rows):
            wait_for(lambda: sql("TABLE copy.orders ORDER BY 1").fetchall() == list(rows), "rows")
            wait_for(lambda: not pipeline.findings(max_lag=0), "a healthy pipeline", 60)

        worker.submit("shop", source)
        wait_for(lambda: "shop.public.orders" in broker.topics(), "the snapshot")
        worker.submit("copy", sink)
        settle((1,))
        assert pipeline.measured("consumer_lag_records") == {"copy.orders": 0}
        assert pipeline.measured("slot_lag_bytes").keys() == {"copy.orders"}
        assert "holds" in pipeline.only("log-retention", "warning", max_slot_lag="1").message

        sql("INSERT INTO orders VALUES (10)")
        wait_for(lambda: worker.failure("copy"), "the sink to fail")
        failed = pipeline.only("connector-stopped", "error")
        assert "task 0 is FAILED" in failed.message
        assert "orders_id_check" in failed.message
        assert impacted(failed) == {"copy.orders"}
        assert pipeline.measured("consumer_lag_records") == {"copy.orders": 1}
        sql("ALTER TABLE copy.orders DROP CONSTRAINT orders_id_check")
        repair(failed)
        settle((1,), (10,))

        worker.call("PUT", "/connectors/shop/stop")
        wait_for(lambda: not sql("SELECT active FROM pg_replication_slots").fetchone()[0], "a stop")
        assert {each.rule for each in pipeline.findings()} == {"connector-stopped", "log-retention"}
        sql("SELECT pg_drop_replication_slot('debezium')")
        sql("INSERT INTO orders VALUES (11)")
        (lost,) = (each for each in pipeline.findings() if each.rule == "log-position-lost")
        repair(lost, sql)
        settle((1,), (10,), (11,))


@pytest.mark.usefixtures("from_files")
def test_a_group_is_behind(broker, pipeline, name):
    source = json.dumps(POSTGRES | {"topic.prefix": name})
    pipeline.arguments |= {"connectors": pipeline.file("shop.json", source), "max_lag": 5}
    pipeline.with_warehouse(f"{name}.public", name)
    topics, orders = broker.topics(), f"{name}.public.orders"
    assert "none of the topics" in pipeline.notes("The lag of")[0].message
    assert broker.topics() == topics
    broker.create_topic(orders)
    broker.create_topic(f"{name}.public.users")
    broker.produce(orders, [(None, "{}")] * 10)
    finding = pipeline.only("consumer-lag", "warning")
    assert "10 records behind" in finding.message
    assert "committed no offset" in finding.message
    assert impacted(finding) == ORDERS
    assert name not in {
        each.group_id for each in broker.admin.list_consumer_groups().result().valid
    }
    commit(broker, name, orders, 2)
    delete_before(broker, orders, 4)
    assert "deleted 2 of them unread" in pipeline.only("consumer-lag", "warning").message
    commit(broker, name, orders, 5)
    assert pipeline.findings() == []
    lag = dict.fromkeys(ORDERS, 5) | dict.fromkeys(USERS, 0)
    assert pipeline.measured("consumer_lag_records") == lag


@pytest.mark.usefixtures("from_files")
def test_a_schema_history_can_expire(broker, pipeline, name):
    own = {"schema.history.internal.kafka.topic": name, "database.include.list": "shop"}
    pipeline.arguments["connectors"] = pipeline.file("shop.json", json.dumps(MYSQL | own))
    assert pipeline.notes(f"Kafka does not show {name}")
    broker.create_topic(name)
    finding = pipeline.only("log-retention", "warning")
    assert "can expire: retention.ms=604800000" in finding.message

    def kafka_configs(command):
        arguments = shlex.split(command)[1:]
        subprocess.run(
            java_command(class_path("kafka"), "kafka.admin.ConfigCommand", *arguments), check=True
        )

    repair(finding, kafka_configs)
    wait_for(lambda: not pipeline.findings(), "the new settings", 30)
    broker.produce(name, [(None, "{}")] * 2)
    delete_before(broker, name, 1)
    assert "has lost its first records" in pipeline.only("log-retention", "warning").message


def test_a_clickhouse_consumer_fails_until_its_view_is_corrected(broker, pipeline, name):
    topic = f"{name}.public.orders"
    broker.create_topic(topic)
    with clickhouse() as house, http_server(ClickHouseOverHttp(house._session)) as place:
        queue, *rest = statements(kafka_table("orders", topic, name, broker.address))
        with suppress(RefusedError):  # chdb says that it shuts down, and the table works.
            house.run(f"{queue} SETTINGS kafka_flush_interval_ms = 300")
        house.migrate(";".join([*rest, "ALTER TABLE orders ADD CONSTRAINT small CHECK id < 10"]))
        pipeline.arguments = {
            "migrations": pipeline.file("tables.sql", TABLES),
            "connectors": pipeline.file("shop.json", json.dumps(POSTGRES | {"topic.prefix": name})),
            "warehouse_url": f"clickhouse://{place}/{house.name}",
        }
        assert pipeline.findings() == []
        broker.produce(topic, [(None, '{"id": 10}')])
        (finding,) = wait_for(pipeline.findings, "the consumer to fail", 90)
        assert (finding.rule, finding.severity) == ("consumer-lag", "warning")
        assert "VIOLATED_CONSTRAINT" in finding.message
        assert impacted(finding) == {f"{house.name}.{table}" for table in ORDERS}
        house.run("ALTER TABLE orders DROP CONSTRAINT small")
        wait_for(lambda: not pipeline.findings(), "the consumer to recover", 90)
        assert house.rows("SELECT id FROM orders") == [{"id": 10}]
        assert house.rows("SELECT 1 FROM system.kafka_consumers WHERE notEmpty(exceptions.text)")
        house.drop()

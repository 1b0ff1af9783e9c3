"""Consumer groups on the mock broker of librdkafka, and the properties of a Kafka client."""

import json
import socket

import pytest

from cdclint import InputError
from cdclint.model.errors import UnreachableError
from tests.health.pipeline import JDBC_SINK, POSTGRES, TABLES, commands, impacted
from tests.support.kafka import Broker


@pytest.fixture
def broker(pipeline):
    from confluent_kafka import Producer

    owner = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (found,) = owner.list_topics(timeout=30).brokers.values()
    address = f"{found.host}:{found.port}"
    pipeline.arguments = {
        "migrations": pipeline.file("tables.sql", TABLES),
        "connectors": pipeline.file("shop.json", json.dumps(POSTGRES)),
        "kafka_url": address,
    }
    yield Broker(address)
    del owner


def with_sink(pipeline, options):
    config = JDBC_SINK | {"collection.name.format": "${source.table}"} | options
    file = pipeline.file("copy.json", json.dumps(config))
    pipeline.arguments |= {"sink_connectors": file, "sinks": "postgres:tables.sql"}


@pytest.mark.parametrize(
    ("options", "group"),
    [
        ({"name": "copy", "topics": "shop.public.orders, shop.public.users"}, "connect-copy"),
        ({"consumer.override.group.id": "it's", "topics.regex": r"shop\..*"}, "'it'\"'\"'s'"),
    ],
)
def test_a_sink_connectors_group(broker, pipeline, options, group):
    with_sink(pipeline, options)
    broker.produce("shop.public.users", [(None, "{}")] * 3)
    broker.produce("clicks", [(None, "{}")] * 9)
    assert pipeline.findings(max_lag=3) == []
    finding = pipeline.only("consumer-lag", "warning", max_lag=2)
    assert commands(finding)[0].endswith(f"--group {group}")
    assert (finding.file, impacted(finding)) == (broker.address, {"public.users"})


def test_a_config_with_no_name_has_no_known_group(broker, pipeline):
    with_sink(pipeline, {"topics": "shop.public.users"})
    broker.produce("shop.public.users", [(None, "{}")] * 3)
    assert pipeline.findings(max_lag=2) == []
    assert pipeline.notes("the group's name is not known")


@pytest.mark.usefixtures("broker")
def test_a_broker_that_refuses_the_connection(pipeline):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(UnreachableError, match=f"^Kafka at {address}: cannot connect.*refused"):
            pipeline.report(kafka_url=address)


@pytest.mark.usefixtures("broker")
@pytest.mark.parametrize(
    ("properties", "said"),
    [
        ("security.protocol=hunter\nsasl.password=hunter", "security.protocol"),
        ("ssl.truststore.location=/etc/kafka/trust.jks", "set ssl.ca.location to a PEM file"),
        (
            "security.protocol=SASL_PLAINTEXT\r\nsasl.mechanism=PLAIN\r\nsasl.jaas.config=Plain"
            ' required \\\r\n username="app" password="hunter22";',
            "cannot connect.*SASL",
        ),
    ],
)
def test_properties_that_do_not_fit(pipeline, properties, said, capfd):
    with pytest.raises(InputError, match=said) as raised:
        pipeline.report(kafka_properties=pipeline.file("client.properties", properties))
    assert "hunter" not in str(raised.value)
    assert capfd.readouterr().err == ""


def test_only_the_security_settings_of_a_client_are_used(broker, pipeline):
    pipeline.with_warehouse("shop.public")
    broker.produce("shop.public.users", [(None, "{}")])
    text = "\ufeffsecurity.protocol=PLAINTEXT\nplugin.library.paths=missing\nmax.poll.records=1\n"
    file = pipeline.file("client.properties", text)
    assert pipeline.measured("consumer_lag_records", kafka_properties=file)["users"] == 1

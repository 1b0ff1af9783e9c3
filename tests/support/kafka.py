"""A throwaway Kafka broker, in KRaft mode."""

import importlib.util
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tests.support.java import class_path, java_command, java_server, write_properties
from tests.support.systems import free_port, require, wait_for

_TIMEOUT_SECONDS = 60


class Broker:
    def __init__(self, address):
        from confluent_kafka.admin import AdminClient

        self.address = address
        self.admin = AdminClient({"bootstrap.servers": address, "log_level": 0})

    def topics(self):
        """Each topic's number of partitions."""
        found = self.admin.list_topics(timeout=_TIMEOUT_SECONDS).topics
        return {name: len(topic.partitions) for name, topic in found.items()}

    def create_topic(self, name, partitions=1):
        from confluent_kafka.admin import NewTopic

        if name not in self.topics():
            self.admin.create_topics([NewTopic(name, partitions)])[name].result()
            wait_for(lambda: name in self.topics(), f"topic {name}")

    def delete_topics(self, names):
        for future in self.admin.delete_topics(names).values() if names else ():
            future.result()

    def end_offsets(self, topics):
        """By topic and partition, for those of `topics` that exist."""
        from confluent_kafka import TopicPartition
        from confluent_kafka.admin import OffsetSpec

        sizes = self.topics()
        asked = {
            TopicPartition(topic, partition): OffsetSpec.latest()
            for topic in topics
            for partition in range(sizes.get(topic, 0))
        }
        answers = self.admin.list_offsets(asked) if asked else {}
        return {(at.topic, at.partition): each.result().offset for at, each in answers.items()}

    def lag(self, group, ends):
        """How many records `group` has yet to commit, before the offsets `ends`."""
        from confluent_kafka import Consumer, TopicPartition

        if not ends:
            return 0
        # The admin client crashes if it asks before the broker has loaded its group coordinator.
        settings = {"bootstrap.servers": self.address, "group.id": group, "log_level": 0}
        with closing(Consumer(settings)) as consumer:
            done = consumer.committed([TopicPartition(*at) for at in ends], _TIMEOUT_SECONDS)
        return sum(max(ends[at.topic, at.partition] - max(at.offset, 0), 0) for at in done)

    def produce(self, topic, records):
        """Each record is a key and a value, as text or None."""
        from confluent_kafka import Producer

        producer = Producer({"bootstrap.servers": self.address})
        for key, value in records:
            producer.produce(topic, value, key)
        assert producer.flush(_TIMEOUT_SECONDS) == 0


@contextmanager
def kafka_broker():
    jars = class_path("kafka")
    require(importlib.util.find_spec("confluent_kafka"), "confluent-kafka")
    address, controller = (f"127.0.0.1:{free_port()}" for _ in range(2))
    with tempfile.TemporaryDirectory(prefix="cdclint-kafka-") as folder:
        settings = write_properties(Path(folder, "broker"), _settings(address, controller, folder))
        storage = ["format", "--cluster-id", "Y2RjbGludC10ZXN0cy0wMQ", "--config", settings]
        format_storage = java_command(jars, "kafka.tools.StorageTool", *storage)
        subprocess.run(format_storage, check=True, stdout=subprocess.DEVNULL)
        broker = Broker(address)
        with java_server(jars, folder, lambda: _answers(broker), "kafka.Kafka", settings):
            yield broker


def _answers(broker):
    from confluent_kafka import KafkaException

    with suppress(KafkaException):
        # Asking about a group makes the broker load its coordinator, and fails until it has.
        return broker.admin.list_topics(timeout=1).brokers and not broker.lag("g", {("t", 0): 0})


def _settings(address, controller, folder):
    return {
        "process.roles": "broker,controller",
        "node.id": 1,
        "listeners": f"PLAINTEXT://{address},CONTROLLER://{controller}",
        "advertised.listeners": f"PLAINTEXT://{address},CONTROLLER://{controller}",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@{controller}",
        "log.dirs": f"{folder}/data",
        "log.cleaner.enable": "false",
        "log.index.size.max.bytes": 65536,
        "group.initial.rebalance.delay.ms": 0,
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
    }

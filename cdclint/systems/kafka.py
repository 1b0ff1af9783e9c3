"""Kafka's admin API, through confluent-kafka. It joins no group and creates no topic."""

import logging
import re
import time
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, ConfigResource, OffsetSpec  # type: ignore[attr-defined]

from cdclint.model.record import replace
from cdclint.systems.address import Address
from cdclint.systems.session import CONNECT_SECONDS

Partition = tuple[str, int]
_Key = TypeVar("_Key")

_REFUSAL_SECONDS = 5  # The client retries some refused requests until its time is up.
_GROUPS_AT_ONCE = 16
# Other properties could name another broker, load a library or run a command.
_SECURITY = re.compile(
    r"security\.protocol|enable\.ssl\.certificate\.verification"
    r"|sasl\.(mechanisms?|username|password|kerberos\.(service\.name|principal|keytab))"
    r"|sasl\.oauthbearer\.(method|client\.id|client\.secret|scope|extensions|token\.endpoint\.url)"
    r"|ssl\.((ca|certificate|key|crl|keystore)\.(location|pem|password)|endpoint\..*)"
)
_JAVA_NAMES = {
    "ssl.truststore.location": "ssl.ca.location",
    "ssl.truststore.certificates": "ssl.ca.pem",
    "ssl.keystore.certificate.chain": "ssl.certificate.pem",
    "ssl.keystore.key": "ssl.key.pem",
}
_JAAS = re.compile(r"""\b(username|password)\s*=\s*(?:(["'])((?:\\.|(?!\2).)*)\2|([^\s;]+))""")
_KEY_STORE = re.compile(r".*\.(jks|p12|pfx)", re.IGNORECASE)
_REFUSALS = (KafkaError._AUTHENTICATION, KafkaError._SSL, KafkaError._ALL_BROKERS_DOWN)
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())


class Kafka:
    """A call leaves out of its result whatever the brokers would not tell this user."""

    def __init__(self, address: Address, properties: Mapping[str, str], timeout: float) -> None:
        security = _security(address, properties)
        self.address = replace(address, options=security)  # So that its errors hide the secrets.
        self._timeout = timeout
        self._errors: list[KafkaError] = []
        self._config: dict[str, Any] = {
            **security,
            "bootstrap.servers": address.shown,
            "client.id": "cdclint",
            "allow.auto.create.topics": False,
            "enable.metrics.push": False,
            "error_cb": self._errors.append,
            "logger": _LOG,
        }
        try:
            self._admin = AdminClient(self._config)
        except KafkaException as error:
            raise self.address.error(f"--kafka-properties: {error.args[0].str()}") from None
        self.topics = self._list_topics()
        """The partitions of each topic that this user may describe."""

    def offsets(self, topics: Collection[str], *, first: bool = False) -> dict[Partition, int]:
        """The end of each partition, or its `first` offset."""
        spec = OffsetSpec.earliest() if first else OffsetSpec.latest()  # type: ignore[no-untyped-call]
        asked = dict.fromkeys(self._partitions(topics), spec)
        futures = self._admin.list_offsets(asked, request_timeout=self._timeout) if asked else {}
        return {(at.topic, at.partition): each.offset for at, each in _answers(futures).items()}

    def committed(self, groups: Mapping[str, Collection[str]]) -> dict[str, dict[Partition, int]]:
        """Each group's offsets in the given topics, negative where it has committed none."""
        with ThreadPoolExecutor(_GROUPS_AT_ONCE) as pool:
            futures = {name: pool.submit(self._committed, name, groups[name]) for name in groups}
        return {
            group: {(at.topic, at.partition): at.offset for at in partitions}
            for group, partitions in _answers(futures).items()
            if not any(at.error for at in partitions)
        }

    def _committed(self, group: str, topics: Collection[str]) -> list[TopicPartition]:
        """The admin client crashes the process if a group's coordinator is loading or has moved."""
        config = self._config | {"group.id": group, "enable.auto.commit": False}
        with closing(Consumer(config)) as consumer:
            return consumer.committed(self._partitions(topics), _REFUSAL_SECONDS)

    def settings(self, topics: Collection[str]) -> dict[str, dict[str, str]]:
        if not topics:
            return {}
        asked = [ConfigResource("topic", name) for name in topics]
        futures = self._admin.describe_configs(asked, request_timeout=_REFUSAL_SECONDS)
        return {
            topic.name: {name: entry.value for name, entry in entries.items() if entry.value}
            for topic, entries in _answers(futures).items()
        }

    def _partitions(self, topics: Iterable[str]) -> list[TopicPartition]:
        return [TopicPartition(topic, each) for topic in topics for each in self.topics[topic]]

    def _list_topics(self) -> dict[str, list[int]]:
        """The client retries in silence, and tells why only through its callback."""
        deadline, wait = time.monotonic() + CONNECT_SECONDS, 0.5
        while True:
            try:
                found = self._admin.list_topics(timeout=wait).topics
                return {name: list(topic.partitions) for name, topic in found.items()}
            except KafkaException:
                self._admin.poll(0)
            wait = min(2 * wait, deadline - time.monotonic())
            if wait <= 0 or any(each.code() in _REFUSALS for each in self._errors):
                said = self._errors[0].str() if self._errors else "timed out"
                raise self.address.unreachable(f"cannot connect: {said}")


def _answers(futures: Mapping[_Key, Future[Any]]) -> dict[_Key, Any]:
    return {key: each.result() for key, each in futures.items() if not each.exception()}


def _security(address: Address, properties: Mapping[str, str]) -> dict[str, str]:
    """The security settings, under librdkafka's names, of a file that may be for Java's client."""
    found = {_JAVA_NAMES.get(name, name): value.strip() for name, value in properties.items()}
    for name, _, quoted, bare in _JAAS.findall(found.get("sasl.jaas.config", "")):
        found[f"sasl.{name}"] = re.sub(r"\\(.)", r"\1", quoted) or bare
    if _KEY_STORE.fullmatch(found.get("ssl.ca.location", "")):
        cause = "--kafka-properties names a Java trust store; set ssl.ca.location to a PEM file"
        raise address.error(cause)
    if found.get("ssl.endpoint.identification.algorithm") == "":
        found["ssl.endpoint.identification.algorithm"] = "none"
    return {name: value for name, value in found.items() if _SECURITY.fullmatch(name)}

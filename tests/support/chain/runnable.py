"""Refuses a pipeline that needs a jar which the chain lacks, or names a system outside it."""

import re

from tests.support.chain.configs import without_connection
from tests.support.chain.warehouses import WAREHOUSES
from tests.support.clickhouse import Queue, statements

_PLUGINS = (
    "org.apache.kafka.connect.",
    "io.debezium.connector.jdbc.transforms.",
    "io.debezium.transforms.",
    "org.apache.iceberg.connect.",
)
_CONNECTORS = (
    "io.debezium.connector.postgresql.PostgresConnector",
    "io.debezium.connector.mysql.MySqlConnector",
    "io.debezium.connector.jdbc.JdbcSinkConnector",
    "org.apache.iceberg.connect.IcebergSinkConnector",
)
_ADDRESS = re.compile(r"://|\w:\d{2,5}\b|\$\{\w+:")
_LOCAL_ENGINE = re.compile(r"Kafka|Null|Memory|Merge|(?!Replicated|Shared)\w*MergeTree")
_ELSEWHERE = re.compile(
    r"://|\bCREATE (DATABASE|DICTIONARY|NAMED)|\b(FROM|JOIN)\s+\w+\s*\(|(TABLE|VIEW|TO)\s+\w+\.\w",
    re.IGNORECASE,
)


_LINKS = re.compile(r"\b(CREATE (SERVER|SUBSCRIPTION)|dblink|FEDERATED)\b", re.IGNORECASE)


class NotRunnableError(Exception):
    """Says why a pipeline cannot run on the chain."""


def check_runnable(deployment):
    for config in filter(None, (deployment.source, deployment.sink)):
        _check_config(config)
    if deployment.dialect not in WAREHOUSES:
        raise NotRunnableError(f"there is no {deployment.dialect} here")
    if deployment.dialect == "clickhouse":
        _check_clickhouse(deployment.ddl)
    elif deployment.sink is None:
        raise NotRunnableError("it has no sink connector")
    if _LINKS.search(deployment.migrations + deployment.ddl):
        raise NotRunnableError("the SQL links to another server")


def _check_config(config):
    if config["connector.class"] not in _CONNECTORS:
        raise NotRunnableError(
            f"{config['connector.class']} is not among the jars of tests/pom.xml"
        )
    for option, value in without_connection(config).items():
        is_plugin = re.fullmatch(
            r"(key|value)\.converter|(transforms|predicates)\.\w+\.type", option
        )
        if is_plugin and not value.startswith(_PLUGINS):
            raise NotRunnableError(f"{value} is not among the jars of tests/pom.xml")
        if _ADDRESS.search(value) or re.search(r"\.channels$|\.url$|\.servers$", option):
            raise NotRunnableError(f"{option} needs a system outside the chain")


def _check_clickhouse(ddl):
    for statement in statements(ddl):
        engines = re.findall(r"\bENGINE\s*=?\s*(\w+)", statement, re.IGNORECASE)
        if _ELSEWHERE.search(statement) or not all(map(_LOCAL_ENGINE.fullmatch, engines)):
            raise NotRunnableError("the DDL reaches outside one local ClickHouse database")
        queue = Queue.of(statement)
        if "Kafka" in engines and not (queue and queue.topics and queue.format.startswith("JSON")):
            raise NotRunnableError("a Kafka table does not name its topics and a JSON format")
        if queue and any(topic.startswith("^") for topic in queue.topics):
            raise NotRunnableError("a Kafka table's topic pattern would match other runs")

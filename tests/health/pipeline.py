"""A source with `orders` and `users`, and a ClickHouse warehouse that reads each."""

import shlex
from unittest.mock import patch
from urllib.request import ProxyHandler, Request, build_opener

from cdclint import Project
from cdclint.systems.session import Session

HEALTH_RULES = (
    *("source-not-ready", "log-position-lost", "log-retention"),
    *("connector-stopped", "consumer-lag"),
)
TABLES = "CREATE TABLE orders (id int PRIMARY KEY); CREATE TABLE users (id int PRIMARY KEY);"
ORDERS, USERS = {"orders_queue", "orders"}, {"users_queue", "users"}
POSTGRES = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
}
MYSQL = {
    "connector.class": "io.debezium.connector.mysql.MySqlConnector",
    "database.server.id": "5400",
    "topic.prefix": "shop",
}
JDBC_SINK = {"connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector"}


def kafka_table(table, topic, group, broker="127.0.0.1:1"):
    return f"""
        CREATE TABLE {table}_queue (id Int32)
            ENGINE = Kafka('{broker}', '{topic}', '{group}', 'JSONEachRow');
        CREATE TABLE {table} (id Int32) ENGINE = MergeTree ORDER BY id;
        CREATE MATERIALIZED VIEW {table}_view TO {table} AS SELECT id FROM {table}_queue;"""


class Pipeline:
    def __init__(self, folder):
        self.folder, self.arguments = folder, {}

    def file(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return name

    def with_warehouse(self, prefix, group="warehouse"):
        ddl = (kafka_table(each, f"{prefix}.{each}", group) for each in ("orders", "users"))
        self.arguments["sinks"] = self.file("sink.sql", "".join(ddl))

    def report(self, **arguments):
        return Project(self.folder, **self.arguments | arguments).live()

    def findings(self, **arguments):
        return [each for each in self.report(**arguments).findings if each.rule in HEALTH_RULES]

    def only(self, rule, severity, **arguments):
        found = self.findings(**arguments)
        assert [(each.rule, each.severity) for each in found] == [(rule, severity)], found
        return found[0]

    def notes(self, about, **arguments):
        found = self.report(**arguments).findings
        return [each for each in found if each.rule == "not-checked" and about in each.message]

    def queries(self):
        with patch.object(Session, "rows", autospec=True, side_effect=Session.rows) as rows:
            self.report()
        return rows.call_count

    def measured(self, name, **arguments):
        found = self.report(**arguments).measurements
        return {each.sink_table: each.value for each in found if each.name == name}


def impacted(finding):
    return {impact.table for impact in finding.impacts}


def commands(finding):
    return [line.strip() for line in finding.fix.splitlines()[1:]]


def repair(finding, execute=None):
    """Runs the fix as printed: `curl` as that request, and the rest as SQL through `execute`."""
    assert commands(finding)
    for command in commands(finding):
        if command.startswith("curl "):
            _, _, method, url = shlex.split(command)
            request = Request(url, method=method, headers={"Content-Type": "application/json"})
            build_opener(ProxyHandler({})).open(request, timeout=120).close()
        else:
            execute(command)

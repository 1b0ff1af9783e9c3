"""Two real databases, and the connector files that say how one fills the other."""

import json

from cdclint import Project
from tests.support.clickhouse import statements
from tests.support.debezium.databases import MysqlDatabase, PostgresDatabase

_JSON = "org.apache.kafka.connect.json.JsonConverter"
_CLASSES = {"postgres": "postgresql.PostgresConnector", "mysql": "mysql.MySqlConnector"}
UNWRAP = {
    "transforms": "unwrap",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
    "transforms.unwrap.add.fields": "op,source.ts_ms:ts",
}


def converters(schemas):
    return {
        f"{side}.converter{option}": value
        for side in ("key", "value")
        for option, value in (("", _JSON), (".schemas.enable", str(schemas).lower()))
    }


def source_connector(source, warehouse):
    config = {"connector.class": f"io.debezium.connector.{_CLASSES[source]}"}
    config |= {"topic.prefix": "shop", **converters(warehouse != "clickhouse")}
    config |= {"plugin.name": "pgoutput"} if source == "postgres" else {}
    flat = UNWRAP | {"decimal.handling.mode": "string"}
    return config | (flat if warehouse == "clickhouse" else {})


def sink_connector():
    return converters(True) | {
        "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
        "topics.regex": r"shop\.\w+\.(?!signals).*",
        "collection.name.format": "${source.table}",
        "insert.mode": "upsert",
        "primary.key.mode": "record_key",
        "delete.enabled": "true",
        "quote.identifiers": "true",
        # With the default, it stops at an update of a key that has both text and a number.
        "header.converter": "org.apache.kafka.connect.storage.StringConverter",
    }


def url_of(database, clickhouse_place):
    if isinstance(database, PostgresDatabase):
        return database.server.dsn(database.name)
    if isinstance(database, MysqlDatabase):
        return f"mysql://root@127.0.0.1:{database.server.port}/{database.name or 'shop'}"
    return f"clickhouse://{clickhouse_place()}/{database.name}"


def run_on(database, script):
    if hasattr(database, "query"):
        database.query(script)
        return
    for statement in statements(script):
        database.run(statement)


class Described:
    """A folder with the settings and connectors of a pipeline."""

    def __init__(self, folder, urls, source, sink=None):
        self.folder = folder
        settings = ['connector = "source.json"', 'debezium-version = "3.7"', "settle = 0"]
        settings += [f'source-url = "{urls[0]}"', f'warehouse-url = "{urls[1]}"']
        settings += ['sink-connector = "sink.json"'] * bool(sink)
        (folder / "cdclint.toml").write_text("\n".join(settings) + "\n")
        for name, config in (("source", source), ("sink", sink)):
            text = json.dumps({"name": f"shop-{name}", "config": config}, indent=1)
            (folder / f"{name}.json").write_text(text)

    def reconcile(self, *tables, settle=None, **request):
        return Project(self.folder, settle=settle).reconcile(tables, **request)


class Databases(Described):
    def __init__(self, chain, name, source, warehouse, folder):
        self._dialects, self.folder = (source, warehouse), folder
        self.source_database = _database(chain, source, name)
        self.sink_database = _database(chain, warehouse, f"{name}_copy")

    def describe(self, clickhouse_place, options, sink_options):
        source, warehouse = self._dialects
        urls = [url_of(d, clickhouse_place) for d in (self.source_database, self.sink_database)]
        config = source_connector(source, warehouse) | options
        if source == "mysql":
            config["database.include.list"] = self.source_database.name
        sink = sink_connector() | sink_options if warehouse != "clickhouse" else None
        super().__init__(self.folder, urls, config, sink)

    def source(self, script):
        run_on(self.source_database, script)

    def sink(self, script):
        schema = self.source_database.name if self._dialects[0] == "mysql" else "public"
        run_on(self.sink_database, script.replace("shop.public.", f"shop.{schema}."))

    def drop(self):
        self.source_database.drop()
        self.sink_database.drop()


def _database(chain, dialect, name):
    if dialect == "postgres":
        return PostgresDatabase(chain.postgres, name)
    if dialect == "mysql":
        return MysqlDatabase(chain.mysql, name, own=True)
    return chain.clickhouse.another_database()


def kafka(table, columns):
    engine = f"Kafka('kafka:9092', 'shop.public.{table}', '{table}', 'JSONEachRow')"
    quick = "kafka_poll_timeout_ms = 50, kafka_flush_interval_ms = 100"
    return f"CREATE TABLE {table}_in ({columns}) ENGINE = {engine} SETTINGS {quick};"


def errors(report):
    """The count and the sample keys, by rule and column."""
    return {
        " ".join(filter(None, (each.rule, each.column))): (
            each.count,
            [key[0] if len(key) == 1 else key for key in each.keys],
        )
        for each in report.findings
        if each.rule != "not-checked"
    }


def notes(report):
    return [each.message for each in report.findings if each.rule == "not-checked"]


def statements_in(finding, verb):
    lines = finding.fix.split("\n")
    return "\n".join(line for line in lines if line.startswith(verb))

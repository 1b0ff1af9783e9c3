"""The sinks that cdclint knows. A package is imported only when a pipeline uses it."""

import re
from importlib import import_module

from cdclint.model.config import Connector
from cdclint.model.record import record
from cdclint.model.warehouse import Warehouse
from cdclint.sinks.protocol import Sink

DEFAULT_DIALECT = "clickhouse"


@record
class Entry:
    package: str
    dialects: tuple[str, ...]
    makers: str
    """A regex for how its connectors' Java packages start. Namesakes behave differently."""
    classes: str
    """A regex for their class names, without `SinkConnector`."""

    def open(self, warehouse: Warehouse) -> Sink:
        sink: Sink = import_module(f"cdclint.sinks.{self.package}").open_sink(warehouse)
        return sink

    def runs(self, class_name: str) -> bool:
        """Whether this sink has that `connector.class`, which may lack its package or suffix."""
        form = rf"(({self.makers})\.[\w.]*)?({self.classes})Sink(Connector)?"
        return re.fullmatch(form, class_name, re.IGNORECASE) is not None


def dialect_named_by(connector: Connector) -> str | None:
    """The database that a JDBC URL, or the class of a managed JDBC sink, names."""
    url = re.match(r"jdbc:(\w+)", connector.text("connection.url"))
    managed = re.fullmatch(r"(?:Conduit)?(Postgres|MySql)Sink", connector.class_name)
    named = match[1].lower() if (match := url or managed) else None
    return DIALECT_ALIASES.get(named, named) if named else None


ENTRIES = (
    Entry("clickhouse", ("clickhouse",), "com.clickhouse|com.altinity", "ClickHouse"),
    Entry("bigquery", ("bigquery",), "com.wepay|io.confluent", "BigQuery(Storage)?"),
    Entry("snowflake", ("snowflake",), "com.snowflake", "Snowflake(Streaming)?"),
    Entry("iceberg", ("iceberg", "spark", "trino", "duckdb"), "org.apache|io.tabular", "Iceberg"),
    Entry(
        "jdbc", ("postgres", "mysql"), "io.debezium|io.confluent", "Jdbc|(Conduit)?Postgres|MySql"
    ),
)
BY_DIALECT = {dialect: entry for entry in ENTRIES for dialect in entry.dialects}
DIALECT_ALIASES = {"postgresql": "postgres", "mariadb": "mysql"}

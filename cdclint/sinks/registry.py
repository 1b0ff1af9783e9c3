"""The sinks that cdclint knows. A package is imported only when a pipeline uses it."""

from dataclasses import dataclass
from importlib import import_module

from cdclint.sinks.protocol import Ddl, Sink

DEFAULT_DIALECT = "clickhouse"


@dataclass(frozen=True, slots=True)
class Entry:
    package: str
    dialects: tuple[str, ...]
    connectors: tuple[str, ...]
    """Class names in lower case, without their package and without `Connector`."""

    def open(self, ddl: Ddl) -> Sink:
        sink: Sink = import_module(f"cdclint.sinks.{self.package}").open_sink(ddl)
        return sink


ENTRIES = (
    Entry("clickhouse", ("clickhouse",), ("clickhousesink",)),
    Entry("bigquery", ("bigquery",), ("bigquerysink", "bigquerystoragesink")),
    Entry("snowflake", ("snowflake",), ("snowflakesink", "snowflakestreamingsink")),
    Entry("iceberg", ("iceberg", "spark", "trino"), ("icebergsink",)),
    Entry("jdbc", ("postgres", "mysql"), ("jdbcsink", "postgressink", "mysqlsink")),
)
BY_DIALECT = {dialect: entry for entry in ENTRIES for dialect in entry.dialects}


def short_class(class_name: str) -> str:
    """Kafka Connect takes a class with or without its package and its `Connector` suffix."""
    return class_name.rpartition(".")[2].lower().removesuffix("connector")


def entry_for_class(class_name: str) -> Entry | None:
    name = short_class(class_name)
    return next((entry for entry in ENTRIES if name in entry.connectors), None)

"""Altinity's lightweight connector: Debezium and a ClickHouse sink in one process."""

from cdclint.connect.converters.classes import JSON
from cdclint.model.config import Connector, Option
from cdclint.model.record import replace

_SINK = "com.altinity.clickhouse.sink.connector.ClickHouseSinkConnector"
_DEFAULTS = {
    "topic.prefix": "embeddedconnector",
    "database.server.id": "976",
    "replacingmergetree.delete.column": "_sign",
}
# Records are handed over as they are, and this converter is the one that changes nothing.
UNCONVERTED = {
    f"{side}.converter{option}": value
    for side in ("key", "value")
    for option, value in (
        ("", JSON),
        (".schemas.enable", "true"),
        (".replace.null.with.default", "false"),
    )
}


def with_its_sink(connector: Connector) -> tuple[Connector, ...]:
    """The source and the sink that a lightweight config stands for. Any other stays as it is."""
    is_debezium = connector.class_name.startswith("io.debezium.connector.")
    if not (is_debezium and "clickhouse.server.url" in connector.options):
        return (connector,)

    def implied(settings: dict[str, str]) -> dict[str, Option]:
        return {key: Option(value, connector.location, key) for key, value in settings.items()}

    options = {**implied(_DEFAULTS), **connector.options, **implied(UNCONVERTED)}
    options.pop("database.server.name", None)
    own = {k: v for k, v in options.items() if not k.startswith(("transforms", "predicates"))}
    own |= implied({"connector.class": _SINK, "topics.regex": ".*"})
    sink = replace(connector, name=f"the sink of {connector.name}", options=own, embedded=True)
    return replace(connector, options=options), sink

"""Whether a connector writes to Kafka or reads from it."""

from cdclint.model.config import Connector

_SOURCE_OPTIONS = ("topic.prefix", "database.server.name", "table.include.list")


def is_source(connector: Connector) -> bool | None:
    """Whether `connector` is a source, or None if neither its class nor its options tell."""
    name = connector.class_name
    if "Sink" in name:
        return False
    if "Source" in name or name.startswith("io.debezium.connector."):
        return True
    if "topics" in connector.options or "topics.regex" in connector.options:
        return False
    return True if any(key in connector.options for key in _SOURCE_OPTIONS) else None

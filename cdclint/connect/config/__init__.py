"""The formats in which teams keep a connector's config."""

from cdclint.connect.config.reader import read_connectors, read_properties, read_worker

__all__ = ["read_connectors", "read_properties", "read_worker"]

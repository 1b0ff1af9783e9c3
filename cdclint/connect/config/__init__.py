"""The forms in which teams store a connector's options."""

from cdclint.connect.config.reader import read_connectors, read_worker

__all__ = ["read_connectors", "read_worker"]

"""Models source connectors: from a catalog and a connector's config, the records on each topic."""

from cdclint.capture.kinds import (
    capture,
    conflicts,
    default_database,
    is_debezium,
    source_dialect,
    version_ranges,
)

__all__ = [
    "capture",
    "conflicts",
    "default_database",
    "is_debezium",
    "source_dialect",
    "version_ranges",
]

"""Models Debezium: from a catalog and a connector's config, the records on each topic."""

from cdclint.capture.candidates import version_ranges
from cdclint.capture.classes import default_database, source_dialect
from cdclint.capture.conflicts import conflicts
from cdclint.capture.prediction import capture

__all__ = ["capture", "conflicts", "default_database", "source_dialect", "version_ranges"]

"""Checks that migrations, a Debezium connector and warehouse DDL agree."""

from cdclint._version import __version__
from cdclint.api import Project
from cdclint.model.errors import InputError, UnreachableError
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.location import Location
from cdclint.model.report import Acknowledged, Flow, Node, Report, RowCounts, WarehouseTable

__all__ = [
    "Acknowledged",
    "Finding",
    "Flow",
    "Impact",
    "InputError",
    "Location",
    "Node",
    "Project",
    "Report",
    "RowCounts",
    "Severity",
    "UnreachableError",
    "WarehouseTable",
    "__version__",
]

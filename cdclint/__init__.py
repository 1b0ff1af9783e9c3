"""Checks that migrations, a Debezium connector and warehouse DDL agree."""

from cdclint._version import __version__

TYPE_CHECKING = False  # Importing `typing` would come before the command line handles Ctrl-C.
if TYPE_CHECKING:
    from cdclint.api import Project
    from cdclint.model.errors import InputError, UnreachableError
    from cdclint.model.finding import Finding, Impact, Severity
    from cdclint.model.location import Location
    from cdclint.model.report import Acknowledged, Flow, Node, Report, RowCounts, WarehouseTable
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        modules = ("api", "model.errors", "model.finding", "model.location", "model.report")
        found = (vars(import_module(f"{__name__}.{each}")) for each in modules)
        return next(each[name] for each in found if name in each)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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

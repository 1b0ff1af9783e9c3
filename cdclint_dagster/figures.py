"""The numbers that a check carries as metadata, which Dagster plots over time."""

from collections.abc import Collection

from cdclint import Report
from cdclint_dagster.matching import WarehouseTables, reach

SOURCE_ROWS = "source_rows"


def figures(report: Report, warehouse: WarehouseTables, names: Collection[str]) -> dict[str, int]:
    """The worst lag of these tables, and the rows counted in them or in those that fill them."""
    found: dict[str, int] = {}
    for each in report.measurements:
        if each.sink_table in names:
            found[each.name] = max(each.value, found.get(each.name, 0))
    upstream = set(reach(names, warehouse.filled_from))
    if counted := [each for each in report.rows if each.sink_table in upstream]:
        found |= {
            SOURCE_ROWS: sum(each.source_rows for each in counted),
            "sink_rows": sum(each.sink_rows for each in counted),
            "rows_missing": sum(each.missing for each in counted),
            "rows_extra": sum(each.extra for each in counted),
            "rows_differing": sum(each.differing for each in counted),
        }
    return found

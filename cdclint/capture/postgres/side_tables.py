"""The heartbeat and signalling tables, which do their job only if the publication has them."""

import re

from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.routes import MODE, LogRoutes
from cdclint.capture.tuning import whole_number
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Table

_QUERY = "heartbeat.action.query"
_INTERVAL = "heartbeat.interval.ms"
_SIGNALS = "signal.data.collection"
_NAME = r'(?:"[^"]+"|\w+)'
_WRITTEN = re.compile(
    rf"(?:^|;)\s*(?:INSERT\s+INTO|UPDATE(?:\s+ONLY)?|MERGE\s+INTO)\s+(?:({_NAME})\s*\.\s*)?({_NAME})",
    re.IGNORECASE,
)
_HOLDS_WAL = "the slot holds on to the WAL for as long as the captured tables are quiet"


def report_idle_heartbeat(options: SourceOptions) -> None:
    unset = options.get(_INTERVAL) is None and not options.connector.managed
    if options.stated(_QUERY) and (unset or whole_number(options.stated(_INTERVAL)) == 0):
        message = f"{_QUERY} never runs, as {_INTERVAL} is 0, so {_HOLDS_WAL}."
        fix = f"set {options.connector.spelt(_INTERVAL)}=10000"
        options.report(FaultKind.OPTION_IGNORED, _QUERY, message, fix)


def report_unpublished_side_tables(catalog: Catalog, routes: LogRoutes) -> None:
    options, filtered = routes.options, routes.follows_lists

    def report(key: str, table: Table, cause: str, fix: str, outcome: str) -> None:
        message = f"{key} names {table.qualified_name}, but {cause}."
        message += f"\nDebezium never sees its rows, so {outcome}."
        options.report(FaultKind.OPTION_IGNORED, key, message, fix)

    if written := _WRITTEN.search(options.stated(_QUERY) or ""):
        schema, name = (
            each.strip('"') if '"' in each else each.lower() for each in written.groups("")
        )
        table = _table(catalog, schema, name)
        if filtered:
            table = table or Table(schema or "public", name, (), options.where(_QUERY))
            if step := routes.selection.exclusion(table):
                report(_QUERY, table, f"{MODE} is filtered, and {step}", step.fix, _HOLDS_WAL)
        elif table and not table.partitioned and (step := routes.blocker(table)):
            report(_QUERY, table, str(step), step.fix, _HOLDS_WAL)
    schema, _, name = (options.stated(_SIGNALS) or "").strip().rpartition(".")
    table = _table(catalog, schema, name)
    if table and not filtered and (step := routes.blocker(table)):
        report(_SIGNALS, table, str(step), step.fix, "no incremental snapshot ever finishes")


def _table(catalog: Catalog, schema: str, name: str) -> Table | None:
    """With no schema, the only table of that name, since the search path is not known."""
    found = [t for t in catalog.tables.values() if t.name == name and schema in ("", t.schema)]
    return found[0] if len(found) == 1 else None

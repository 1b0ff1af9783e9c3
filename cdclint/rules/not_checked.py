"""Something could not be known from the files, so what depends on it was not checked.

## Symptom

None. The note marks a blind spot, where a fault would go unreported.

## Cause

A transform that cdclint does not model, a placeholder with no value, a table created elsewhere,
SQL built at run time, or a sink table that is tied to no topic. Each is info. It is a
warning where a sink was named and none of its tables could be checked, and where a statement about
a sink table, or a source table that a sink reads, could not be read.

## Example

    "table.include.list": "${TABLES}"

## Fix

Supply what is missing: `--var`, `--sink-connector`, or a schema dump in place of partial
migrations. `--fail-on info` makes blind spots fail the run.

## Repair

No written row is known to be wrong.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from _idle_sinks(analysis)
    read = {each.source for each in analysis.contracts}
    for unknown in (*analysis.unknowns, *analysis.health.unknowns):
        hides_fault = unknown.unreadable and (unknown.sink_table or unknown.table in read)
        yield RULE.finding(
            unknown.location,
            unknown.reason,
            unknown.fix,
            at_most=Severity.WARNING if hides_fault else Severity.INFO,
            table=unknown.table,
            sink_table=unknown.sink_table,
        )


def _idle_sinks(analysis: Analysis) -> Iterator[Finding]:
    judged = {each.sink for each in analysis.contracts}
    judged |= {each.sink_table for each in analysis.misroutes}
    # A table whose source is gone, and changes that reach no queue, have findings of their own.
    judged |= {each.contract.sink for each in analysis.breaks}
    unmatched = {f.table for f in analysis.faults if f.kind is FaultKind.TABLE_ENTRY_UNMATCHED}
    unrouted = analysis.misroutes and any(each.broker for each in analysis.warehouses)
    for warehouse in analysis.warehouses if analysis.captures and not unrouted else ():
        tables = warehouse.tables
        explained = warehouse.view_faults or any(
            each.unreadable and each.sink_table for each in warehouse.unknowns
        )
        is_idle = all(t.name not in judged and t.bare_name not in unmatched for t in tables)
        if is_idle and not explained:
            yield RULE.finding(
                tables[0].location if tables else analysis.captures[0].connector.location,
                f"Nothing could be checked against the {warehouse.dialect} sink: none of its"
                " tables is tied to a topic whose messages are known.",
                "pass the DDL of the tables where the topics land with --sink, and the connector"
                " that loads them with --sink-connector; for code that reads a topic, declare a"
                " [[consumer]]",
                subject=warehouse.dialect,
            )

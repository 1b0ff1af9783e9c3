"""This change drops, renames or incompatibly retypes something that a sink reads.

## Symptom

From the moment the migration runs, a warehouse column is empty or wrong, or a table stops
changing.

## Cause

The sink still reads the old name or type. This rule needs `--base`: it reports reads that worked
at that commit and do not now. A new type that only some values would break is a warning. So is a
change that a schema registry refuses by default, which stops the connector even if nothing reads
the column.
A rename is only a warning where the sink also reads the new name.

## Example

The sink reads `total`, and the pull request holds:

    ALTER TABLE orders RENAME COLUMN total TO amount;

## Fix

Expand, then contract: add the new column to the source and the sink, move the readers, and drop
the old column in a later change.

## Repair

Mend the sink, then read the topic again from the time of the migration.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis, Break, Change
from cdclint.model.capture import FaultKind
from cdclint.model.contract import Contract, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.mapping import Certainty
from cdclint.rules.dependence import needs_value, reads_new_name
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader, severity_cap

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from RULE.relay(analysis, FaultKind.SCHEMA_REFUSED)
    grouped: dict[tuple[str, str, str], list[Break]] = {}
    for change in analysis.breaks:
        key = (change.contract.source, change.contract.sink, change.column)
        grouped.setdefault(key, []).append(change)
    today = {(contract.source, contract.sink): contract for contract in analysis.contracts}
    for changes in grouped.values():
        change, contract = changes[0], changes[0].contract
        fields = [each.resolved for each in changes if each.resolved]
        subject = ".".join(filter(None, [contract.source, change.column]))
        severity, outcome, fix = _consequence(change)
        if fields and all(_is_bridged(today[contract.source, contract.sink], f) for f in fields):
            severity = Severity.WARNING
            outcome = "The sink also takes the new name, so only the old one will be empty."
            fix = f"stop reading {change.column} once the migration has run"
        message = (
            f"This change {change.change} {subject}{f' to {change.now}' if change.now else ''},"
            f" which {reader(fields[0]) if fields else contract.sink} reads as it was at"
            f" {change.commit[:12]}.\n{outcome}"
        )
        yield RULE.about(
            contract,
            change.location,
            message,
            fix,
            at_most=severity,
            column=change.column,
            resolved_fields=fields,
        )


def _is_bridged(contract: Contract, resolved: ResolvedField) -> bool:
    return reads_new_name(contract, resolved) and not needs_value(contract, resolved)


def _consequence(change: Break) -> tuple[Severity, str, str]:
    contract, resolved = change.contract, change.resolved
    if resolved is not None and change.change is Change.RETYPED:
        return _retyping(change, resolved)
    if resolved is None:
        outcome = f"Nothing more is sent to {contract.stream.topic}, and the sink goes stale."
    else:
        outcome = emptiness(contract, resolved)
    sink = resolved.read.table if resolved else contract.sink
    if change.change is Change.RENAMED:
        fix = f"make the connector capture {change.now} and {sink} read it, then run the migration"
    else:
        fix = f"stop reading {change.column or contract.source} in {sink}, then run the migration"
    return Severity.ERROR, outcome + guess(contract), fix


def _retyping(change: Break, resolved: ResolvedField) -> tuple[Severity, str, str]:
    severity, why = severity_cap(change.contract)
    fault = resolved.type_fault
    if fault is None:
        outcome = f"New rows will hold another kind of value than old ones, with no error.{why}"
        return severity, outcome, "add a column of the new type instead, and move the readers to it"
    if fault.certainty is not Certainty.PROVEN:
        severity = Severity.WARNING
    outcome = f"It now arrives as {fault.wire}: {fault.outcome}.{why}"
    return severity, outcome, f"before the migration runs, {fault.fix}"

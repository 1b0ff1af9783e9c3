"""A column or a view's conversion corrupts or refuses the value on the wire.

## Symptom

Timestamps land in 1970 or thousands of years ahead, amounts are 0, or the sink stops on a parse
error.

## Cause

By default Debezium sends a decimal as base64 bytes, a timestamp as epoch microseconds and a date
as days. A column that looks like the source's type does not read those, and `TimestampConverter`
takes any number for milliseconds. JSON is sent as a string, which a path cannot go on into.

It is a warning where a sink creates the column, or keeps JSON that no view reads, and leaves a date
or a decimal encoded; and where a column holds another kind of thing, as a date does of a timestamp.
A risk that depends on the values, such as a narrower integer, is only information.

## Example

The source has `total numeric(10, 2)`, which travels as `"MDk="`, and the Kafka table has:

    total Decimal(10, 2)

## Fix

Follow the finding. For decimals that is `decimal.handling.mode=string`; `double` loses cents.

## Repair

After a change to the sink, read the topic again. After a change to the connector, take a new
snapshot, since old records keep the old encoding.
"""

from collections import defaultdict
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.contract import Contract, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.mapping import Certainty, TypeFault
from cdclint.rules.rule import Rule
from cdclint.rules.wording import failure, reader, severity_cap

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_SEVERITIES = {
    Certainty.PROVEN: Severity.ERROR,
    Certainty.SOME_VERSIONS: Severity.WARNING,
    Certainty.MAY_BE_MEANT: Severity.WARNING,
    Certainty.DEPENDS_ON_DATA: Severity.INFO,
}


def check(analysis: Analysis) -> Iterator[Finding]:
    for misreading in analysis.faults:
        if misreading.kind is FaultKind.VALUE_CORRUPTED:
            yield from _by_a_transform(analysis, misreading)
    yield from RULE.relay(analysis, FaultKind.LEFT_ENCODED)
    broken = analysis.broken_reads
    for contract in analysis.contracts:
        # `before.total` and `after.total` go wrong for one reason.
        faults: dict[str, list[tuple[ResolvedField, TypeFault]]] = defaultdict(list)
        for resolved in contract.resolved_fields:
            if (
                resolved.type_fault
                and (contract.source, contract.sink, resolved.read.path) not in broken
            ):
                name = resolved.source_column or ".".join(resolved.path)
                faults[name].append((resolved, resolved.type_fault))
        for name, found in faults.items():
            resolved, fault = min(found, key=lambda pair: list(Certainty).index(pair[1].certainty))
            yield _finding(contract, name, resolved, fault, [resolved for resolved, _ in found])


def _by_a_transform(analysis: Analysis, fault: ConfigFault) -> list[Finding]:
    """An error for each table that reads the corrupted column, or one warning if none does."""
    where, fix, column = fault.location, fault.fix, fault.column
    findings = []
    for contract in analysis.contracts:
        concerned = contract.source == fault.table and fault.connector in contract.connectors
        if concerned and (resolved_fields := contract.reads_of(column)):
            severity, why = severity_cap(contract)
            message = f"{fault.message} {reader(resolved_fields[0])} reads it.{why}"
            findings.append(
                RULE.about(
                    contract,
                    where,
                    message,
                    fix,
                    at_most=severity,
                    column=column,
                    resolved_fields=resolved_fields,
                )
            )
    unread = RULE.finding(
        where, fault.message, fix, at_most=Severity.WARNING, table=fault.table, column=column
    )
    return findings or [unread]


def _finding(
    contract: Contract,
    name: str,
    resolved: ResolvedField,
    fault: TypeFault,
    resolved_fields: list[ResolvedField],
) -> Finding:
    source = f"{contract.source}.{name}" if resolved.origin else f"{name} of {contract.source}"
    message = f"{reader(resolved)} gets {source} as {fault.wire}: {fault.outcome}."
    if fault.loud and (contract.behaviour.skips_errors or contract.behaviour.ignored_tolerance):
        message += f"\nThen {failure(contract)}."
    severity = _SEVERITIES[fault.certainty]
    ceiling, why = severity_cap(contract)
    if severity is not Severity.INFO and ceiling is not Severity.ERROR:
        severity, message = ceiling, message + why
    return RULE.about(
        contract,
        fault.location,
        message,
        fault.fix,
        at_most=severity,
        column=name,
        resolved_fields=resolved_fields,
    )

"""A sink expects a field that nothing supplies.

## Symptom

A warehouse column holds its default on every row.

## Cause

No source column, transform or connector option gives the message a field of that name. It may
be misspelt, differ in letter case on a sink that minds case, or have outlived its source column.
A column with a `DEFAULT` is taken to fill itself, and raises nothing.

## Example

The source column is `"customerId"`, and the Iceberg table has:

    customerid bigint

## Fix

Spell the column as the message spells the field, add the field (the unwrap's `add.fields` gives
`__op` and the like), or remove the column.

## Repair

After a rename, send the table again with an incremental snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, Outcome, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.mapping import MappingEvidence, NameMatch
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    broken = analysis.broken_reads
    # A table that merges several topics may have columns that only one of them fills.
    settled = {
        (contract.sink, resolved.read.path)
        for contract in analysis.contracts
        for resolved in contract.resolved_fields
        if resolved.outcome is not Outcome.ABSENT
        and not (resolved.dropped and resolved.origin is None)
    }
    # Fields that an ignored option was to add, and which its own finding names.
    explained = {(fault.connector, fault.column) for fault in analysis.faults if not fault.table}
    for contract in analysis.contracts:
        for resolved in contract.resolved_fields:
            place = (contract.sink, resolved.read.path)
            if place in settled or (contract.source, *place) in broken:
                continue
            name = resolved.read.path[-1].lower()
            if any((owner, name) in explained for owner in contract.connectors):
                continue
            if not _fills_itself(contract, resolved):
                settled.add(place)
                yield _finding(contract, resolved)


def _fills_itself(contract: Contract, resolved: ResolvedField) -> bool:
    if resolved.read.defaulted and not resolved.path:
        return True
    # A connector that no file describes is likely to add columns of its own.
    return contract.mapping.evidence is MappingEvidence.GUESSED and resolved.read.column.startswith(
        "_"
    )


def _finding(contract: Contract, resolved: ResolvedField) -> Finding:
    wanted = ".".join(resolved.read.path)
    message = (
        f"{reader(resolved)} expects a field {wanted}, which messages from {contract.source} on"
        f" {contract.mapping.stream.topic} do not have"
    )
    message += f": {resolved.dropped.cause}." if resolved.dropped else "."
    message += f"\n{emptiness(contract, resolved)}"
    if resolved.path and not resolved.dropped:
        message += f" {_case_note(contract, resolved)}"
    return RULE.about(
        contract,
        resolved.read.location,
        message + guess(contract),
        _fix(contract, resolved),
        column=resolved.read.column,
        resolved_fields=[resolved],
    )


def _case_note(contract: Contract, resolved: ResolvedField) -> str:
    if (
        contract.mapping.behaviour.name_match is NameMatch.DEPENDS_ON_VERSION
        and len(resolved.path) == 1
    ):
        return (
            f"The field is {resolved.near_match}, and ClickHouse before 26.5 minds letter case;"
            " pass --clickhouse-version if yours is newer."
        )
    return f"The field is {resolved.near_match}, and letter case matters here."


def _fix(contract: Contract, resolved: ResolvedField) -> str:
    name = resolved.read.path[-1] if resolved.read.path else resolved.read.column
    if resolved.dropped and resolved.dropped.cause.fix:
        return resolved.dropped.cause.fix
    if resolved.near_match:
        return f"read {resolved.near_match} instead"
    if name.lower() == "__deleted":
        return (
            "set delete.tombstone.handling.mode=rewrite on the unwrap"
            " (delete.handling.mode=rewrite before Debezium 2.5)"
        )
    if resolved.read.path in (("op",), ("ts_ms",)):
        return f"add {name} to the unwrap's add.fields, and read __{name}"
    if name.startswith("__"):
        added = name[2:].lower().replace("source_", "source.", 1)
        return f"add {added} to the unwrap's add.fields, or remove the column"
    return f"remove it from {resolved.read.table}, or first add {name} to {contract.source}"

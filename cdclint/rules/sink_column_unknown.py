"""A sink expects a field that nothing supplies.

## Symptom

A warehouse column holds its default on every row.

## Cause

No source column, transform or connector option gives the message a field of that name. It may
be misspelt, differ in letter case on a sink that minds case, or have outlived its source column.
A column with a `DEFAULT` is taken to fill itself, and raises nothing.

It is an error where a migration proves the loss: the column was renamed and the sink does not also
read the new name, or it was dropped and a key, a filter or an expression depends on it. A plain
copy of a dropped column, kept for its history, is a warning.

## Example

The source column is `"customerId"`, and the Iceberg table has:

    customerid bigint

## Fix

Spell the column as the message spells the field, add the field (the unwrap's `add.fields` gives
`__op` and the like), or remove the column.

## Repair

After a rename, send the table again with an incremental snapshot.
"""

from collections.abc import Iterator, Sequence

from cdclint.model import advice
from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, Outcome, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.mapping import MappingEvidence, NameMatch
from cdclint.rules.dependence import dependant, needs_value, reads_new_name
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_OF_A_TRANSACTION = (
    "transaction.id",
    "transaction.total_order",
    "transaction.data_collection_order",
)


def check(analysis: Analysis) -> Iterator[Finding]:
    broken = analysis.broken_reads
    source_fields = {each.connector.id: each.source_fields for each in analysis.captures}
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
            breaks = _breaks(contract, resolved)
            if breaks or not _fills_itself(contract, resolved):
                settled.add(place)
                severity = Severity.ERROR if breaks else Severity.WARNING
                in_source = source_fields.get(contract.stream.connector, ())
                yield _finding(contract, resolved, severity, in_source)


def _breaks(contract: Contract, resolved: ResolvedField) -> bool:
    """Whether a migration took away a value that the warehouse cannot do without."""
    if resolved.former is None or not contract.flows:
        return False
    if needs_value(contract, resolved):
        return True
    if resolved.former.renamed_to:
        is_used = bool(resolved.read.destinations) or not contract.lineages
        return is_used and not reads_new_name(contract, resolved)
    return dependant(contract, resolved) is not None


def _fills_itself(contract: Contract, resolved: ResolvedField) -> bool:
    if resolved.read.defaulted and not resolved.path:
        return True
    # A connector that no file describes is likely to add columns of its own.
    is_guessed = contract.mapping.evidence is MappingEvidence.GUESSED
    return is_guessed and resolved.read.column.startswith("_")


def _finding(
    contract: Contract, resolved: ResolvedField, severity: Severity, in_source: Sequence[str]
) -> Finding:
    wanted = ".".join(resolved.read.path)
    message = (
        f"{reader(resolved)} expects a field {wanted}, which messages from {contract.source} on"
        f" {contract.stream.topic} do not have"
    )
    if former := resolved.former:
        change = f"renames {former.name} to" if former.renamed_to else "drops"
        message += f": {former.location} {change} {former.renamed_to or former.name}"
    message += f": {resolved.dropped.cause}." if resolved.dropped else "."
    message += f"\n{_outcome(contract, resolved)}"
    if resolved.path and not resolved.dropped:
        message += f" {_case_note(contract, resolved)}"
    return RULE.about(
        contract,
        resolved.read.location,
        message + guess(contract),
        _fix(contract, resolved, in_source),
        at_most=severity,
        column=resolved.read.column,
        resolved_fields=[resolved],
    )


def _outcome(contract: Contract, resolved: ResolvedField) -> str:
    if reads_new_name(contract, resolved) and not needs_value(contract, resolved):
        return "The sink also takes the new name, so only the old one is empty."
    dropped = resolved.former is not None and not resolved.former.renamed_to
    needing = dependant(contract, resolved) if dropped else None
    return emptiness(contract, resolved) + (f" {needing} depends on it." if needing else "")


def _case_note(contract: Contract, resolved: ResolvedField) -> str:
    if contract.behaviour.name_match is NameMatch.DEPENDS_ON_VERSION and len(resolved.path) == 1:
        return (
            f"The field is {resolved.near_match}, and ClickHouse before 26.5 minds letter case;"
            " pass --clickhouse-version if yours is newer."
        )
    return f"The field is {resolved.near_match}, and letter case matters here."


def _fix(contract: Contract, resolved: ResolvedField, in_source: Sequence[str]) -> str:
    name = resolved.read.path[-1] if resolved.read.path else resolved.read.column
    if resolved.dropped and resolved.dropped.cause.fix:
        return resolved.dropped.cause.fix
    if reads_new_name(contract, resolved):
        return f"stop reading {name} once no record from before the migration is left to read"
    if resolved.former and not resolved.former.renamed_to:
        return f"stop reading {resolved.former.name} in {resolved.read.table}"
    if resolved.near_match:
        return f"read {resolved.near_match} instead"
    if name.lower() == "__deleted":
        return f"{advice.FLAG_DELETES} (delete.handling.mode=rewrite before Debezium 2.5)"
    if resolved.read.path in (("op",), ("ts_ms",)):
        return f"add {name} to {advice.ADD_FIELDS}, and read __{name}"
    if name.startswith("__"):
        return _unwrap_fix(contract, name, in_source)
    return f"remove it from {resolved.read.table}, or first add {name} to {contract.source}"


def _unwrap_fix(contract: Contract, name: str, in_source: Sequence[str]) -> str:
    """`add.fields` takes only the names that this database's envelope has."""
    entries = ("op", *in_source, *(f"source.{each}" for each in in_source), *_OF_A_TRANSACTION)
    for entry in entries:
        if f"__{entry}".replace(".", "_").lower() == name.lower():
            alias = "" if entry.islower() else f":{name[2:]}"
            return f"add {entry}{alias} to {advice.ADD_FIELDS}, or remove the column"
    return f"remove it: {advice.ADD_FIELDS} has no {name[2:]} to add for {contract.source}"

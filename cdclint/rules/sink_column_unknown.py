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
from cdclint.model.contract import Contract, Link, Outcome
from cdclint.model.feed import NameMatch, Tie
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    broken = analysis.broken_reads
    # A table that merges several topics may have columns that only one of them fills.
    settled = {
        (contract.sink, link.read.path)
        for contract in analysis.contracts
        for link in contract.links
        if link.outcome is not Outcome.ABSENT and not (link.dropped and link.origin is None)
    }
    # Fields that an ignored option was to add, and which its own finding names.
    explained = {(fault.connector, fault.column) for fault in analysis.faults if not fault.table}
    for contract in analysis.contracts:
        for link in contract.links:
            place = (contract.sink, link.read.path)
            if place in settled or (contract.source, *place) in broken:
                continue
            name = link.read.path[-1].lower()
            if any((owner, name) in explained for owner in contract.connectors):
                continue
            if not _fills_itself(contract, link):
                settled.add(place)
                yield _finding(contract, link)


def _fills_itself(contract: Contract, link: Link) -> bool:
    if link.read.defaulted and not link.path:
        return True
    # A loader that no file describes is likely to add columns of its own.
    return contract.feed.tie is Tie.GUESSED and link.read.column.startswith("_")


def _finding(contract: Contract, link: Link) -> Finding:
    wanted = ".".join(link.read.path)
    message = (
        f"{reader(link)} expects a field {wanted}, which messages from {contract.source} on"
        f" {contract.feed.stream.topic} do not have"
    )
    message += f": {link.dropped.cause}." if link.dropped else "."
    message += f"\n{emptiness(contract, link)}"
    if link.path and not link.dropped:
        message += f" {_case_note(contract, link)}"
    return RULE.about(
        contract,
        link.read.location,
        message + guess(contract),
        _fix(contract, link),
        column=link.read.column,
        links=[link],
    )


def _case_note(contract: Contract, link: Link) -> str:
    if contract.feed.name_match is NameMatch.DEPENDS_ON_VERSION and len(link.path) == 1:
        return (
            f"The field is {link.near_match}, and ClickHouse before 26.5 minds letter case;"
            " pass --clickhouse-version if yours is newer."
        )
    return f"The field is {link.near_match}, and letter case matters here."


def _fix(contract: Contract, link: Link) -> str:
    name = link.read.path[-1] if link.read.path else link.read.column
    if link.dropped and link.dropped.cause.fix:
        return link.dropped.cause.fix
    if link.near_match:
        return f"read {link.near_match} instead"
    if name.lower() == "__deleted":
        return (
            "set delete.tombstone.handling.mode=rewrite on the unwrap"
            " (delete.handling.mode=rewrite before Debezium 2.5)"
        )
    if link.read.path in (("op",), ("ts_ms",)):
        return f"add {name} to the unwrap's add.fields, and read __{name}"
    if name.startswith("__"):
        added = name[2:].lower().replace("source_", "source.", 1)
        return f"add {added} to the unwrap's add.fields, or remove the column"
    return f"remove it from {link.read.table}, or first add {name} to {contract.source}"

"""The sink's deduplication key merges distinct source rows, or splits one.

## Symptom

The warehouse has fewer rows than the source, or several versions of one row that never merge.

## Cause

A table that keeps one row for each key needs that key to be a unique key of the source. With less,
rows overwrite each other. With a column that changes, an update leaves the old row behind; that
is only information where the column's name suggests that it never changes.

The versions of a row must also replace each other, in order. A summing or aggregating engine adds
an update to the old row or ignores it, and a collapsing one needs the old row cancelled. A
`message.key.columns` with a column that changes sends the versions to different partitions, so
that without a version column an older one can arrive last.

## Example

The source key is `(order_id, line_no)`, and the target says:

    ENGINE = ReplacingMergeTree ORDER BY order_id

## Fix

Key the sink by the source's primary key, with only columns that never change beside it.

## Repair

Merged rows are gone. Create the table anew, and take a new snapshot.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, LostUpdate, UpsertTable, key_of_source_columns
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Event, Field
from cdclint.model.warehouse import Merging
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)

_CHANGING = re.compile(r"updat|modif|chang|delet|last|version|status|state", re.IGNORECASE)
_SETTLED = re.compile(r"id$|_at$|_on$|creat|date|time|tenant|^ts$|_ts$", re.IGNORECASE)
_OF_THE_CHANGE = re.compile(
    r"(^|[\W_])(ts|ts_[mun]s|timestamp|op|lsn|offset|deleted)$", re.IGNORECASE
)


def check(analysis: Analysis) -> Iterator[Finding]:
    writers: dict[str, dict[str, tuple[Contract, UpsertTable]]] = defaultdict(dict)
    for contract in analysis.contracts:
        table = contract.stream.table
        if contract.flows and table.incomplete is None:
            yield from (_lost_update(contract, lost) for lost in contract.lost_updates)
            for target in contract.upsert_tables:
                writers[target.table].setdefault(
                    table.partition_of or contract.source, (contract, target)
                )
    for sources in writers.values():
        for contract, target in sources.values():
            yield from _against_source_key(contract, target)
            yield from _against_record_key(contract, target)
            yield from _partitioned_by_change(contract, target)
        if len(sources) > 1 and key_of_source_columns(target.key, target.lineages):
            message = f"{listing(sources)} all write to it, and the key does not tell them apart"
            outcome = "Rows of different tables that share a key overwrite each other."
            fix = "add the source table's name to the message and to the key"
            yield _finding(contract, target, message, outcome, fix)


def _source_columns(target: UpsertTable) -> list[str]:
    names = (lineage.resolved.source_column for lineage in target.key_lineages())
    return list(dict.fromkeys(filter(None, names)))


def _against_source_key(contract: Contract, target: UpsertTable) -> Iterator[Finding]:
    keys = contract.stream.table.candidate_keys
    if not keys or not key_of_source_columns(target.key, target.lineages):
        return
    used = _source_columns(target)
    covered = next((key for key in keys if set(key) <= set(used)), None)
    if covered is None:
        missing = listing(column for column in keys[0] if column not in used)
        message = f"a row of {contract.source} is identified by ({', '.join(keys[0])})"
        outcome = f"Rows that differ in {missing} are merged into one."
        yield _finding(contract, target, message, outcome, f"add {missing} to the key")
    elif extra := [column for column in used if column not in covered]:
        changing = _changing(extra)
        names = listing(changing or extra)
        message = f"a row of {contract.source} is identified by ({', '.join(covered)}) alone"
        outcome = f"An update of {names} leaves the old row beside the new one."
        severity = Severity.WARNING if changing else Severity.INFO
        fix = f"take {names} out of the key, unless it never changes"
        yield _finding(contract, target, message, outcome, fix, severity)


def _partitioned_by_change(contract: Contract, target: UpsertTable) -> Iterator[Finding]:
    """A partition column that holds the time or kind of the change differs in each version."""
    if Event.UPDATE not in contract.stream.records:
        return
    metadata = {
        each.destination.column
        for each in target.lineages
        if each.carries_value and each.resolved.path and not each.resolved.origin
        if _OF_THE_CHANGE.search(each.resolved.path[-1])
    }
    names = listing(name for name in target.key.partition if name in metadata)
    if names and key_of_source_columns(target.key, target.lineages):
        contrast = f"{names} describes a change, and not the row"
        outcome = "An update or a delete that falls in another partition leaves the old row behind."
        fix = "partition it by a column that never changes, such as the time of creation"
        yield _finding(contract, target, contrast, outcome, fix)


def _changing(columns: Iterable[str]) -> list[str]:
    return [name for name in columns if _CHANGING.search(name) or not _SETTLED.search(name)]


def _against_record_key(contract: Contract, target: UpsertTable) -> Iterator[Finding]:
    """Kafka keeps order only among the records of one key."""
    stream = contract.stream
    update, keys = stream.records.get(Event.UPDATE), stream.table.candidate_keys
    if update is None or update.key is None or not keys or target.by_query:
        return
    columns = list(_columns_in(update.key))
    if any(set(columns) <= set(key) for key in keys) or _is_versioned(target):
        return
    extra = [name for name in columns if name not in (*keys[0], *_source_columns(target))]
    if extra and key_of_source_columns(target.key, target.lineages):
        names = listing(_changing(extra) or extra)
        message = f"the records of {contract.source} are keyed by ({', '.join(columns)})"
        outcome = (
            f"An update of {names} moves a row to another Kafka partition. With no version column,"
            " an older version that is read later wins."
        )
        fix = f"take {names} out of the record's key (message.key.columns), unless it never changes"
        severity = Severity.WARNING if _changing(extra) else Severity.INFO
        yield _finding(contract, target, message, outcome, fix, severity)


def _columns_in(key: Field) -> Iterator[str]:
    """At any depth, because a converter may wrap the key in `schema` and `payload`."""
    if key.origin:
        yield key.origin.column.name
    for member in () if key.origin else key.schema.fields:
        yield from _columns_in(member)


def _is_versioned(target: UpsertTable) -> bool:
    """A version that the message does not fill, such as `now()`, is only the order of arrival."""
    return any(each.destination.column == target.key.version for each in target.lineages)


def _lost_update(contract: Contract, lost: LostUpdate) -> Finding:
    key, names = lost.key, listing(lost.columns)
    fix = "use a ReplacingMergeTree keyed by the source's key, unless rows are never updated"
    if key.merging is Merging.VERSIONED_COLLAPSING:
        outcome = "No row with the sign -1 cancels its old version, so both stay."
    elif key.collapses:
        outcome = (
            "No row with the sign -1 cancels its old version, so sums count both, and a later"
            " delete may leave the row."
        )
    elif lost.summed:
        outcome = f"Each update of a row adds its {names} again."
        fix = "sum over a ReplacingMergeTree instead, unless rows are never updated"
    else:
        outcome = f"The engine keeps the first {names} that it got, so updates are lost."
    message = (
        f"{lost.table} merges the rows of each ({', '.join(key.columns)}) by"
        f" {key.merging.replace('-', ' ')}, but an update of {contract.source} arrives as one more"
        f" row.\n{outcome}"
    )
    return RULE.about_table(contract, lost.table, key.location, message, fix)


def _finding(
    contract: Contract,
    target: UpsertTable,
    contrast: str,
    outcome: str,
    fix: str,
    severity: Severity = Severity.WARNING,
) -> Finding:
    message = (
        f"{target.table} keeps one row for each ({', '.join(target.key.columns)}), by its"
        f" {target.key.clause}, but {contrast}.\n{outcome}"
    )
    return RULE.about_table(contract, target.table, target.key.location, message, fix, severity)

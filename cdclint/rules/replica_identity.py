"""A Postgres table's replica identity cannot supply what updates and deletes need.

## Symptom

The application's `UPDATE` and `DELETE` statements fail once the table is published; or `before`
values are empty in the warehouse; or deleted rows stay there beside a tombstone row of zeros.

## Cause

Postgres logs only the replica identity's columns of the old row. By default that is the primary
key on a delete, and nothing on an update. A published table with no identity refuses both.
A column of `message.key.columns` must be in the identity too, or a delete gets another key.

## Example

A sink sorts by `(tenant_id, id)`, and the source table's key is `id`. A delete carries a filler
for `tenant_id`, so it never meets its row.

## Fix

Give the table a primary key, or log whole rows, at the cost of more WAL:

    ALTER TABLE orders REPLICA IDENTITY FULL;

## Repair

Old values that were never logged cannot be recovered. Rebuild the sink table from a new snapshot.
"""

import re
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Identity, Table
from cdclint.model.contract import ColumnLineage, Contract, Outcome, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location
from cdclint.model.message import Availability, Event, Image, Stream
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)

# The reserved words that people name a schema or a table for.
_RESERVED = ("user", "order", "group", "default", "table", "check", "references", "authorization")


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from RULE.relay(analysis, FaultKind.WRITES_REJECTED)
    has_views = any(warehouse.queries for warehouse in analysis.warehouses)
    for coverage in analysis.coverages:
        stream, table = coverage.stream, coverage.stream.table
        identity = table.replica_identity
        if identity is None or Event.INSERT not in stream.records:
            continue
        if table.incomplete is not None and identity.mode is Identity.DEFAULT:
            continue
        if lack := _lack_of_identity(table):
            message = (
                f"{table.qualified_name} {lack}.\nOnce it is published, Postgres rejects the"
                " application's UPDATE and DELETE statements on it."
            )
            fix = _full(stream) if table.primary_key else f"add a primary key, or {_full(stream)}"
            yield RULE.finding(identity.location, message, fix, table=table.qualified_name)
        elif identity.mode is not Identity.FULL:
            if not coverage.contracts:
                yield from _record_key(stream, identity.location)
            for contract in coverage.contracts:
                # A Kafka table whose view misses it reads nothing yet.
                is_read = contract.lineages or not has_views
                if contract.stream.unmodelled is None and is_read:
                    yield from _unsupplied(contract)


def _record_key(stream: Stream, where: Location) -> Iterator[Finding]:
    """With no sink known, any consumer may rely on the key."""
    if stream.unmodelled is None and (columns := listing(_fillers_in_record_key(stream))):
        source = stream.table.qualified_name
        message = (
            f"The records of {source} are keyed by {columns}, which its replica identity leaves out"
            " of a delete.\nA delete has another key than its row had, so it may overtake the row,"
            " and neither compaction nor a sink that deletes by key removes it."
        )
        yield RULE.finding(where, message, _full(stream), table=source)


def _lack_of_identity(table: Table) -> str | None:
    identity = table.replica_identity
    if identity is None or identity.mode is Identity.FULL:
        return None
    if identity.mode is Identity.NOTHING:
        return "has REPLICA IDENTITY NOTHING"
    if identity.mode is Identity.INDEX:
        known = identity.columns or table.incomplete
        return None if known else "takes its replica identity from an index that is gone"
    if table.deferrable_key:
        return "has a deferrable primary key, which cannot be its replica identity"
    return None if table.primary_key else "has no primary key and no other replica identity"


def _full(stream: Stream) -> str:
    table, identity = stream.table, stream.table.replica_identity
    if identity is not None and identity.location.file == stream.connector.file:
        return f"make replica.identity.autoset.values give {table.qualified_name} FULL"
    name = ".".join(map(_quoted, (table.schema, table.name)))
    # Postgres does not pass a table's identity on to its partitions.
    rest = ", and the same for each partition" if table.partitioned else ""
    return f"add a migration: ALTER TABLE {name} REPLICA IDENTITY FULL{rest}"


def _quoted(name: str) -> str:
    is_plain = re.fullmatch("[a-z_][a-z0-9_]*", name) and name not in _RESERVED
    return name if is_plain else '"{}"'.format(name.replace('"', '""'))


def _unsupplied(contract: Contract) -> Iterator[Finding]:
    table = contract.stream.table
    if fields := _old_values_read_on_update(contract):
        problem = (
            f"{contract.sink} reads {listing('.'.join(each.path) for each in fields)}, but the"
            f" replica identity of {contract.source} sends no old row with an update.\n"
            "Those values are empty on every update, with no error."
        )
    elif lacking := _key_columns_not_in_a_delete(contract):
        fields = [lineage.resolved for lineage in lacking]
        columns = listing(resolved.source_column for resolved in fields if resolved.origin)
        problem = (
            f"{lacking[0].destination.table} finds a row by {columns}, which the replica identity"
            f" of {contract.source} leaves out of a delete.\n"
            "The delete arrives with a filler there and never meets its row, which stays."
        )
    elif contract.mapping.applies_deletes and (
        columns := listing(_fillers_in_record_key(contract.stream))
    ):
        problem = (
            f"{contract.sink} applies a delete by the record's key, but the replica identity of"
            f" {contract.source} leaves {columns} out of it.\nThe deleted row stays."
        )
    else:
        return
    where = table.replica_identity.location if table.replica_identity else table.location
    fix = _full(contract.stream)
    yield RULE.about(contract, where, problem + guess(contract), fix, resolved_fields=fields)


def _old_values_read_on_update(contract: Contract) -> list[ResolvedField]:
    if Event.UPDATE not in contract.stream.records:
        return []
    if not contract.lineages:
        return [resolved for resolved in contract.resolved_fields if _lacks_old_value(resolved)]
    taken = [lineage for lineage in contract.lineages if Event.UPDATE in lineage.events]
    if contract.behaviour.rejects_extra_fields:  # The table has no choice but to keep it.
        taken = [lineage for lineage in taken if lineage.destination.table != contract.sink]
    # Where a test that cannot be followed picks `before` or `after`, trust it to pick well.
    branching = {_column(a) for a in contract.lineages if a.destination.tested}
    either = {_column(a) for a in taken if a.carries_value and _is_new_value(a.resolved)}
    key = contract.stream.table.primary_key
    return [
        lineage.resolved
        for lineage in taken
        if _lacks_old_value(lineage.resolved)
        and not lineage.destination.fallback
        # A test of the old key only asks whether there is an old row.
        and (lineage.carries_value or lineage.resolved.source_column not in key)
        and not (
            _column(lineage) in either
            and (_column(lineage) in branching or lineage.resolved.source_column in key)
        )
    ]


def _column(lineage: ColumnLineage) -> tuple[str, str | None]:
    return lineage.destination.table, lineage.destination.column


def _is_new_value(resolved: ResolvedField) -> bool:
    return resolved.origin is not None and resolved.origin.image is Image.AFTER


def _lacks_old_value(resolved: ResolvedField) -> bool:
    is_old = resolved.origin is not None and resolved.origin.image is Image.BEFORE
    is_empty = Event.UPDATE not in resolved.variants or resolved.is_filler_in(Event.UPDATE)
    return resolved.outcome is Outcome.FOUND and is_old and is_empty


def _key_columns_not_in_a_delete(contract: Contract) -> list[ColumnLineage]:
    return [
        lineage
        for target in contract.upsert_tables
        for lineage in target.key_lineages()
        if Event.DELETE in lineage.events and lineage.resolved.is_filler_in(Event.DELETE)
    ]


def _fillers_in_record_key(stream: Stream) -> list[str]:
    record = stream.records.get(Event.DELETE) or stream.records.get(Event.TOMBSTONE)
    if record is None or record.key is None:
        return []
    members = record.key.schema.fields or (record.key,)
    return [
        m.origin.column.name for m in members if m.availability is Availability.FILLER and m.origin
    ]

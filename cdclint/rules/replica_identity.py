"""A Postgres table's replica identity cannot supply what updates and deletes need.

## Symptom

The application's `UPDATE` and `DELETE` statements fail once the table is published; or `before`
values are empty in the warehouse; or deleted rows stay there beside a tombstone row of zeros.

## Cause

Postgres logs only the replica identity's columns of the old row. By default that is the primary
key on a delete, and nothing on an update. A published table with no identity refuses both.

## Example

A sink sorts by `(tenant_id, id)`, and the source table's key is `id`. A delete carries a filler
for `tenant_id`, so it never meets its row.

## Fix

Give the table a primary key, or log whole rows, at the cost of more WAL:

    ALTER TABLE orders REPLICA IDENTITY FULL;

## Repair

Old values that were never logged cannot be recovered. Rebuild the sink table from a new snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Identity, Table
from cdclint.model.contract import Arrival, Contract, Link, Outcome
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Event, Fill, Image, Stream
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess, listing

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from RULE.relay(analysis, FaultKind.WRITES_REJECTED)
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
            for contract in coverage.contracts:
                if contract.feed.stream.unmodelled is None:
                    yield from _unsupplied(contract)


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
    name = ".".join(part if part.islower() else f'"{part}"' for part in (table.schema, table.name))
    return f"add a migration: ALTER TABLE {name} REPLICA IDENTITY FULL"


def _unsupplied(contract: Contract) -> Iterator[Finding]:
    table = contract.feed.stream.table
    if links := _old_values_read_on_update(contract):
        problem = (
            f"{contract.sink} reads {listing('.'.join(link.path) for link in links)}, but the"
            f" replica identity of {contract.source} sends no old row with an update.\n"
            "Those values are empty on every update, with no error."
        )
    elif lacking := _key_columns_not_in_a_delete(contract):
        links = [arrival.link for arrival in lacking]
        columns = listing(link.origin.column.name for link in links if link.origin)
        problem = (
            f"{lacking[0].destination.table} finds a row by {columns}, which the replica identity"
            f" of {contract.source} leaves out of a delete.\n"
            "The delete arrives with a filler there and never meets its row, which stays."
        )
    elif columns := listing(_fillers_in_record_key(contract)):
        problem = (
            f"{contract.sink} applies a delete by the record's key, but the replica identity of"
            f" {contract.source} leaves {columns} out of it.\nThe deleted row stays."
        )
    else:
        return
    where = table.replica_identity.location if table.replica_identity else table.location
    fix = _full(contract.feed.stream)
    yield RULE.about(contract, where, problem + guess(contract), fix, links=links)


def _old_values_read_on_update(contract: Contract) -> list[Link]:
    if Event.UPDATE not in contract.feed.stream.records:
        return []
    if not contract.arrivals:
        return [link for link in contract.links if _lacks_old_value(link)]
    taken = [arrival for arrival in contract.arrivals if Event.UPDATE in arrival.events]
    # Where a test that cannot be followed picks `before` or `after`, trust it to pick well.
    branching = {_column(a) for a in contract.arrivals if a.destination.tested}
    either = {_column(a) for a in taken if a.carries_value and _is_new_value(a.link)}
    key = contract.feed.stream.table.primary_key
    return [
        arrival.link
        for arrival in taken
        if _lacks_old_value(arrival.link)
        and not arrival.destination.fallback
        # A test of the old key only asks whether there is an old row.
        and (arrival.carries_value or _source_column(arrival.link) not in key)
        and not (
            _column(arrival) in either
            and (_column(arrival) in branching or _source_column(arrival.link) in key)
        )
    ]


def _column(arrival: Arrival) -> tuple[str, str | None]:
    return arrival.destination.table, arrival.destination.column


def _source_column(link: Link) -> str:
    return link.origin.column.name if link.origin else ""


def _is_new_value(link: Link) -> bool:
    return link.origin is not None and link.origin.image is Image.AFTER


def _lacks_old_value(link: Link) -> bool:
    if link.outcome is not Outcome.FOUND or not link.origin or link.origin.image != Image.BEFORE:
        return False
    return Event.UPDATE not in link.variants or link.variants[Event.UPDATE].fill is Fill.FILLER


def _key_columns_not_in_a_delete(contract: Contract) -> list[Arrival]:
    return [
        arrival
        for store in contract.stores
        for arrival in store.arrivals_in_key()
        if Event.DELETE in arrival.events
        and (field := arrival.link.variants.get(Event.DELETE)) is not None
        and field.fill is Fill.FILLER
    ]


def _fillers_in_record_key(contract: Contract) -> list[str]:
    records = contract.feed.stream.records
    record = records.get(Event.DELETE) or records.get(Event.TOMBSTONE)
    if not contract.feed.applies_deletes or record is None or record.key is None:
        return []
    members = record.key.schema.fields or (record.key,)
    return [m.origin.column.name for m in members if m.fill is Fill.FILLER and m.origin]

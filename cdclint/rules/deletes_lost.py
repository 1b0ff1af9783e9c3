"""A delete cannot remove or flag its row in a sink that keeps current state.

## Symptom

Rows that were deleted at the source live on in the warehouse, and counts drift upward.

## Cause

The delete is skipped by the connector, dropped or turned into a tombstone by the unwrap, filtered
out by a view, or arrives with nothing to tell it from an update. A table that records the
operation, or keeps every change, raises nothing.

## Example

`ExtractNewRecordState` runs with its defaults, and the target is a `ReplacingMergeTree`.

## Fix

Set `delete.tombstone.handling.mode=rewrite` on the unwrap, and store `__deleted = 'true'` in a
column such as `is_deleted`. On an upserting connector, turn on its deletes.

## Repair

A snapshot does not remove rows. Compare the keys with the source and delete the extra ones, or
rebuild the table.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Arrival, Contract, Link, Outcome, Store
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.message import Event, Fill
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)

_FLAG_NAME = re.compile(r"delet|remov|sign|activ", re.IGNORECASE)
_STORE_A_FLAG = "store whether op is 'd', or the unwrap's __deleted, in a column such as is_deleted"


def check(analysis: Analysis) -> Iterator[Finding]:
    handled = {
        (contract.source, store.table)
        for contract in analysis.contracts
        for store in contract.stores
        if _loss(contract, store) is None
    }
    for contract in analysis.contracts:
        stream = contract.feed.stream
        if not contract.followable or Event.INSERT not in stream.records:
            continue
        if (cause := stream.lost.get(Event.DELETE)) and cause.name == "replica identity":
            # Postgres refuses the delete itself, which `replica-identity` reports.
            continue
        for store in contract.stores:
            if (contract.source, store.table) in handled or not (loss := _loss(contract, store)):
                continue
            handled.add((contract.source, store.table))
            yield RULE.finding(
                store.key.location,
                f"{store.table} keeps the current rows of {contract.source}, but {loss[0]}.\n"
                f"Rows deleted at the source stay in {store.table}.",
                loss[1],
                table=contract.source,
                sink_table=store.table,
                impacts=(Impact(table=store.table),),
            )


def _loss(contract: Contract, store: Store) -> tuple[str, str] | None:
    """Why a delete does nothing to `store`, and the fix."""
    feed, records = contract.feed, contract.feed.stream.records
    if feed.applies_deletes and records.keys() & {Event.DELETE, Event.TOMBSTONE}:
        return None
    delete = records.get(Event.DELETE)
    if delete is None or delete.value is None or delete.value.fill is Fill.NULL:
        cause = feed.stream.lost.get(Event.DELETE)
        if cause is None:
            return "a delete arrives with no value", feed.delete_fix or _STORE_A_FLAG
        return f"no delete reaches it: {cause}", _with_remainder(cause.fix, contract)
    arrivals = [arrival for arrival in store.arrivals if Event.DELETE in arrival.events]
    if store.arrivals and not arrivals:
        return "its view filters deletes out", f"let deletes through the view, and {_STORE_A_FLAG}"
    if _flags(arrivals):
        return None
    return "nothing in it tells a delete from an update", feed.delete_fix or _STORE_A_FLAG


def _with_remainder(fix: str, contract: Contract) -> str:
    feed = contract.feed
    if feed.applies_deletes or any("delet" in link.read.column.lower() for link in contract.links):
        return fix
    return ", and ".join(filter(None, [fix, feed.delete_fix or _STORE_A_FLAG]))


def _flags(arrivals: list[Arrival]) -> bool:
    """Whether some column comes out differently for a delete, and holds no source value."""
    inputs: dict[str | None, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        inputs[arrival.destination.column].append(arrival)
    # A view that takes only deletes writes its flag as a literal.
    if any(Event.INSERT not in arrival.events for arrival in inputs.pop(None, [])):
        return True
    for column, sources in inputs.items():
        if any(arrival.carries_value and arrival.link.origin for arrival in sources):
            continue
        named = _FLAG_NAME.search(column or "") is not None
        if any(_signals(arrival.link, named) for arrival in sources):
            return True
    return False


def _signals(link: Link, named_as_flag: bool) -> bool:
    if link.outcome is Outcome.UNKNOWN:
        return named_as_flag
    insert, delete = link.variants.get(Event.INSERT), link.variants.get(Event.DELETE)
    if insert is not None and delete is not None:
        return insert.constant != delete.constant
    # Such as `after` being null.
    return named_as_flag and insert is not delete

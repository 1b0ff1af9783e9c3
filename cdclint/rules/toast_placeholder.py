"""An update can send a placeholder in place of a large value.

## Symptom

A long text or JSON column reads `__debezium_unavailable_value` in rows that were updated.

## Cause

Postgres stores values above about 2 kB out of line, and does not log them again when an update
leaves them alone. It depends on the data, so this is only information.

Oracle logs no `CLOB` or `BLOB` that an update leaves alone, whatever its size.

SQL Server always sends the new value. An update's `before` lacks a `(max)` column that it leaves
alone, and every `text`, `ntext` and `image` column.

## Example

`articles.body` holds 50 kB, and the application runs:

    UPDATE articles SET views = views + 1;

## Fix

Log whole rows, at the cost of more WAL, or keep the previous value in the sink whenever the
placeholder arrives:

    ALTER TABLE articles REPLICA IDENTITY FULL;

## Repair

Find the rows that hold the placeholder, and send them again with an incremental snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Availability, Event, Image
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import reader

RULE = Rule.of_module(__name__, __doc__, Severity.INFO)


def check(analysis: Analysis) -> Iterator[Finding]:
    for contract in analysis.contracts:
        for read in contract.resolved_fields:
            old = read.variants.get(Event.UPDATE)
            is_old = read.origin is not None and read.origin.image is Image.BEFORE
            if is_old and old and old.availability is Availability.PLACEHOLDER:
                cause = old.history[-1]
                message = f"{reader(read)} may get null or a placeholder on an update: {cause}."
                yield RULE.about(
                    contract, read.read.location, message, cause.fix, resolved_fields=[read]
                )
    for coverage in analysis.coverages:
        table = coverage.stream.table
        columns = [
            name
            for name, fields in coverage.in_use()
            if Event.UPDATE in fields
            and fields[Event.UPDATE].availability is Availability.PLACEHOLDER
        ]
        if columns:
            yield RULE.finding(
                table.location,
                f"An update of {table.qualified_name} that leaves a large value of"
                f" {listing(columns)} alone sends a placeholder in its place.",
                "if the values can pass 2 kB, give the table REPLICA IDENTITY FULL"
                if table.replica_identity
                else "add ReselectColumnsPostProcessor, or keep the earlier value in the sink",
                table=table.qualified_name,
            )

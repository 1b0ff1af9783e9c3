"""The source database cannot be captured as it is configured, or the connector lacks a privilege.

## Symptom

The task fails as it starts or in its snapshot. With `binlog_row_value_options=PARTIAL_JSON`, it
runs and drops updates.

## Cause

On Postgres: `wal_level`, no free slot or WAL sender, a slot of another plugin or database, or a
role that cannot log in, replicate, read a table or create its publication. On MySQL and MariaDB:
`log_bin`, `binlog_format`, `binlog_row_image`, or a missing grant. On SQL Server: CDC turned off
for the database, which a migration can show too, a stopped Agent, or no capture job. On Oracle:
migrations that drop supplemental logging or, as a warning, that set it up and miss a table. For a
polling connector, as a warning: a nullable column to poll by.

## Example

    SHOW wal_level;    replica

## Fix

Run the finding's statement as an administrator, and restart the connector.

## Repair

None for a connector that has not yet run. Changes made while the log was off or incomplete are not
in it, and need a new snapshot; the finding says when.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.model.health import MysqlSource, PostgresSource, RunningSource, SqlServerSource
from cdclint.rules.rule import Rule
from cdclint.rules.source_not_ready.requirements import Unmet

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from RULE.relay(analysis, FaultKind.SOURCE_NOT_READY)
    for source in analysis.health.sources:
        for unmet in _unmet(analysis, source):
            snapshot = "No new snapshot is needed."
            if unmet.loses_changes:
                snapshot = "If the connector has run before, a new snapshot is needed."
            message, at = f"{unmet.message}\n{snapshot}", source.location
            severity = Severity.ERROR if unmet.proven else Severity.WARNING
            yield RULE.about_connector(
                analysis, source.connector, at, message, unmet.fix, severity, unmet.tables
            )


def _unmet(analysis: Analysis, source: RunningSource) -> Iterator[Unmet]:
    from cdclint.rules.source_not_ready import mysql, postgres, sqlserver  # No lint needs them.

    if isinstance(source, PostgresSource):
        yield from postgres.unmet(analysis, source)
    elif isinstance(source, MysqlSource):
        yield from mysql.unmet(analysis, source)
    elif isinstance(source, SqlServerSource):
        yield from sqlserver.unmet(source)

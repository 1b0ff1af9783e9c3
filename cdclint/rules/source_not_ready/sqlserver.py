"""What fills SQL Server's change tables, without which Debezium runs and sends nothing."""

from collections.abc import Iterator

from cdclint.model.health import SqlServerSource
from cdclint.rules.connect_commands import steps
from cdclint.rules.source_not_ready.requirements import Unmet


def unmet(source: SqlServerSource) -> Iterator[Unmet]:
    outcome = f"so {source.connector.name} gets no changes and the transaction log grows"
    if source.agent_stopped:
        fix = "start the service; in a container, set MSSQL_AGENT_ENABLED=true"
        yield Unmet(f"SQL Server Agent is stopped, {outcome}.", fix)
    elif source.lacks_capture_job:
        message = f"The database has no capture job, {outcome}, unless replication reads the log."
        yield Unmet(message, steps("add it", "EXEC sys.sp_cdc_add_job N'capture';"), proven=False)

"""SQL Server's Agent and CDC jobs, and the oldest change that it still has."""

from collections.abc import Iterator, Sequence

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.health import SourceProgress, SqlServerSource
from cdclint.systems.session import Row

_EDITION = "SELECT CAST(SERVERPROPERTY('EngineEdition') AS int)"
_AZURE_SQL_DATABASE = 5  # It has a scheduler of its own, and no Agent.
_AGENT = "SELECT status FROM sys.dm_server_services WHERE servicename LIKE 'SQL Server Agent (%'"
_STOPPED = 1
_JOBS = "EXEC sys.sp_cdc_help_jobs"
_OLDEST = "SELECT MIN(start_lsn) FROM cdc.change_tables"


def read(inquiry: Inquiry, sources: Sequence[SourceProgress]) -> Iterator[SqlServerSource]:
    if inquiry.state.catalog.cdc.disabled_at is not None:
        return
    session, at = inquiry.systems.source, inquiry.systems.source.address.at()

    def ask(sql: str, what: str, grant: str) -> list[Row]:
        if not (rows := session.rows_if_allowed(sql)):
            inquiry.note(at, f"The server does not tell {what}.", f"give this user {grant}")
        return rows or []

    has_agent = session.value(_EDITION) != _AZURE_SQL_DATABASE
    agent = ask(_AGENT, "whether its Agent runs", "VIEW SERVER STATE") if has_agent else []
    jobs = {row[1]: row for row in ask(_JOBS, "of its CDC jobs", "the role db_owner")}
    oldest = ask(_OLDEST, "which changes it still has", "SELECT ON SCHEMA::cdc")
    for progress in (each for each in sources if each.streams):
        yield SqlServerSource(
            progress,
            at,
            agent_stopped=any(status == _STOPPED for (status,) in agent),
            lacks_capture_job=has_agent and bool(jobs) and "capture" not in jobs,
            retention=jobs["cleanup"][7] * 60 if "cleanup" in jobs else None,
            oldest_lsn=int.from_bytes(oldest[0][0] or b"") if oldest else 0,
        )

"""SQL Server's Agent and CDC jobs, and the oldest change that it still has."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.inputs.live.health.queries import rows_if_allowed
from cdclint.model.catalog import Catalog
from cdclint.model.health import Health, SourceProgress, SqlServerSource
from cdclint.model.unknown import Unknown
from cdclint.systems.session import Row, Session

_EDITION = "SELECT CAST(SERVERPROPERTY('EngineEdition') AS int)"
_AZURE_SQL_DATABASE = 5  # It has a scheduler of its own, and no Agent.
_AGENT = "SELECT status FROM sys.dm_server_services WHERE servicename LIKE 'SQL Server Agent (%'"
_STOPPED = 1
_JOBS = "EXEC sys.sp_cdc_help_jobs"
_OLDEST = "SELECT MIN(start_lsn) FROM cdc.change_tables"


def read(
    health: Health,
    session: Session,
    sources: Sequence[SourceProgress],
    catalog: Catalog,
    notes: list[Unknown],
) -> Health:
    at = session.address.at()

    def ask(sql: str, what: str, grant: str) -> list[Row]:
        if not (rows := rows_if_allowed(session, sql)):
            notes.append(
                Unknown(at, f"The server does not tell {what}.", f"give this user {grant}")
            )
        return rows or []

    if catalog.cdc.disabled_at is not None:
        return health
    has_agent = session.value(_EDITION) != _AZURE_SQL_DATABASE
    agent = ask(_AGENT, "whether its Agent runs", "VIEW SERVER STATE") if has_agent else []
    jobs = {row[1]: row for row in ask(_JOBS, "of its CDC jobs", "the role db_owner")}
    oldest = ask(_OLDEST, "which changes it still has", "SELECT ON SCHEMA::cdc")
    found = (
        SqlServerSource(
            progress,
            at,
            agent_stopped=any(status == _STOPPED for (status,) in agent),
            lacks_capture_job=has_agent and bool(jobs) and "capture" not in jobs,
            retention=jobs["cleanup"][7] * 60 if "cleanup" in jobs else None,
            oldest_lsn=int.from_bytes(oldest[0][0] or b"") if oldest else 0,
        )
        for progress in sources
        if progress.streams
    )
    return replace(health, sqlserver=tuple(found))

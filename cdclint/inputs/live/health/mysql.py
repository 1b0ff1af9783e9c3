"""A MySQL or MariaDB server's binlog, and whether it still has what each connector needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cdclint.inputs.live.health.mysql_grants import Grants
from cdclint.inputs.live.health.queries import rows_if_allowed, stated
from cdclint.model.catalog import Catalog
from cdclint.model.health import Health, MysqlSource, SourceProgress
from cdclint.model.unknown import Unknown
from cdclint.systems.session import Session

_VARIABLES = """
    SHOW GLOBAL VARIABLES WHERE variable_name IN ('version', 'basedir', 'read_only', 'gtid_mode',
        'log_bin', 'log_bin_compress', 'binlog_format', 'binlog_row_image', 'mandatory_roles',
        'binlog_row_value_options', 'binlog_expire_logs_seconds', 'expire_logs_days',
        'binlog_expire_logs_auto_purge')"""
_RDS_HOURS = "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours'"
_MARIADB_GTID = re.compile(r"\b([0-9]+)-[0-9]+-([0-9]+)\b")


def read(
    health: Health,
    session: Session,
    sources: Sequence[SourceProgress],
    catalog: Catalog,
    notes: list[Unknown],
) -> Health:
    variables = {name.lower(): str(value) for name, value in session.rows(_VARIABLES)}
    grants = Grants(session, variables.get("mandatory_roles", ""), notes)
    binlog = _Binlog(session, variables, grants, notes)
    retention, found = binlog.retention(), []
    for progress in sources:
        user = stated(progress.connector, "database.user", "", notes)
        known, account = grants.account(user, catalog) if user else (False, None)
        source = MysqlSource(
            progress=progress,
            location=session.address.at(),
            variables=variables,
            mariadb=binlog.mariadb,
            rds=binlog.rds,
            retention=retention,
            purged=binlog.purged(progress),
            user=user if known else "",
            user_sql=grants.quoted(user),
            account=account,
        )
        found.append(source)
    return replace(health, mysql=tuple(found))


class _Binlog:
    def __init__(
        self, session: Session, variables: Mapping[str, str], grants: Grants, notes: list[Unknown]
    ) -> None:
        self._session, self._variables, self._grants, self._notes = (
            session, variables, grants, notes,
        )  # fmt: skip
        self.mariadb = "MariaDB" in variables.get("version", "")
        self.rds = variables.get("basedir", "").startswith("/rdsdbbin/")

    def retention(self) -> float | None:
        variables = self._variables
        if self.rds:
            if rows := rows_if_allowed(self._session, _RDS_HOURS):
                return float(rows[0][0] or 0) * 3600
            self._grants.note("how long RDS keeps the binlog", "SELECT ON mysql.rds_configuration")
            return None
        if variables.get("binlog_expire_logs_auto_purge") == "OFF":
            return None
        seconds = float(variables.get("binlog_expire_logs_seconds", 0))
        return seconds or float(variables.get("expire_logs_days", 0)) * 86400 or None

    def purged(self, progress: SourceProgress) -> str:
        offset, connector, session = progress.offset, progress.connector, self._session
        if not offset or not progress.streams or self._variables.get("log_bin") != "ON":
            return ""
        gtids = "" if connector.flag("gtid.ignore.on.recovery") else offset.gtids
        if gtids and self._variables.get("gtid_mode") == "ON":
            return self._purged_gtids(progress, gtids)
        logs = rows_if_allowed(session, "SHOW BINARY LOGS")
        if not logs:
            self._grants.note("which binlog files are left", "REPLICATION CLIENT ON *.*")
            return ""
        if not offset.binlog or offset.binlog in (row[0] for row in logs):
            return ""
        if gtids and self.mariadb:  # It resumes by GTID, so the file itself may have gone.
            start = session.value("SELECT BINLOG_GTID_POS(%s, 4)", [logs[0][0]]) or ""
            read = dict(_MARIADB_GTID.findall(gtids))
            needed = _MARIADB_GTID.findall(start)
            if start and all(int(last) <= int(read.get(domain, last)) for domain, last in needed):
                return ""
        return f"{offset.binlog} (the oldest is {logs[0][0]})"

    def _purged_gtids(self, progress: SourceProgress, gtids: str) -> str:
        connector, query = progress.connector, "SELECT GTID_SUBTRACT(@@GLOBAL.gtid_purged, %s)"
        rows = rows_if_allowed(self._session, query, [gtids])
        filtered = connector.text("gtid.source.includes") or connector.text("gtid.source.excludes")
        missing = "".join(rows[0][0].split()) if rows else ""
        if rows is None or (missing and filtered):
            why = "it filters GTIDs by source" if rows else "the server cannot read its GTID set"
            reason = f"The offset of {connector.name} is not checked against the binlog: {why}."
            self._notes.append(Unknown(connector.location, reason))
            return ""
        return missing and f"the transactions {missing}"

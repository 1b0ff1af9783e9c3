"""A MySQL or MariaDB server's binlog, and whether it still has what each connector needs."""

import re
from collections.abc import Iterator, Sequence

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.inputs.live.health.mysql_grants import Grants, quoted
from cdclint.model.health import MysqlSource, SourceProgress

_VARIABLES = """
    SHOW GLOBAL VARIABLES WHERE variable_name IN ('version', 'basedir', 'read_only', 'gtid_mode',
        'log_bin', 'log_bin_compress', 'binlog_format', 'binlog_row_image', 'mandatory_roles',
        'binlog_row_value_options', 'binlog_expire_logs_seconds', 'expire_logs_days',
        'binlog_expire_logs_auto_purge')"""
_RDS_HOURS = "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours'"
_MARIADB_GTID = re.compile(r"\b([0-9]+)-[0-9]+-([0-9]+)\b")


def read(inquiry: Inquiry, sources: Sequence[SourceProgress]) -> Iterator[MysqlSource]:
    server = _Server(inquiry)
    retention = server.retention()
    for progress in sources:
        user = inquiry.stated(progress.connector, "database.user")
        known, account = server.grants.account(user) if user else (False, None)
        yield MysqlSource(
            progress=progress,
            location=inquiry.systems.source.address.at(),
            variables=server.variables,
            rds=server.rds,
            retention=retention,
            purged=server.purged(progress),
            user=user if known else "",
            user_sql=quoted(user),
            account=account,
        )


class _Server:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._session = inquiry, inquiry.systems.source
        self.variables = {key.lower(): str(value) for key, value in self._session.rows(_VARIABLES)}
        self.grants = Grants(inquiry, self.variables.get("mandatory_roles", ""))
        self.rds = self.variables.get("basedir", "").startswith("/rdsdbbin/")

    def retention(self) -> float | None:
        variables = self.variables
        if self.rds:
            if rows := self._session.rows_if_allowed(_RDS_HOURS):
                return float(rows[0][0] or 0) * 3600
            self.grants.note("how long RDS keeps the binlog", "SELECT ON mysql.rds_configuration")
            return None
        if variables.get("binlog_expire_logs_auto_purge") == "OFF":
            return None
        seconds = float(variables.get("binlog_expire_logs_seconds", 0))
        return seconds or float(variables.get("expire_logs_days", 0)) * 86400 or None

    def purged(self, progress: SourceProgress) -> str:
        offset, connector, session = progress.offset, progress.connector, self._session
        if not offset or not progress.streams or self.variables.get("log_bin") != "ON":
            return ""
        gtids = "" if connector.flag("gtid.ignore.on.recovery") else offset.gtids
        if gtids and self.variables.get("gtid_mode") == "ON":
            return self._purged_gtids(progress, gtids)
        logs = session.rows_if_allowed("SHOW BINARY LOGS")
        if not logs:
            self.grants.note("which binlog files are left", "REPLICATION CLIENT ON *.*")
            return ""
        if not offset.binlog or offset.binlog in (row[0] for row in logs):
            return ""
        # MariaDB resumes by GTID, so the file itself may have gone.
        if gtids and "MariaDB" in self.variables.get("version", ""):
            start = session.value("SELECT BINLOG_GTID_POS(%s, 4)", [logs[0][0]]) or ""
            read = dict(_MARIADB_GTID.findall(gtids))
            needed = _MARIADB_GTID.findall(start)
            if start and all(int(last) <= int(read.get(domain, last)) for domain, last in needed):
                return ""
        return f"{offset.binlog} (the oldest is {logs[0][0]})"

    def _purged_gtids(self, progress: SourceProgress, gtids: str) -> str:
        connector, query = progress.connector, "SELECT GTID_SUBTRACT(@@GLOBAL.gtid_purged, %s)"
        rows = self._session.rows_if_allowed(query, [gtids])
        filtered = connector.text("gtid.source.includes") or connector.text("gtid.source.excludes")
        missing = "".join(rows[0][0].split()) if rows else ""
        if rows is None or (missing and filtered):
            why = "it filters GTIDs by source" if rows else "the server cannot read its GTID set"
            reason = f"The offset of {connector.name} is not checked against the binlog: {why}."
            self._inquiry.note(connector.location, reason)
            return ""
        return missing and f"the transactions {missing}"

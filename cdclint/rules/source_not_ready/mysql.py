"""What Debezium requires of a MySQL or MariaDB server and of its account."""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Table
from cdclint.model.health import Account, MysqlSource, SourceProgress
from cdclint.model.wording import listing
from cdclint.rules.connect_commands import steps
from cdclint.rules.source_not_ready.requirements import Unmet, captured, no_user, unreadable

_NEEDED = {"binlog_format": "ROW", "binlog_row_image": "FULL", "log_bin_compress": "OFF"}
_TAKES_NOBLOB = (3, 7)


def unmet(analysis: Analysis, source: MysqlSource) -> Iterator[Unmet]:
    progress, account = source.progress, source.account
    if progress.streams:
        yield from _binlog(analysis, source)
    if account is not None:
        who = f"{source.user}, the user of {source.connector.name},"
        yield from _privileges(who, progress, account)
        read = captured(analysis, source, in_snapshot=True)
        tables = [each for each in read if each.qualified_name in account.unreadable]
        names = (account.unreadable[each.qualified_name] for each in tables)
        grants = [f"GRANT SELECT ON {each} TO {account.sql};" for each in names]
        yield from unreadable(who, tables, grants, bool(progress.offset and progress.running))
    elif source.user:
        yield no_user(source, source.user, f"CREATE USER {source.user_sql} IDENTIFIED BY '...';")


def _binlog(analysis: Analysis, source: MysqlSource) -> Iterator[Unmet]:
    variables, name = source.variables, source.connector.name
    if variables.get("log_bin") == "OFF":
        fix = "set log_bin and server_id in my.cnf, and restart the server"
        fix = "turn on automated backups" if source.rds else fix
        yield Unmet(f"log_bin is OFF, so {name} has no binlog to read.", fix, loses_changes=True)
    for variable, needed in _NEEDED.items():
        if (value := variables.get(variable, needed)) != needed:
            message, proven = f"{variable} is {value}, and {name} needs {needed}.", True
            if value == "NOBLOB" and (analysis.health.debezium_version or (9, 9)) >= _TAKES_NOBLOB:
                message += "\nFrom Debezium 3.7 it runs, but lacks unchanged BLOB and TEXT values."
                proven = False
            yield Unmet(message, _set(source, variable, needed), proven, loses_changes=True)
    if value := variables.get("binlog_row_value_options", ""):
        tables = tuple(
            each.qualified_name for each in captured(analysis, source) if _has_json(each)
        )
        message = (
            f"binlog_row_value_options is {value}, so {name} drops an update that changes part of"
            f" a JSON column{f' in {listing(tables)}' if tables else ', once a table has one'}."
        )
        fix = _set(source, "binlog_row_value_options", "")
        yield Unmet(message, fix, bool(tables), bool(tables), tables)


def _has_json(table: Table) -> bool:
    return any(column.type and column.type.name == "json" for column in table.columns)


def _set(source: MysqlSource, variable: str, value: str) -> str:
    if source.rds:
        return f"set {variable} to '{value}' in the parameter group"
    purpose = "set it here and in my.cnf, and have the writers connect again"
    return steps(purpose, f"SET GLOBAL {variable} = '{value}';")


def _privileges(who: str, progress: SourceProgress, account: Account) -> Iterator[Unmet]:
    needed = ["REPLICATION CLIENT", *["REPLICATION SLAVE"] * progress.streams]
    locks = progress.connector.text("snapshot.locking.mode", "minimal").lower()
    will_lock = locks in ("minimal", "extended") and progress.snapshot_mode != "never"
    if will_lock and not progress.offset:  # Locking single tables takes it too.
        needed.append("RELOAD")
    if lacking := [each for each in needed if each not in account.privileges]:
        # Only a snapshot takes the lock, and that may be over.
        proven = lacking != ["RELOAD"] or progress.offset is not None
        grant = f"GRANT {', '.join(lacking)} ON *.* TO {account.sql};"
        yield Unmet(f"{who} lacks {listing(lacking)}.", steps("grant it", grant), proven)

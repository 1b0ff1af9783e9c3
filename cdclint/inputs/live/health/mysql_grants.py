"""The privileges of a MySQL or MariaDB user, from `SHOW GRANTS`."""

import re
from fnmatch import fnmatchcase

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.health import Account

_NAME = r"`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\""
_GRANT = re.compile(rf"GRANT ((?:{_NAME}|[^`\"])+?) ON (\*|{_NAME})\.(\*|{_NAME}) TO ")
_ROLE = re.compile(rf"(?:{_NAME})(?:@(?:{_NAME}))?")
_ROLE_GRANT = re.compile(rf"GRANT ((?:{_ROLE.pattern},?)+) TO ")
_COLUMNS = re.compile(rf" \((?:{_NAME}|[^)])*\)")
_ALL = "ALL PRIVILEGES"
_IN_ALL = {"SELECT", "RELOAD", "REPLICATION SLAVE", "REPLICATION CLIENT"}
_ALSO = {
    "BINLOG MONITOR": "REPLICATION CLIENT",
    "SUPER": "REPLICATION CLIENT",
    "FLUSH_TABLES": "RELOAD",
}


class Grants:
    """A user's accounts count together, since the host that a connector has is not known."""

    def __init__(self, inquiry: Inquiry, mandatory_roles: str) -> None:
        self._inquiry, self._session = inquiry, inquiry.systems.source
        current = str(self._session.value("SELECT CURRENT_USER()"))
        self._user, _, self._host = current.rpartition("@")
        self._mandatory = [
            quoted(*(part.strip(" `'\"") for part in role.split("@")))
            for role in filter(None, mandatory_roles.split(","))
        ]

    def note(self, hidden: str, privilege: str) -> None:
        reason = f"This user cannot see {hidden}, so that is not checked."
        fix = f"GRANT {privilege} TO {quoted(self._user, self._host)};"
        self._inquiry.note(self._session.address.at(), reason, fix)

    def account(self, user: str) -> tuple[bool, Account | None]:
        """Whether the user's grants can be read, and its account if it has one."""
        query = "SELECT host FROM mysql.user WHERE user = %s ORDER BY host"
        hosts = self._session.rows_if_allowed(query, [user])
        if hosts == []:
            return True, None
        accounts = [quoted(user, host) for (host,) in hosts or [(self._host,)]]
        lines = self._lines([*accounts, *self._mandatory]) if hosts else None
        if lines is None and user == self._user:
            lines = [line for (line,) in self._session.rows("SHOW GRANTS")]
        if lines is None:
            self.note(f"the privileges of {user}", "SELECT ON mysql.*")
            return False, None
        return True, self._account(accounts[0], lines)

    def _lines(self, grantees: list[str]) -> list[str] | None:
        lines = []
        for grantee in grantees:  # The list grows by each role that is met.
            rows = self._session.rows_if_allowed(f"SHOW GRANTS FOR {grantee}")
            if rows is None:
                return None
            for (line,) in rows:
                lines.append(line)
                if roles := _ROLE_GRANT.match(line):
                    grantees += (each for each in _ROLE.findall(roles[1]) if each not in grantees)
        return lines

    def _account(self, sql: str, lines: list[str]) -> Account:
        held: set[str] = set()
        databases, tables = [], set()
        for grant in filter(None, map(_GRANT.match, lines)):
            listed, database, table = grant.groups()
            names = set(_COLUMNS.sub("", listed).split(", "))
            names |= _IN_ALL if _ALL in names else {_ALSO[each] for each in names & _ALSO.keys()}
            held |= names if database == "*" else set()
            if "SELECT" in names and table != "*":
                tables.add((_unquoted(database), _unquoted(table)))
            elif "SELECT" in names:
                databases.append("*" if database == "*" else _glob(_unquoted(database)))
        unreadable = {
            name: quoted(each.schema, each.name, by=".")
            for name, each in self._inquiry.state.catalog.tables.items()
            if (each.schema.lower(), each.name.lower()) not in tables
            and not any(fnmatchcase(each.schema.lower(), pattern) for pattern in databases)
        }
        return Account(sql, frozenset(held), unreadable)


def quoted(*names: str, by: str = "@") -> str:
    return by.join("`" + name.replace("`", "``") + "`" for name in names)


def _unquoted(name: str) -> str:
    """In lower case, since a server may fold the names in its grants."""
    return name[1:-1].replace(name[0] * 2, name[0]).lower()


def _glob(pattern: str) -> str:
    """A grant names its databases as `LIKE` does."""
    signs = {"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"}
    return re.sub(r"\\+(.)|[%_*?[]", lambda found: found[1] or signs[found[0]], pattern)

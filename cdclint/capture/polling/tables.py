"""Which tables the JDBC source polls."""

import re
from collections import defaultdict
from collections.abc import Callable
from difflib import get_close_matches

from cdclint.capture.polling.options import PollingOptions, database_name
from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Table
from cdclint.model.config import ListEdit
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown

_BY_NAME = ("table.whitelist", "table.blacklist")
_BY_PATTERN = ("table.include.list", "table.exclude.list")
_COLUMNS = ("timestamp.column.name", "incrementing.column.name")
_INCLUDES = (_BY_NAME[0], _BY_PATTERN[0])
_QUOTES = re.compile(r'["`]')


def matcher(options: PollingOptions, key: str, entry: str) -> Callable[[str], bool] | None:
    """Tests a name against a pattern, in which case counts. None if the pattern is of no use."""
    try:
        return JavaPattern(entry, options.where(key)).matches
    except PatternRefused as error:
        options.refuse(key, f"The entry {entry} of {key} is not a pattern: {error}.", "correct it")
    except PatternUntranslatable:
        options.unknown(key, "what it matches is not checked")
    return None


class PolledTables:
    def __init__(self, options: PollingOptions, catalog: Catalog) -> None:
        self._options = options
        self._catalog = catalog
        self._database = database_name(options.connector)
        self._scope = "catalog.pattern" if catalog.dialect == "mysql" else "schema.pattern"
        self._matched: dict[str, set[str]] = {}
        self.unknown: Unknown | None = None
        self.awaited: list[str] = []
        """The names in the whitelist that no migration makes."""
        self.has_views = "VIEW" in (options.stated("table.types") or "").upper()
        if self.has_views:
            reason = "The connector polls views too, and their topics are not checked."
            options.note(Unknown(options.where("table.types"), reason))
        lists = [key for key in (*_BY_NAME, *_BY_PATTERN) if options.entries(key) != []]
        self._refuse_mixed(lists)
        if options.query_key:
            return
        # A whitelist overrides a blacklist.
        lists = lists[:1] if _BY_NAME[0] in lists else lists
        unmatched = [(key, entry) for key in lists for entry in self._read(key)]
        if self.unknown is None:
            self._report(unmatched)

    def names(self, table: Table) -> list[str]:
        """The full names by which a driver may know the table."""
        database = table.database or self._database
        if database is None or self._catalog.dialect in ("mysql", "oracle"):
            return [table.qualified_name]
        full = f"{database}.{table.qualified_name}"
        return [full] if self._catalog.dialect == "sqlserver" else [table.qualified_name, full]

    def exclusion(self, table: Table) -> Step | None:
        options, like = self._options, self._options.stated(self._scope)
        if like and not re.fullmatch(_like(like.strip()), table.schema):
            return options.step(self._scope, "does not match it", f"change {self._scope}")
        for key, matched in self._matched.items():
            where, includes = options.where(key), key in _INCLUDES
            if table.qualified_name in matched and not includes:
                return Step(where, key, "matches it", f"take it out of {key}", chosen=True)
            if table.qualified_name not in matched and includes:
                entry = table.name if key in _BY_NAME else re.escape(self.names(table)[0])
                written = options.connector.options[key].written_key
                edit = ListEdit(where, written, entry, position=options.connector.position)
                return Step(where, key, "does not match it", f"add {entry} to {key}", edit)
        return None

    def _refuse_mixed(self, lists: list[str]) -> None:
        options = self._options
        older = [key for key in (*_BY_NAME, *_COLUMNS) if options.connector.text(key)]
        newer = [key for key in lists if key in _BY_PATTERN]
        for one, other in (([options.query_key], lists), (older, newer)):
            if any(one) and other:
                options.refuse(other[0], f"{other[0]} is set beside {one[0]}.", "remove one")

    def _read(self, key: str) -> list[str]:
        """Notes the tables that a list matches, and gives the entries that match none."""
        named: dict[str, set[str]] = defaultdict(set)
        for name, table in self._catalog.tables.items():
            for spelling in self.names(table) + [table.name] * (key in _BY_NAME):
                named[spelling].add(name)
        entries = self._options.entries(key)
        found, known = {}, entries is not None
        for entry in entries or ():
            if key in _BY_NAME:
                found[entry] = named.get(_QUOTES.sub("", entry) if "." in entry else entry, set())
            elif matches := matcher(self._options, key, entry):
                found[entry] = {name for each in filter(matches, named) for name in named[each]}
            # Its first part may be the database, which the config does not show.
            hidden = self._database is None and entry.count(".") > 1
            known = known and entry in found and bool(found[entry] or not hidden)
        if not known:
            self.unknown = self._options.unknown(key, "which tables are polled is not checked")
            return []
        self._matched[key] = set().union(*found.values())
        return [entry for entry in found if not found[entry] and key in _INCLUDES]

    def _report(self, unmatched: list[tuple[str, str]]) -> None:
        options, tables = self._options, self._catalog.tables.values()
        topics: dict[str, Table] = {}
        for table in (each for each in tables if self.exclusion(each) is None):
            if (first := topics.setdefault(table.name, table)) is not table:
                problem = f"{first.qualified_name} and {table.qualified_name} would share a topic."
                options.refuse(_BY_NAME[0], problem, f"poll one of them, by {self._scope}")
        if self.has_views or self._catalog.may_have_other_tables:
            return
        names = {table.name.lower(): table for table in tables}
        for key, entry in unmatched:
            last, fix = entry.rpartition(".")[2], "correct or remove it"
            if near := get_close_matches(last.lower(), names, 1, 0.75):
                table = names[near[0]]
                fix = f"write {table.name if key in _BY_NAME else self.names(table)[0]}, exactly"
            else:
                self.awaited.append(last)
            outcome = "The connector skips it" if topics else "With no table, the task fails"
            message = f"The entry {entry} of {key} matches no table.\n{outcome}."
            options.report(FaultKind.TABLE_ENTRY_UNMATCHED, key, message, fix, table=entry)


def _like(pattern: str) -> str:
    return re.escape(pattern).replace("%", ".*").replace("_", ".")

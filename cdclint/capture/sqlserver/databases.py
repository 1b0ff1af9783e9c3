"""The databases that a connector reads, each of which has its own topics."""

import re
from collections.abc import Iterator

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import since
from cdclint.model.catalog import Catalog, Table
from cdclint.model.message import Step
from cdclint.model.record import replace

MULTI_PARTITION_ONLY = since(2, 0)
_NAMES, _DBNAME = "database.names", "database.dbname"


class Databases:
    def __init__(self, options: SourceOptions, catalog: Catalog) -> None:
        connector = options.connector
        old = connector.managed or not MULTI_PARTITION_ONLY.covers(options.release)
        self.single_partition = old and _NAMES not in connector.options
        """Topics leave the database out, as they did in Debezium 1."""
        self.option = _NAMES if _NAMES in connector.options else _DBNAME
        stated = connector.items(self.option) if options.text(self.option) else []
        self.names = {name.lower(): name for name in stated}
        # Where no script creates the database, a router's regex shows how the server spells it.
        regexes = " ".join(connector.text(key) for key in connector.options if ".regex" in key)
        spelt = (*re.findall(r"\w+", regexes), *catalog.databases)
        self._stored = {name.lower(): name for name in spelt}
        self._used = {
            (table.database or "").lower(): table.database for table in catalog.tables.values()
        }
        # Scripts that name none of these were written for another copy of the database.
        self.tells_apart = not self._used.keys().isdisjoint(self.names)

    def copies(self, table: Table) -> Iterator[Table]:
        """A table whose script names no database lies in each."""
        own = (table.database or "").lower()
        names = [own] if own and self.tells_apart else list(self.names) or [""]
        return (replace(table, database=self._spelling(name)) for name in names)

    def _spelling(self, name: str) -> str | None:
        """Debezium asks the server. Two spellings in the files leave its answer unknown."""
        written = {self.names.get(name), self._used.get(name)} - {None}
        return self._stored.get(name) or (written.pop() if name and len(written) == 1 else None)


def exclusions(options: SourceOptions, catalog: Catalog) -> Iterator[tuple[str, Step]]:
    databases = Databases(options, catalog)
    include = NameList.in_use(options, "database.include.list")
    for name, table in catalog.tables.items():
        found = [each.database or "" for each in databases.copies(table)]
        own = table.database
        if own and databases.tells_apart and own.lower() not in databases.names:
            effect, fix = f"does not name its database, {own}", f"add {own} to {_NAMES}"
            yield name, options.step(databases.option, effect, fix)
        elif include and all(each and include.matches(each) is False for each in found):
            effect = f"does not match its database, {found[0]}"
            yield name, options.step(include.key, effect, f"remove {include.key}")


def refuse_bad_names(options: SourceOptions) -> None:
    connector, old = options.connector, not MULTI_PARTITION_ONLY.covers(options.release)
    names, dbname = connector.text(_NAMES), connector.text(_DBNAME)
    if old and names and dbname:
        options.refuse(_NAMES, f"{_NAMES} is set beside {_DBNAME}.", "remove one of the two")
    elif dbname and not (names or old or connector.managed):
        problem = f"{_NAMES} is required, and {_DBNAME} was removed in Debezium 2.0."
        fix = f"rename {_DBNAME} to {_NAMES}, which also puts the database in each topic's name"
        options.refuse(_DBNAME, problem, fix)
    elif not (names or dbname):
        key = connector.spelt(_DBNAME if old else _NAMES)
        fix = f"set {key} to the database to capture"
        options.refuse(_NAMES, f"{key} is required.", fix, proven=not connector.embedded)

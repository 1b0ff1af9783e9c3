"""Each table's replica identity, after `replica.identity.autoset.values` is applied."""

import re

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.lists.names import CatalogNames
from cdclint.capture.lists.unmatched import unmatched_entries
from cdclint.capture.options import SourceOptions
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Identity, ReplicaIdentity, Table
from cdclint.model.record import replace

_OPTION = "replica.identity.autoset.values"
_CLAUSE = re.compile(r"\s*([^\s:]+):(DEFAULT|FULL|NOTHING|INDEX (.\w*))\s*", re.IGNORECASE)


class Identities:
    def __init__(self, options: SourceOptions, catalog: Catalog) -> None:
        self._options = options
        self._clauses: dict[str, list[re.Match[str]]] = {}
        option = options.get(_OPTION)
        for text in option.value.rstrip(",").split(",") if option and not option.unresolved else ():
            if clause := _CLAUSE.fullmatch(text):
                self._clauses.setdefault(clause[1], []).append(clause)
            else:
                problem = f'"{text}" in {_OPTION} is not a table and an identity.'
                fix = "write it as schema.table:FULL, or with DEFAULT, NOTHING or INDEX name"
                options.refuse(_OPTION, problem, fix)
        self._names = NameList(options, _OPTION, option, self._clauses) if option else None
        # The value is accepted in any case, and then fails to parse for every table.
        self._misspelt = [
            clause[2]
            for clauses in self._clauses.values()
            for clause in clauses
            if not clause[2].split()[0].isupper()
        ]
        if self._misspelt:
            why = f"{self._misspelt[0]} is not in upper case"
            self._ignore("any table", why, "write DEFAULT, FULL, NOTHING and INDEX in upper case")
        if self._names is not None and not catalog.may_have_other_tables:
            for entry in unmatched_entries(self._names, CatalogNames.of_tables(catalog)):
                self._ignore(entry, "no table has that name", "write it as schema.table")

    def in_force(self, table: Table, captured: bool) -> Table:
        """The table with its effective replica identity, or with none if that cannot be known."""
        if self._names is None or self._misspelt:
            return table
        name = table.qualified_name
        if self._names.unknown is not None:
            return replace(table, replica_identity=None)
        clauses = [each for entry in self._names.matching(name) for each in self._clauses[entry]]
        if len(clauses) > 1 and captured:
            self._ignore(name, "more than one entry matches it", "leave one entry for it", name)
        if len(clauses) != 1:
            return table
        identity = self._identity(table, clauses[0])
        if identity is None:
            if captured and table.incomplete is None:
                why = f"{clauses[0][3]} is not a unique index of it on NOT NULL columns"
                self._ignore(name, why, "name such an index, or use FULL", name)
            return table
        return replace(table, replica_identity=identity)

    def _identity(self, table: Table, clause: re.Match[str]) -> ReplicaIdentity | None:
        where = self._options.where(_OPTION)
        if clause[3] is None:
            return ReplicaIdentity(Identity(clause[2].lower()), where)
        index = clause[3].lower()
        if index == f"{table.name}_pkey" and table.primary_key:
            return ReplicaIdentity(Identity.INDEX, where, table.primary_key)
        required = {column.name for column in table.columns if not column.nullable}
        for key in table.unique_keys:
            if key.name == index and not key.partial and required.issuperset(key.columns):
                return ReplicaIdentity(Identity.INDEX, where, key.columns)
        return None

    def _ignore(self, subject: str, why: str, fix: str, table: str = "") -> None:
        message = (
            f"{_OPTION} does not set the identity of {subject}: {why}.\n"
            "Debezium goes on with the identity that the table had."
        )
        self._options.report(FaultKind.OPTION_IGNORED, _OPTION, message, fix, table=table)


def logged_columns(table: Table) -> tuple[str, ...] | None:
    """The columns of the old row that Postgres logs. None for all, or if that is not known."""
    identity = table.replica_identity
    if identity is None or identity.mode is Identity.FULL:
        return None
    if identity.mode is Identity.NOTHING:
        return ()
    if identity.mode is Identity.INDEX:
        columns = identity.columns
    else:
        columns = () if table.deferrable_key else table.primary_key
    return columns if columns or table.incomplete is None else None

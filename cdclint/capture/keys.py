"""Chooses the columns of a record's key."""

import re
from collections import defaultdict

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Table

_OPTION = "message.key.columns"
_CLAUSE = re.compile(r"([^:]+):([^:,]+(?:,[^:,]+)*)")


class MessageKeys:
    def __init__(self, connector: SourceConnector) -> None:
        self._options = connector.options
        self._connector = connector
        self._names = self._read()
        entries = self._names.patterns.entries if self._names else ()
        self._order = {entry: index for index, entry in enumerate(entries)}
        self._used: set[str] = set()

    def columns(self, table: Table) -> tuple[str, ...] | None:
        """The columns of the table's message key, or None if they are not known."""
        if self._names is not None:
            chosen = self._chosen(self._names, table)
            if self._names.unknown is not None:
                return None
            if chosen:
                return chosen
        if table.primary_key:
            return table.primary_key
        if table.incomplete is not None:
            return None
        return next(iter(self._connector.fallback_keys(table)), ())

    def report(self) -> None:
        """Reports the `message.key.columns` entries that no table matched. Call it last."""
        names, catalog = self._names, self._connector.catalog
        incomplete = any(table.incomplete for table in catalog.tables.values())
        if names is None or names.unknown or incomplete or catalog.may_have_other_tables:
            return
        if unused := [entry for entry in self._order if entry not in self._used]:
            message = (
                f"{_OPTION} names {', '.join(unused)}, which no column matches.\nDebezium skips"
                " that with no error, and keys a table with no match by its primary key."
            )
            fix = f"write each clause as {self._connector.level}.table:column,column"
            self._options.report(FaultKind.OPTION_IGNORED, names.option.location, message, fix)

    def _read(self) -> NameList | None:
        option = self._options.get(_OPTION)
        if option is None:
            return None
        entries = []
        for clause in [] if option.unresolved else option.value.rstrip(";").split(";"):
            match = _CLAUSE.fullmatch(clause)
            if match is None:
                problem = f'"{clause}" in {_OPTION} is not a table and its columns.'
                fix = f"write it as {self._connector.level}.table:column,column, with ; between"
                self._options.refuse(_OPTION, problem, fix)
                return None
            entries += [f"{match[1].strip()}.{name.strip()}" for name in match[2].split(",")]
        return NameList(self._options, _OPTION, option, entries)

    def _chosen(self, names: NameList, table: Table) -> tuple[str, ...]:
        by_entry = defaultdict(list)
        for column in table.columns:
            for entry in names.matching_column(table, column):
                by_entry[entry].append(column.name)
        self._used |= by_entry.keys()
        ordered = sorted(by_entry, key=self._order.__getitem__)
        return tuple(name for entry in ordered for name in by_entry[entry])

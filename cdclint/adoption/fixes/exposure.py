"""Finds the columns that an edit would put on a topic although nothing reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cdclint.connect.patterns import PatternList
from cdclint.engine.analysis import analyse
from cdclint.model.analysis import Analysis
from cdclint.model.config import Connector, ListEdit
from cdclint.model.contract import Contract, Outcome
from cdclint.model.files import Files
from cdclint.model.settings import Settings

_EXCLUDE_KEYS = ("column.exclude.list", "column.blacklist")
_INCLUDE_KEYS = ("column.include.list", "column.whitelist")
_TABLE_KEYS = ("table.include.list", "table.whitelist")


@dataclass(frozen=True, slots=True)
class Sent:
    """A source column on a topic."""

    topic: str
    table: str
    column: str
    connector: Connector = field(compare=False)
    table_is_read: bool = field(compare=False)

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"


class Exposure:
    """Compares edited files with those that it was made from."""

    def __init__(self, settings: Settings, files: Files) -> None:
        self._pipelines = settings.pipelines
        analyses = [analyse(pipeline, files) for pipeline in self._pipelines]
        self._sent_already = {sent for each in analyses for sent in _unread(each)}
        # A target with no DDL has a contract only for as long as its table is left out.
        self._taken_whole = {c.source for each in analyses for c in each.contracts if not c.links}

    def added_by(self, files: Files) -> list[Sent]:
        return [
            sent
            for pipeline in self._pipelines
            for sent in _unread(analyse(pipeline, files))
            if sent not in self._sent_already and sent.table not in self._taken_whole
        ]


def _unread(analysis: Analysis) -> Iterator[Sent]:
    connectors = {each.connector.location: each.connector for each in analysis.captures}
    for coverage in analysis.coverages:
        stream, is_read = coverage.stream, bool(coverage.contracts)
        if any(map(_takes_whole_rows, coverage.contracts)):
            continue
        # A record's key carries these, whatever the lists say.
        needed = coverage.read | set(stream.table.primary_key if is_read else ())
        # Behind an unmodelled transform, only its name ties a read to a column.
        unknown = {name.lower() for each in coverage.contracts for name in _unresolved(each)}
        for column in coverage.carried:
            if column not in needed and column.lower() not in unknown:
                table, connector = stream.table.qualified_name, connectors[stream.connector]
                yield Sent(stream.topic, table, column, connector, is_read)


def _takes_whole_rows(contract: Contract) -> bool:
    """Whether it keeps the message in a column that no query opens."""
    by_column = any(link.origin for link in contract.links)
    return not by_column and any(link.field and link.field.schema.fields for link in contract.links)


def _unresolved(contract: Contract) -> Iterator[str]:
    for link in contract.links:
        if link.outcome is Outcome.UNKNOWN:
            yield from link.read.path[-1:]


def blame(edits: list[ListEdit], exposed: list[Sent]) -> dict[ListEdit, list[Sent]]:
    """The edits whose entry matches each column, or else its table. Failing both, all of them."""
    patterns = PatternList([edit.entry for edit in edits], edits[0].option)
    columns: dict[str, list[Sent]] = {}
    for sent in exposed:
        for entry in patterns.matching(str(sent)) or patterns.matching(sent.table):
            columns.setdefault(entry, []).append(sent)
    blamed = {edit: columns[edit.entry] for edit in edits if edit.entry in columns}
    return blamed or dict.fromkeys(edits, exposed)


def exclusions(exposed: list[Sent]) -> Iterator[ListEdit]:
    """The edits that keep such columns out of a table that is itself wanted."""
    lists: dict[ListEdit, list[str]] = {}
    for sent in exposed:
        options = sent.connector.options
        own = next((options[key] for key in _EXCLUDE_KEYS if key in options), None)
        beside = own or next((options[key] for key in _TABLE_KEYS if key in options), None)
        if beside and sent.table_is_read and options.keys().isdisjoint(_INCLUDE_KEYS):
            key = own.written_key if own else sent.connector.spelt(_EXCLUDE_KEYS[0])
            entry = re.escape(str(sent)).replace(",", r"\,")
            lists.setdefault(ListEdit(beside.location, key, ""), []).append(entry)
    return (replace(edit, entry=",".join(entries)) for edit, entries in lists.items())

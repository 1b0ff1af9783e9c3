"""Finds the columns that an edit would put on a topic although nothing reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cdclint.engine.analysis import analyse
from cdclint.model.config import Connector, ListEdit
from cdclint.model.contract import Contract
from cdclint.model.files import Files
from cdclint.model.settings import Pipeline, Settings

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


def unread_columns(settings: Settings, files: Files) -> list[Sent]:
    return [each for pipeline in settings.pipelines for each in _unread(pipeline, files)]


def _unread(pipeline: Pipeline, files: Files) -> Iterator[Sent]:
    analysis = analyse(pipeline, files)
    connectors = {each.connector.location: each.connector for each in analysis.captures}
    for coverage in analysis.coverages:
        stream, is_read = coverage.stream, bool(coverage.contracts)
        if any(map(_takes_whole_rows, coverage.contracts)):
            continue
        # A record's key carries these, whatever the lists say.
        needed = coverage.read | set(stream.table.primary_key if is_read else ())
        for column in coverage.carried:
            if column not in needed:
                table, connector = stream.table.qualified_name, connectors[stream.connector]
                yield Sent(stream.topic, table, column, connector, is_read)


def _takes_whole_rows(contract: Contract) -> bool:
    return not any(link.origin for link in contract.links)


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

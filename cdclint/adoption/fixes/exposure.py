"""Finds the columns that an edit would send although nothing reads them, or a list bars them."""

from collections.abc import Container, Iterator
from dataclasses import field
from functools import partial

from cdclint.capture.lists.name_list import entry_for
from cdclint.capture.releases import spellings
from cdclint.connect.patterns import PatternList, split_list
from cdclint.engine.analysis import analyse
from cdclint.inputs.files import FileReader
from cdclint.model.analysis import Analysis
from cdclint.model.config import Connector, ListEdit, Option
from cdclint.model.contract import Contract, Outcome
from cdclint.model.files import Files
from cdclint.model.message import Stream
from cdclint.model.record import record
from cdclint.model.settings import Settings

_EXCLUDE_KEYS = spellings("column.exclude.list")
_INCLUDE_KEYS = spellings("column.include.list")
_TABLE_EXCLUDE_KEYS = spellings("table.exclude.list")
_TABLE_KEYS = spellings("table.include.list")


@record
class Sent:
    """A source column on a topic."""

    topic: str
    table: str
    column: str
    connector: Connector = field(compare=False)
    table_is_wanted: bool = field(compare=False)
    why: str = field(compare=False)
    """Why it is not wanted there, as a clause."""
    is_key: bool = field(default=False, compare=False)
    """Its table is wanted, and no list can keep it out of the record's key."""

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"


class Exposure:
    """Compares edited files with those that it was made from."""

    def __init__(self, settings: Settings, files: Files) -> None:
        self._pipelines = settings.pipelines
        analyses = [analyse(FileReader(pipeline, files).state()) for pipeline in self._pipelines]
        self._sent_already = {sent for each in analyses for sent in _unwanted(each)}
        self.read = {
            (coverage.stream.table.qualified_name, column)
            for each in analyses
            for coverage in each.coverages
            for column in coverage.read
        }
        # A target with no DDL has a contract only for as long as its table is left out.
        self._taken_whole = {
            c.source for each in analyses for c in each.contracts if not c.resolved_fields
        }

    def added_by(self, files: Files) -> list[Sent]:
        return [
            sent
            for pipeline in self._pipelines
            for sent in _unwanted(analyse(FileReader(pipeline, files).state()), self._taken_whole)
            if sent not in self._sent_already
        ]


def _unwanted(analysis: Analysis, taken_whole: Container[str] = ()) -> Iterator[Sent]:
    connectors = {each.connector.id: each.connector for each in analysis.captures}
    barred = {where: _barred(connector) for where, connector in connectors.items()}
    for coverage in analysis.coverages:
        stream, is_read = coverage.stream, bool(coverage.contracts)
        table, connector = stream.table.qualified_name, connectors[stream.connector]
        barred_tables, barred_columns = barred[stream.connector]
        is_barred = bool(barred_tables.matching(table))
        sent = partial(
            Sent,
            stream.topic,
            table,
            connector=connector,
            table_is_wanted=is_read and not is_barred,
        )
        is_whole = table in taken_whole or any(map(_takes_whole_rows, coverage.contracts))
        key = _key_columns(stream)
        # Behind an unmodelled transform, only its name ties a read to a column.
        unknown = {name.lower() for each in coverage.contracts for name in _unresolved(each)}
        for column in dict.fromkeys((*key, *coverage.carried)):
            # An entry that lacks its schema does nothing, but says what its author wants.
            names = f"{table}.{column}", f"{stream.table.name}.{column}"
            if is_barred or any(map(barred_columns.matching, names)):
                yield sent(column=column, why="an exclude list names")
            elif not (is_whole or column in coverage.read or column.lower() in unknown):
                yield sent(column=column, why="nothing reads", is_key=is_read and column in key)
        if stream.table.incomplete and not (is_whole or _first(connector, _INCLUDE_KEYS)):
            yield sent(column="*", table_is_wanted=False, why="no migration spells out")


def _key_columns(stream: Stream) -> list[str]:
    keys = (record.key for record in stream.records.values() if record.key)
    parts = (part for key in keys for part in (key, *key.schema.fields))
    return [*stream.table.primary_key, *(part.origin.column.name for part in parts if part.origin)]


def _barred(connector: Connector) -> list[PatternList]:
    """The exclude lists of tables and of columns, even where an include list overrules them."""
    options = (_first(connector, keys) for keys in (_TABLE_EXCLUDE_KEYS, _EXCLUDE_KEYS))
    return [
        PatternList(split_list(each.value if each else ""), connector.location) for each in options
    ]


def _takes_whole_rows(contract: Contract) -> bool:
    """Whether it keeps the message in a column that no query opens."""
    by_column = any(resolved.origin for resolved in contract.resolved_fields)
    return not by_column and any(
        resolved.field and resolved.field.schema.fields for resolved in contract.resolved_fields
    )


def _unresolved(contract: Contract) -> Iterator[str]:
    for resolved in contract.resolved_fields:
        if resolved.outcome is Outcome.UNKNOWN:
            yield from resolved.read.path[-1:]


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
    for sent in exposed:
        own = _first(sent.connector, _EXCLUDE_KEYS)
        beside = own or _first(sent.connector, _TABLE_KEYS)
        if beside and sent.table_is_wanted and not _first(sent.connector, _INCLUDE_KEYS):
            key = own.written_key if own else sent.connector.spelt(_EXCLUDE_KEYS[0])
            yield ListEdit(
                beside.location, key, entry_for(str(sent)), None, sent.connector.position
            )


def _first(connector: Connector, keys: tuple[str, ...]) -> Option | None:
    return next((connector.options[key] for key in keys if key in connector.options), None)

"""Finds columns that reach a topic although a mask or an exclude list was meant to hide them."""

from collections.abc import Iterator, Sequence

from cdclint.capture.lists.corrections import correct
from cdclint.capture.lists.name_list import NameList, entry_for
from cdclint.capture.lists.names import CatalogNames
from cdclint.capture.lists.unmatched import replacement, unmatched_entries
from cdclint.capture.masks import Mask
from cdclint.capture.rows import Rows
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Column, Table
from cdclint.model.config import ListEdit
from cdclint.model.message import Field, Stream


class Leaks:
    """Checks the records after the transforms, since a transform may still hide a value."""

    def __init__(self, connector: SourceConnector, rows: Rows) -> None:
        self._connector = connector
        self._mappers = rows.mappers
        self._exclusions = rows.columns.exclude
        self._lists = [mask.names for mask in rows.mappers.masks if mask.hides]
        self._lists += filter(None, [self._exclusions])

    def report(self, streams: Sequence[Stream]) -> None:
        if not self._lists:
            return
        readable: dict[str, tuple[Table, Column]] = {}
        for stream in streams:
            if stream.unmodelled is not None:
                continue
            table, records = stream.table, stream.records.values()
            in_value = _readable([record.value for record in records])
            in_key = _readable([record.key for record in records])
            for column in table.columns:
                if column.name in in_value:
                    readable[f"{table.qualified_name}.{column.name}"] = table, column
                    self._check_value(table, column)
                elif column.name in in_key:
                    self._check_key(table, column)
        names = CatalogNames.of_columns(self._connector.catalog)
        for listed in self._lists:
            for name, why, fix, edit in self._missed(listed, names):
                if name in readable:
                    self._report(listed, *readable[name], why, fix, edit)

    def _check_value(self, table: Table, column: Column) -> None:
        aimed = self._mappers.aimed_at(table, column)
        if mask := next((mask for mask in aimed if mask.hides), None):
            self._report(mask.names, table, column, *self._why_unmasked(mask, aimed[0], column))
        elif table.partition_of:
            for listed in self._lists:
                if listed.matching(f"{table.partition_of}.{column.name}"):
                    why = f"it names the parent, {table.partition_of}, and not this partition"
                    fix = listed.to_add(f"{table.qualified_name}.{column.name}")
                    self._report(listed, table, column, why, fix)

    def _why_unmasked(self, mask: Mask, first: Mask, column: Column) -> tuple[str, str]:
        if first is not mask and self._mappers.changes(mask, column):
            why = f"{first.names.key} matches it too, and only that is applied"
            return why, f"take it out of {first.names.key}"
        kind = column.type.sql if column.type else "another type"
        return f"masks change only text, and it is {kind}", "put it in column.exclude.list instead"

    def _check_key(self, table: Table, column: Column) -> None:
        for listed in self._lists:
            if listed.matching(f"{table.qualified_name}.{column.name}"):
                why = "it is part of the record's key, which lists and masks leave alone"
                fix = "key the table by other columns with message.key.columns"
                self._report(listed, table, column, why, fix)
                return

    def _missed(
        self, listed: NameList, names: CatalogNames
    ) -> Iterator[tuple[str, str, str, ListEdit | None]]:
        """The columns that a list's unmatched entries were evidently written for."""
        idle, where = unmatched_entries(listed, names), listed.option.location
        corrections = correct(list(idle), names.schemas, self._connector.level, where)
        pasts = names.pasts(idle, where)
        for entry in idle:
            if entry in pasts:
                for new in filter(None, (past.successor for past in pasts[entry])):
                    yield new, f"the entry {entry} has its old name", listed.to_add(new), None
            elif correction := corrections.get(entry):
                why = f"the entry {entry} matches nothing, as {correction.why}"
                fix = replacement(listed, entry, idle[entry], correction.entry)
                is_certain = correction.certain and entry == idle[entry]
                edit = listed.edit(correction.entry, entry) if is_certain else None
                yield from ((name, why, fix, edit) for name in correction.names)
            elif listed is not self._exclusions and (name := names.nearest(entry)):
                why = f"the entry {entry} matches nothing, and may be a misspelling of it"
                yield name, why, replacement(listed, entry, idle[entry], entry_for(name)), None

    def _report(
        self,
        listed: NameList,
        table: Table,
        column: Column,
        why: str,
        fix: str,
        edit: ListEdit | None = None,
    ) -> None:
        owner = table.qualified_name
        message = (
            f"{listed.key} does not hide {owner}.{column.name}: {why}.\n"
            "The value is streamed, with no error."
        )
        kind, where = FaultKind.MASK_INEFFECTIVE, listed.option.location
        report = self._connector.options.report
        report(kind, where, message, fix, table=owner, column=column.name, edit=edit)


def _readable(roots: list[Field | None]) -> set[str]:
    """The columns that lie unmasked in or below `roots`."""
    found = set()
    pending = [root for root in roots if root is not None]
    seen = set()
    while pending:
        field = pending.pop()
        if field.origin is not None:
            if not any(step.masks for step in field.history):
                found.add(field.origin.column.name)
        elif id(field.schema) not in seen:
            seen.add(id(field.schema))
            pending += field.schema.fields
    return found

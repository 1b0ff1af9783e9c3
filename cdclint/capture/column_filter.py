"""Applies `column.include.list` and `column.exclude.list` to a record's value."""

from cdclint.capture.lists.name_list import NameList, entry_for
from cdclint.capture.options import SourceOptions
from cdclint.model.catalog import Column, Table
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown


class ColumnFilter:
    def __init__(self, options: SourceOptions) -> None:
        # Unlike a table list, an empty include list is in force, and matches nothing.
        self.include = NameList.of(options, "column.include.list")
        self.exclude = None if self.include else NameList.of(options, "column.exclude.list")

    def exclusion(self, table: Table, column: Column) -> Step | Unknown | None:
        """The list that excludes `column`, or why that is not known."""
        names = self.include or self.exclude
        if names is None:
            return None
        name = f"{table.qualified_name}.{column.name}"
        matches = names.matches(name)
        if matches is None:
            return names.unknown
        if names is self.include:
            return None if matches else _not_included(names, table, column)
        if not matches:
            return None
        fix = names.to_narrow(name)
        return Step(names.option.location, names.key, "matches it", fix, chosen=True)


def _not_included(names: NameList, table: Table, column: Column) -> Step:
    owner = table.qualified_name
    name = f"{owner}.{column.name}"
    former = [old for old in column.former_names if names.matching(f"{owner}.{old}")]
    if not names.patterns.entries:
        effect, fix = "is empty, which leaves out every column", f"remove {names.key}"
        return Step(names.option.location, names.key, effect, fix)
    effect = f"has only its old name, {former[-1]}" if former else "does not match it"
    return Step(
        names.option.location, names.key, effect, names.to_add(name), names.edit(entry_for(name))
    )
